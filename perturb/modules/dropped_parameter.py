"""A function uses a parameter that its head does not have."""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class DroppedParameter(Module):
    name = "dropped_parameter"

    def delete(self, rng: Random) -> Change | None:
        layout = self.layout
        listed = (one for function in layout.outline.functions for one in function.parameter_list)
        used = {one.index for one in layout.uses_of}
        sites = self.source.keep_editable(one.span for one in listed if one.index in used)
        return changes.delete_item(self.source, rng.choice(sites)) if sites else None
