"""`auto` has nothing to deduce from, or a binding has too many names.

insert
  - for (auto [p, q] : seen) n++;
  + for (auto [p, q, w] : seen) n++;
replace
  - int k;
  + auto k;
"""

from ..module import Module
from ..rules import rewriting


class WrongDeduction(Module):
    name = "wrong_deduction"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")
    replace = rewriting(
        {
            ";|{ @int NEW_VARIABLE ;|,": "auto",  # int len;
            "@int NEW_VARIABLE = 0 , NAME = NAME . size": "auto",  # int i = 0, n = v.size()
        }
    )
    insert = rewriting(
        {
            "auto|& [ NAME , @last:NAME ] =|:": "{last}, w",  # auto [len, v] :
        }
    )
