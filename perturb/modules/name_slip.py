"""A keyboard slip in a variable's name: `cuont`, or `o` for `0`.

replace
  - int count; count++;
  + int count; cuont++;
"""

from ..module import Module
from ..rules import rewriting
from ..spelling import slip


class NameSlip(Module):
    name = "name_slip"
    replace = rewriting(
        {
            "VARIABLE": slip,
            "@VARIABLE =|[|,|)": slip,
            "@VARIABLE ;|]": slip,
            "= @0 ;": ("o", "o", "O"),  # diameter = 0;
        }
    )
