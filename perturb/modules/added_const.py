"""Something that is changed later is declared `const`.

insert
  - int k = 0; k++;
  + const int k = 0; k++;
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_ASSIGNS = ("=", "+=", "-=", "*=", "/=", "%=", "++", "--")
_CHANGES = ("push_back", "push", "pop", "insert", "erase", "clear", "resize")


class AddedConst(Module):
    name = "added_const"

    @one_of
    def insert(self) -> Iterator[Change]:
        text, cursor = self.source.text, self.layout.cursor
        for one, uses in self.layout.uses_of.items():
            is_changed = any(
                text(cursor.operand_end(at)) in _ASSIGNS
                or text(at + 2) in _CHANGES
                or (text(at - 1) == "(" and text(one.index - 1) == "&")
                for at in uses
            )
            is_read_in = text(uses[0] - 1) == ">>" and one.is_alone
            is_given = one.place == "parameter" or text(one.index + 1) in ("=", ":", "(")
            is_wrong = is_read_in or (is_changed and is_given)
            if is_wrong and not one.is_const and text(one.type.start - 2) != "for":
                yield changes.prepend(self.source, one.type.start, "const ")
        for member in self.layout.outline.functions:
            if member.is_in_class and member.result and self.layout.within(member.body, *_ASSIGNS):
                yield changes.append(self.source, member.parameters[-1], " const")
