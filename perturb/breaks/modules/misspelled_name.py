"""A keyboard slip in the name of a variable or a function.

count++;        ->      cuont++;
"""

from ....files.edits import Edit
from ...modules.misspelled_call import MisspelledCall
from ...modules.name_slip import NameSlip
from ..local import Bodies, RowModule

_SHORTEST = 5


class MisspelledName(RowModule):
    name = "misspelled_name"
    family = "name"
    expects = "undeclared|not declared|implicit.*declaration|no member|not a member"
    actions = ((NameSlip, "replace"), (MisspelledCall, "replace"))

    def allows(self, code: Bodies, edit: Edit) -> bool:
        is_new = edit.text.isidentifier() and edit.text not in code.symbols.words
        return is_new and edit.end - edit.start >= _SHORTEST and not edit.text.isupper()
