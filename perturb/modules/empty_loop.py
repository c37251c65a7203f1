"""A semicolon ends a loop or a test early: `for (int i = 0; i < n; i++);`."""

from ..module import Module
from ..rules import rewriting


class EmptyLoop(Module):
    name = "empty_loop"
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting(
        {
            "for ( WHOLE_TYPE NEW_VARIABLE = EXPRESSION ; EXPRESSION ; EXPRESSION @)": "$;",
            "HEADER_END_BEFORE_ELSE": "$;",
        }
    )
    replace = rewriting({"@VALUE_RETURN @0 ; }|else": ("continue", "break")})
