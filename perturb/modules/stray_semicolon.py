"""A semicolon where none belongs: `int f(int n); {`, `printf("%d", n;)`.

insert
  - if (n) n++;
  + if (n;) n++;
replace
  - sum(a, n);
  + sum(a, n;)
"""

from ..module import Module
from ..rules import rewriting


class StraySemicolon(Module):
    name = "stray_semicolon"
    unlikely_in_projects = ("insert", "replace")
    insert = rewriting(
        {"@PARAMETERS_END {": "$;", "NAME|]|++|) @HEADER_END": ";$", "@) STATEMENT_END": ";$"}
    )
    replace = rewriting({") STATEMENT_END": ";)"})
