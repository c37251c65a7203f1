"""A variable is used and never declared.

delete
  - int j, k; k = j;
  + int k; k = j;
"""

from collections.abc import Iterator

from ...syntax.symbols import Variable
from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class DroppedDeclaration(Module):
    name = "dropped_declaration"

    @one_of
    def delete(self) -> Iterator[Change]:
        for one in filter(self._can_be_guessed, self.layout.editable_declared):
            if one.is_alone and self.source.text(one.span.stop) == ";":
                yield changes.delete(self.source, range(one.type.start, one.span.stop + 1))
            else:
                yield changes.delete_item(self.source, one.span)

    def _can_be_guessed(self, one: Variable) -> bool:
        """Nobody forgets a whole computation, and no repair could bring one back."""
        is_plain = not one.value or self.source.written(one.value) == "0"
        begins_statement = self.source.text(one.type.start - 1) in ("", ";", "{", "}")
        return is_plain and begins_statement and one in self.layout.uses_of
