"""A variable is used outside the loop, block or function that declares it."""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module


class OutOfScope(Module):
    name = "out_of_scope"

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.declared = [one for one in source.outline.declarations if one.role == "variable"]

    def delete(self, rng: Random) -> Change | None:
        """A second loop counts on the first one's variable."""
        sites = [
            one.type
            for one in self.layout.declarators
            if one.name == one.type.stop and self.source.text(one.name + 1) == "="
            if self.source.text(one.name) in self._ended(one.name)
        ]
        return changes.delete(self.source, rng.choice(sites)) if sites else None

    def replace(self, rng: Random) -> Change | None:
        if not (use := self.layout.pick("SCALAR", rng)):
            return None
        at = use.start
        visible = {one.name for one in self.declared if one.index < at <= one.scope_end}
        names = [name for name in self._ended(at) if name not in visible]
        return changes.replace(self.source, use, rng.choice(names)) if names else None

    def _ended(self, index: int) -> list[str]:
        return [one.name for one in self.declared if one.scope_end < index]
