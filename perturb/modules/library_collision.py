"""A variable or a type takes a name from the library everywhere: `next`, `y1`, `rank`."""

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
}  # fmt: skip
_TAKEN = {own: taken for taken, names in _AVOIDED_BY.items() for own in names.split()}
_MOST_LINES = 5


class LibraryCollision(Module):
    name = "library_collision"

    @one_of
    def replace(self) -> Iterator[Made]:
        source, layout = self.source, self.layout
        owners = [(one.name, one.place == "global") for one in layout.uses_of]
        owners += [(one.name, True) for one in layout.definitions.records]
        for name, is_global in dict.fromkeys(owners):
            taken = _TAKEN.get(name, "")
            # A local name hides the library's, which matters only if the program needs that too.
            if taken and (is_global or taken in layout.places or taken in source.keywords):
                places = sorted(layout.places[name])
                if len({source.tokens[at].line for at in places}) <= _MOST_LINES:
                    yield [changes.replace(source, at, taken) for at in places]
