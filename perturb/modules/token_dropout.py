"""Any one token is dropped.

delete
  - n = 1;
  + = 1;
"""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class TokenDropout(Module):
    name = "token_dropout"
    unlikely_in_projects = ("delete",)

    def delete(self, rng: Random) -> Change | None:
        sites = self.source.editable_tokens
        return changes.delete(self.source, rng.choice(sites)) if sites else None
