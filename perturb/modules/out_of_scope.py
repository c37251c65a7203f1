"""A variable is used outside the loop, block or function that declares it.

delete
  - { int j; } for (int j = 0;;);
  + { int j; } for (j = 0;;);
replace
  - { int j; } i++;
  + { int j; } j++;
"""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module


class OutOfScope(Module):
    name = "out_of_scope"
    unlikely_in_projects = ("replace",)

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.declared = [one for one in source.outline.variables if one.place != "member"]
        first_end: dict[str, int] = {}
        for one in self.declared:
            first_end[one.name] = min(one.scope_end, first_end.get(one.name, one.scope_end))
        self.declared_again = [
            one.type
            for one in self.layout.editable_declared
            if one.index == one.type.stop and source.text(one.index + 1) == "="
            if first_end.get(one.name, one.index) < one.index
        ]

    def delete(self, rng: Random) -> Change | None:
        """A second loop counts on the first one's variable."""
        sites = self.declared_again
        return changes.delete(self.source, rng.choice(sites)) if sites else None

    def replace(self, rng: Random) -> Change | None:
        if not (use := self.layout.pick("SCALAR", rng)):
            return None
        at = use.start
        visible = {one.name for one in self.layout.visible_at(at)}
        names = [
            one.name for one in self.declared if one.scope_end < at and one.name not in visible
        ]
        return changes.replace(self.source, use, rng.choice(names)) if names else None
