"""DrPerturb's Syntax: an operator or punctuation.

delete
  - int f() { return 0; }
  + int f() { return 0 }
insert
  - int a;
  + int a,;
replace
  - int a[2];
  + int a(2];
"""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module

_PUNCTUATION = (",", ".", ";", ":", "(", ")", "{", "}", "[", "]", '"', "'")
_OPERATORS = ("+", "-", "*", "&", "=", "==", "<", ">", "++", "<<", ">>")
_EITHER = _PUNCTUATION + _OPERATORS


class Syntax(Module):
    name = "syntax"
    unlikely_in_projects = ("delete", "insert", "replace")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        kinds = ("punctuation", "string", "character")
        self.sites = [at for at in source.editable_tokens if source.tokens[at].kind in kinds]

    def delete(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        index = rng.choice(self.sites)
        return self._quote(index, "", rng) or changes.delete(self.source, index)

    def insert(self, rng: Random) -> Change | None:
        if not self.source.editable_tokens:
            return None
        index = rng.choice(self.source.editable_tokens)
        return changes.insert(self.source, index, rng.choice(_EITHER))

    def replace(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        index = rng.choice(self.sites)
        like = _PUNCTUATION if self.source.text(index) in _PUNCTUATION else _EITHER
        other_quote = self._quote(index, rng.choice("'\""), rng)
        return other_quote or changes.replace(self.source, index, rng.choice(like))

    def _quote(self, index: int, text: str, rng: Random) -> Change | None:
        """In a literal, only the quotes are punctuation."""
        token = self.source.tokens[index]
        if token.kind == "punctuation":
            return None
        opening = self.source.code.find(token.text[-1], token.start)
        at = rng.choice((opening, token.end - 1))
        return Change(at, at + 1, text)
