"""DrPerturb's ID-type: a type, or a declaration's type.

delete
  - int f() { long long n = 0; }
  + int f() { n = 0; }
insert
  - void f(int n) { n = 1; }
  + void f(int n) { int n = 1; }
replace
  - unsigned int n;
  + double n;
"""

from random import Random

from ...syntax import Source
from .. import changes
from ..changes import Change
from ..module import Module

_USUAL_TYPES = {
    "c": ("int", "char", "float", "double", "long", "void"),
    "cpp": ("int", "char", "double", "long long", "bool", "string", "void"),
}
# A type put at the start of a statement declares the name again, the mistake the paper shows.
_SHARE_AT_STATEMENT_START = 0.7


class IdType(Module):
    name = "id_type"
    unlikely_in_projects = ("delete", "insert", "replace")

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.spans = source.keep_editable(source.outline.types)
        own = (source.written(span) for span in self.spans)
        self.types = [*_USUAL_TYPES[source.language], *(text for text in own if "\n" not in text)]
        uses = (index for index in source.uses if source.text(index - 1) not in (".", "->"))
        self.uses = source.keep_editable(uses)
        self.starts = [index for index in self.uses if self._starts_statement(index)]

    def delete(self, rng: Random) -> Change | None:
        return changes.delete(self.source, rng.choice(self.spans)) if self.spans else None

    def insert(self, rng: Random) -> Change | None:
        sites = (rng.random() < _SHARE_AT_STATEMENT_START and self.starts) or self.uses
        if not sites:
            return None
        return changes.insert(self.source, rng.choice(sites), rng.choice(self.types))

    def replace(self, rng: Random) -> Change | None:
        if not self.spans:
            return None
        return changes.replace(self.source, rng.choice(self.spans), rng.choice(self.types))

    def _starts_statement(self, index: int) -> bool:
        text = self.source.text
        starts_loop = text(index - 2) == "for" and text(index - 1) == "("
        return starts_loop or text(index - 1) in (";", "{", "}")
