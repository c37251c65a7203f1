"""An `#include` is forgotten."""

import re
from random import Random

from .. import changes
from ..changes import Change
from ..module import Module

_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include[ \t]*<[\w./]+>")


class DroppedInclude(Module):
    name = "dropped_include"
    # Another set of C++ headers takes seconds to load.
    languages = ("c",)

    def delete(self, rng: Random) -> Change | None:
        lines = self.layout.lines(_INCLUDE)
        return changes.erase(self.source.code, *rng.choice(lines).span()) if lines else None
