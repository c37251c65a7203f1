"""An `else` is cut off from its `if`.

delete
  - if (n) { n++; } else;
  + if (n) { n++; else;
insert
  - if (n) n++; else;
  + if (n); n++; else;
"""

from ..module import Module
from ..rules import deleting, rewriting


class OrphanedElse(Module):
    name = "orphaned_else"
    unlikely_in_projects = ("delete", "insert")
    delete = deleting("@} else")
    insert = rewriting(
        {
            "HEADER_END_BEFORE_ELSE": "$;",
            "@} else": "$;",
            "@; else": ("$ break;", "$;"),
            ";|{ @if": "else $",
        }
    )
