"""An array's size is left out, or is not known where it stands: `int a[];`."""

from ..module import Module
from ..rules import deleting, rewriting


class ArraySize(Module):
    name = "array_size"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting(
        "DECLARED [ @NUMBER|NAME ] ,|;|[",
        "DECLARED|PARAMETER @[ @NUMBER|NAME @] ,|;|)",
        "PARAMETER [ ] [ @NUMBER|NAME ]",
        "PARAMETER [ NUMBER|NAME ] [ @NUMBER|NAME ]",
    )
    insert = rewriting(
        {
            "PARAMETER @[ ]": ("$n", "$n", "$size", "$i"),
            "DECLARED [ SCALAR @] ,|;": ("$={0}", "$ = {0}"),
        }
    )
