"""A statement or a declaration loses its semicolon.

count = 0;      ->      count = 0
"""

from ....files.edits import Edit
from ...modules.missing_semicolon import MissingSemicolon
from ...modules.unfinished_declaration import UnfinishedDeclaration
from ..local import Bodies, RowModule


class LostSemicolon(RowModule):
    name = "lost_semicolon"
    family = "syntax"
    expects = "^expected"
    actions = ((MissingSemicolon, "delete"), (UnfinishedDeclaration, "delete"))

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """A macro may bring its own semicolon, and `*p` or `(void)` may go on with the line."""
        at = code.source.index_at(edit.start)
        opening = code.cursor.partners.get(at - 1, at)
        return not code.text(opening - 1).isupper() and code.text(at + 1) not in "*(;++--"
