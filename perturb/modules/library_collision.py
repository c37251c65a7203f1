"""A variable, a type or a function takes a name from the library: `next`, `y1`, `rank`.

insert
  - int nxt[9]; int k = nxt[0];
  + int nxt[9]; int k = next[0];
replace
  - int rnk[9];
  - int k = rnk[0];
  + int rank[9];
  + int k = rank[0];
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Made
from ..module import Module
from ..rules import one_of

# Each is what people write to avoid the library's name, so the repair can be guessed.
_AVOIDED_BY = {
    "next": "nxt nx ne nex Next", "prev": "pre prv pr", "rank": "rnk rk Rank", "count": "cnt",
    "size": "sz siz", "left": "lft L", "right": "rgt R", "distance": "dist dis", "time": "tim tm",
    "index": "idx ind id", "y1": "y_1 yy1 Y1 yy", "data": "dat Data node Node", "pow": "pw po p2",
    "max": "mx Max maxi maxx ma", "min": "mn Min mini minn mi", "hash": "hsh hs", "end": "ed en",
    "stack": "stk st", "map": "mp", "queue": "que", "array": "arr", "log": "lg", "div": "dv",
    "remove": "rem", "new": "nw", "case": "cas", "default": "def", "this": "ths",
    "abs": "Abs myabs", "swap": "Swap", "sort": "Sort", "find": "Find fnd", "union": "unite Union",
}  # fmt: skip
_TAKEN = {own: taken for taken, names in _AVOIDED_BY.items() for own in names.split()}
# What a plain name might have been made into.
_LONGER = {
    "n": "size", "m": "size", "a": "data", "v": "data", "b": "array", "c": "count", "ans": "count",
    "l": "left", "r": "right", "t": "time", "d": "distance", "p": "prev", "y": "y1", "x": "next",
    "k": "index", "s": "data", "f": "rank", "sum": "count", "res": "max", "vis": "visit",
}  # fmt: skip
_MOST_LINES = 3


class LibraryCollision(Module):
    name = "library_collision"
    unlikely_in_projects = ("insert", "replace")

    @one_of
    def replace(self) -> Iterator[Made]:
        """Everywhere; or, as a renaming left half done, up to the line of the first use."""
        source, layout = self.source, self.layout
        for name, taken in self._collisions():
            places = sorted(layout.places[name])
            lines = sorted({source.tokens[at].line for at in places})
            if name not in _TAKEN or len(lines) > _MOST_LINES:
                places = [at for at in places if source.tokens[at].line in lines[:-1][:2]]
            yield [changes.replace(source, at, taken) for at in places]

    @one_of
    def insert(self) -> Iterator[Made]:
        """One use has the library's name, and so means the library's function."""
        for variable, uses in self.layout.uses_of.items():
            if taken := _TAKEN.get(variable.name):
                yield from (changes.replace(self.source, at, taken) for at in uses)

    def _collisions(self) -> Iterator[tuple[str, str]]:
        layout = self.layout
        owners = [(one.name, one.place == "global") for one in layout.uses_of]
        owners += [(one.name, True) for one in layout.outline.records]
        owners += [(name, True) for name in layout.overloads if name in _TAKEN]
        for name, is_global in dict.fromkeys(owners):
            if not (taken := _TAKEN.get(name) or _LONGER.get(name)):
                continue
            # A local name hides the library's, which matters only if the program needs that too.
            hides = bool(layout.find(f"{taken} (")) or taken in self.source.keywords
            if hides or (is_global and self.source.language == "cpp"):
                yield name, taken
