"""DrPerturb's Keyword: a keyword or a library function.

delete
  - void f() { if (1) f(); }
  + void f() { (1) f(); }
insert
  - void f() { f(); }
  + void f() { else f(); }
replace
  - void f() { while (1); }
  + void f() { for (1); }
"""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module

_KEYWORDS = ("if", "else", "for", "while", "do", "return", "break", "continue", "switch", "case")
_LIBRARY = {
    "c": ("printf", "scanf", "getchar", "puts", "strlen", "strcmp", "sqrt", "abs", "malloc"),
    "cpp": ("cin", "cout", "endl", "max", "min", "sort", "abs", "size", "length", "push_back"),
}


class Keyword(Module):
    name = "keyword"
    unlikely_in_projects = ("delete", "insert", "replace")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.library = _LIBRARY[source.language]
        in_types = self.layout.in_types
        own = {one.name for one in source.outline.symbols}
        self.sites = [
            index
            for index in source.editable_tokens
            if (token := source.tokens[index]).kind == "word"
            if index not in in_types and token.text not in own
            if token.text in source.keywords
            or token.text in self.library
            or source.text(index + 1) == "("
        ]
        self.statements = source.keep_editable(at + 1 for at in source.where(";", "{", "}")[:-1])

    def delete(self, rng: Random) -> Change | None:
        return changes.delete(self.source, rng.choice(self.sites)) if self.sites else None

    def insert(self, rng: Random) -> Change | None:
        if not self.statements:
            return None
        word = rng.choice(_KEYWORDS + self.library)
        return changes.insert(self.source, rng.choice(self.statements), word)

    def replace(self, rng: Random) -> Change | None:
        if not self.sites:
            return None
        index = rng.choice(self.sites)
        like = _KEYWORDS if self.source.text(index) in self.source.keywords else self.library
        return changes.replace(self.source, index, rng.choice(like))
