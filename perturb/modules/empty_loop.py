"""A semicolon ends a loop or a test early: `for (int i = 0; i < n; i++);`.

insert
  - for (int i = 0; i < n; i++) m += i;
  + for (int i = 0; i < n; i++); m += i;
replace
  - if (n) { return 0; }
  + if (n) { continue; }
"""

from ..module import Module
from ..rules import rewriting


class EmptyLoop(Module):
    name = "empty_loop"
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting(
        {
            # for(int d=0;d<4;d++)
            "for ( WHOLE_TYPE NEW_VARIABLE = EXPRESSION ; EXPRESSION ; EXPRESSION @)": "$;",
            "HEADER_END_BEFORE_ELSE": "$;",
        }
    )
    replace = rewriting({"@VALUE_RETURN @0 ; }|else": ("continue", "break")})
