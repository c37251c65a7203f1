"""A variable has a subscript too few or too many."""

from ..module import Module
from ..rules import deleting, rewriting


class WrongSubscripts(Module):
    name = "wrong_subscripts"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "VARIABLE @[ @NAME|NUMBER @] =|ARITHMETIC|[",
        "ARITHMETIC VARIABLE @[ @NAME|NUMBER @]",
        "] @[ @NAME|NUMBER @] =|ARITHMETIC",
    )
    insert = rewriting(
        {
            "@SCALAR =|,|)|;|ARITHMETIC": ("$[i]", "$[i]", "$[0]"),
            "ARRAY [ NAME @] =|)|;|COMPARISON": ("$[j]", "$[0]"),
        }
    )
