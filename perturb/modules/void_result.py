"""The result of a function that has none is used: `v = sort(...)`, `x = q.pop()`."""

from ..module import Module
from ..rules import rewriting


class VoidResult(Module):
    name = "void_result"
    languages = ("cpp",)
    unlikely_in_projects = ("insert", "replace")

    insert = rewriting(
        {
            ";|{|} @sort|reverse ( v:NAME . begin": ("{v} = $", "auto sorted = $"),
            ";|{|} @v:A_VECTOR . push_back|resize|pb (": "{v} = $",
            ";|{|} @swap ( a:NAME ,": "{a} = $",
        }
    )
    replace = rewriting(
        {
            "=|<< A_VECTOR|A_STRING . @back ( )": "pop_back",
            "=|<< A_QUEUE . @front|top ( )": "pop",
            "A_VECTOR|A_STRING|A_SET|A_MAP . @empty ( )": "clear",
        }
    )
