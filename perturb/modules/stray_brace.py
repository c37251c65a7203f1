"""A block is closed that was never opened.

delete
  - if (n) { n++; }
  + if (n) n++; }
insert
  - if (n) {}
  + if (n) {}}
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import deleting


class StrayBrace(Module):
    name = "stray_brace"
    delete = deleting("HEADER_END|else @{")

    def insert(self, rng: Random) -> Change | None:
        if not (site := self.layout.pick(rng.choice(("}", "}", "STATEMENT_END")), rng)):
            return None
        is_last = site.stop == len(self.source.tokens)
        return changes.append(
            self.source, site.start, " }" if is_last and rng.random() < 0.5 else "}"
        )
