"""A method is not called, or is called on what has none: `v.size`, `n.size()`.

delete
  - n = v.size();
  + n = v.size;
insert
  - c = n;
  + c = n.size();
replace
  - n = v.size();
  + n = len(v);
"""

from ..module import Module
from ..rules import deleting, rewriting


class MemberCall(Module):
    name = "member_call"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")
    delete = deleting(".|-> NAME @( @)")
    insert = rewriting(
        {
            ". @first|second": "$()",
            "COMPARISON|= @SCALAR ;|)": ("$.size()", "$.length()"),  # i < teamCount;
        }
    )
    replace = rewriting(
        {
            # recent_.size()
            "VARIABLE . size|length ( )": lambda text, rng: f"len({text.partition('.')[0]})",
        }
    )
