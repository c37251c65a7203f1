"""A function uses a parameter that its head does not have.

delete
  - int f(int n, int m) { return n + m; }
  + int f(int n) { return n + m; }
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class DroppedParameter(Module):
    name = "dropped_parameter"

    @one_of
    def delete(self) -> Iterator[Change]:
        """In a project, a prototype or a call must show where in the list it stood."""
        layout = self.layout
        used = {one.index for one in layout.uses_of}
        for function in layout.outline.functions:
            is_shown = len(layout.places[function.name]) > 1 and function.name != function.owner
            if is_shown or not self.source.in_project:
                for one in function.parameter_list:
                    if one.index in used:
                        yield changes.delete_item(self.source, one.span)
