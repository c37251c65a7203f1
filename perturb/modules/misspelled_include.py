"""A slip in an `#include`: `#iclude`, `<stlib.h>`, or no `#`.

replace
  - #include <math.h>
  + #iclude <math.h>
"""

import re
from random import Random

from ..changes import Change
from ..module import Module
from ..spelling import slip

_INCLUDE = re.compile(r"(?m)^[ \t]*(#)[ \t]*(include)[ \t]*<(\w+)\.h>")


class MisspelledInclude(Module):
    name = "misspelled_include"
    # Another set of C++ headers takes seconds to load.
    languages = ("c",)

    def replace(self, rng: Random) -> Change | None:
        if not (lines := self.layout.lines(_INCLUDE)):
            return None
        line, part = rng.choice(lines), rng.choice((1, 2, 2, 3, 3))
        return Change(*line.span(part), "" if part == 1 else slip(line[part], rng))
