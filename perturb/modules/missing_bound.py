"""An array parameter or a table lacks an inner size: `int grid[][]`."""

from ..module import Module
from ..rules import deleting, rewriting


class MissingBound(Module):
    name = "missing_bound"
    unlikely_in_projects = ("delete", "replace")

    delete = deleting(
        "NEW_VARIABLE SUBSCRIPT [ @NAME|NUMBER ]",
        "NEW_VARIABLE SUBSCRIPT SUBSCRIPT [ @NAME|NUMBER ]",
    )
    replace = rewriting(
        {
            "NEW_VARIABLE [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",
            "ARRAY|A_VECTOR [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",
        }
    )
