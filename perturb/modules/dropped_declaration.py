"""A variable is used and never declared."""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..layout import Declarator
from ..module import Module


class DroppedDeclaration(Module):
    name = "dropped_declaration"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        wanted = (one for one in self.layout.editable_declarators if one.name in self.layout.used)
        self.sites = [one for one in wanted if self._can_be_guessed(one)]

    def delete(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        written, span, _ = rng.choice(self.sites)
        if span.start == written.stop and self.source.text(span.stop) == ";":
            return changes.delete(self.source, range(written.start, span.stop + 1))
        return changes.delete_item(self.source, span)

    def _can_be_guessed(self, one: Declarator) -> bool:
        """Nobody forgets a whole computation, and no repair could bring one back."""
        text = self.source.text
        is_plain = "=" not in map(text, one.span) or (
            len(one.span) == 3 and text(one.name + 2) == "0"
        )
        return is_plain and text(one.type.start - 1) in ("", ";", "{", "}")
