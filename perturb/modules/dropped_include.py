"""An `#include` is forgotten.

delete
  - #include <stdio.h>
  - void f() { puts("a"); }
  + void f() { puts("a"); }
"""

from random import Random

from .. import changes
from ..changes import Change
from ..headers import includes_of, is_needed, one_for
from ..module import Module


class DroppedInclude(Module):
    name = "dropped_include"

    def delete(self, rng: Random) -> Change | None:
        layout, lines = self.layout, includes_of(self.layout)
        if self.source.language == "c":
            line = rng.choice(lines) if lines else None
        else:
            line = one_for(layout, [one for one in lines if is_needed(layout, one[1])])
        return changes.erase(self.source.code, *line.span()) if line else None
