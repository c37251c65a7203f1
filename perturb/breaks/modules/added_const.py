"""A local that is changed later is declared `const`.

int total = 0;              ->      const int total = 0;
total += pages;                     total += pages;
"""

from ....files.edits import Edit
from ...modules import added_const
from ..local import Bodies, RowModule
from ..local.bodies import ASSIGNMENTS


class AddedConst(RowModule):
    name = "added_const"
    family = "access"
    expects = "read-only|discards|const-qualified|not marked const|no viable overloaded"
    actions = ((added_const.AddedConst, "insert"),)

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """Before a pointer, `const` guards only what it points to."""
        start = code.source.index_at(edit.start)
        variable = next((one for one in code.locals if one.type.start == start), None)
        if variable is None or not variable.is_alone:
            return False
        uses = code.layout.uses_of[variable]
        if any(code.text(at - 1) == "&" for at in uses):
            return False
        if variable.sort == "pointer":
            return any(
                code.text(at + 1) == "->" and code.text(at + 3) in ASSIGNMENTS for at in uses
            )
        return any(code.text(code.cursor.operand_end(at)) in ASSIGNMENTS for at in uses)
