"""A value is passed on without the `c_str()` or `get()` that it needs, or a method is not called.

open(path.c_str());         ->      open(path);
if (names.empty())          ->      if (names.empty)
"""

from ....files.edits import Edit
from ...modules.dropped_conversion import DroppedConversion
from ...modules.member_call import MemberCall
from ..local import Bodies, RowModule


class LostConversion(RowModule):
    name = "lost_conversion"
    family = "conversion"
    languages = ("cpp",)
    expects = "conver|no match|member function|format|invalid operands|non-trivial"
    actions = ((DroppedConversion, "delete"),) * 2 + ((MemberCall, "delete"),)

    def allows(self, code: Bodies, edit: Edit) -> bool:
        """A constructor or a method may well take the string itself."""
        at = code.source.index_at(edit.start)
        if code.text(at) == "(":
            return code.text(at + 2) not in (".", "->")
        for name, position, span in code.arguments():
            if span.stop == at + 4:
                call = code.parameter(name, position)
                is_in_c = code.text(name - 1) not in (".", "->") and not code.meanings(name)
                is_plain = is_in_c and code.text(name).islower() and "_" not in code.text(name)
                return bool(call.wanted and call.wanted.depth) if call else is_plain
        return False
