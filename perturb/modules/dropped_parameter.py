"""A function uses a parameter that its head does not have."""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class DroppedParameter(Module):
    name = "dropped_parameter"

    def delete(self, rng: Random) -> Change | None:
        used = (span for span in self.layout.parameters if not self.layout.used.isdisjoint(span))
        sites = self.source.keep_editable(used)
        return changes.delete_item(self.source, rng.choice(sites)) if sites else None
