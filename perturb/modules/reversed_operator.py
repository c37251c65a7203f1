"""An operator's signs are out of order or apart: `=>`, `=<`, `!==`.

replace
  - if (n >= m);
  + if (n => m);
"""

from ..module import Module
from ..rules import rewriting


class ReversedOperator(Module):
    name = "reversed_operator"
    unlikely_in_projects = ("replace",)
    replace = rewriting(
        {
            "<=": ("=<", "=<", "=<", "< =", "<=="),
            ">=": ("=>", "=>", "=>", "> =", ">=="),
            "!=": ("!==", "! =", "<>"),
            "==": ("===", "= ="),
        }
    )
