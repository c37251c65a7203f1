"""A type has a word too many: `long long long`, `long ll`, `int int`.

insert
  - long long k;
  + long long long k;
"""

from ..module import Module
from ..rules import rewriting


class DoubledType(Module):
    name = "doubled_type"
    unlikely_in_projects = ("insert",)

    insert = rewriting(
        {
            "long @long NAME|int": "$ long",  # long long best
            "@int NEW_VARIABLE|FUNCTION": ("$ int", "$ long long long"),
            "@ll|LL NAME": ("unsigned $", "long $", "$ int"),
            "@double NEW_VARIABLE": "long long $",
            "@const TYPE": "$ const",
        }
    )
