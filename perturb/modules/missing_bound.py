"""An array parameter or a table lacks an inner size: `int grid[][]`."""

from ..module import Module
from ..rules import deleting, recasting


class MissingBound(Module):
    name = "missing_bound"

    delete = deleting(
        "NEW_VARIABLE SUBSCRIPT [ @NAME|NUMBER ]",
        "NEW_VARIABLE SUBSCRIPT SUBSCRIPT [ @NAME|NUMBER ]",
    )
    replace = recasting(
        {
            "NEW_VARIABLE [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",
            "AN_ARRAY|A_VECTOR [ @a:EXPRESSION ] [ @b:EXPRESSION ]": "{a}, {b}",
        }
    )
