"""A variable is assigned where it should have been declared: `for (i = 0;`.

delete
  - for (int j = 0;;);
  + for (j = 0;;);
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class DroppedType(Module):
    name = "dropped_type"

    def delete(self, rng: Random) -> Change | None:
        firsts = [one for one in self.layout.editable_declared if one.index == one.type.stop]
        sites = [one.type for one in firsts if self.source.text(one.index + 1) == "="]
        return changes.delete(self.source, rng.choice(sites)) if sites else None
