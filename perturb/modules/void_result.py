"""The result of a function that has none is used: `v = sort(...)`, `x = q.pop()`.

insert
  - v.push_back(n);
  + v = v.push_back(n);
replace
  - n = v.back();
  + n = v.pop_back();
"""

from ..module import Module
from ..rules import rewriting


class VoidResult(Module):
    name = "void_result"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")

    insert = rewriting(
        {
            # sort(v.begin(), v.end())
            ";|{|} @sort|reverse ( v:NAME . begin": ("{v} = $", "auto sorted = $"),
            ";|{|} @v:A_VECTOR . push_back|resize|pb (": "{v} = $",  # v.push_back(n)
            ";|{|} @swap ( a:NAME ,": "{a} = $",  # swap(n, m)
        }
    )
    replace = rewriting(
        {
            "=|<< A_VECTOR|A_STRING . @back ( )": "pop_back",  # n = v.back()
            "=|<< A_QUEUE . @front|top ( )": "pop",  # x=q.front()
            "A_VECTOR|A_STRING|A_SET|A_MAP . @empty ( )": "clear",  # merged.empty()
        }
    )
