"""Any one token is dropped."""

from random import Random

from .. import changes
from ..changes import Change
from ..module import Module


class TokenDropout(Module):
    name = "token_dropout"

    def delete(self, rng: Random) -> Change | None:
        count = len(self.source.tokens)
        return changes.delete(self.source, rng.randrange(count)) if count else None
