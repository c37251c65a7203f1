"""Commas for the semicolons of a `for`, or a part left out.

delete
  - for (; i < n; i++);
  + for (; i < n);
replace
  - for (i = 0; i; i++);
  + for (i = 0, i, i++);
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting


class ForHeader(Module):
    name = "for_header"
    unlikely_in_projects = ("delete", "replace")
    delete = deleting(
        "@FOR_SEMICOLON @NAME @++|-- )",  # for(i=0;i<m;i++)
        "FOR_SEMICOLON",
    )

    def replace(self, rng: Random) -> Change | None:
        if not (first := self.layout.pick("FOR_SEMICOLON", rng)):
            return None
        loop = next(one for one in self.layout.headers("for") if first.start in one)
        if rng.random() < 0.3 and self.layout.is_on_one_line(loop):
            return changes.replace(self.source, loop, self.source.written(loop).replace(";", ","))
        return changes.replace(self.source, first, rng.choice(",,,,,:"))
