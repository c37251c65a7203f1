"""No semicolon follows a `struct` or a `class`.

delete
  - enum e { A }; int j;
  + enum e { A } int j;
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class UnfinishedStruct(Module):
    name = "unfinished_struct"

    def delete(self, rng: Random) -> Change | None:
        bodies = self.layout.find("struct|class|union|enum NAME @{")
        after = (self.layout.cursor.skip(body.start) for body in bodies)
        ends = [at for at in after if self.source.text(at) == ";"]
        return changes.delete(self.source, rng.choice(ends)) if ends else None
