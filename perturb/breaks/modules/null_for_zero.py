"""`NULL` stands for a zero that is no pointer.

text[length] = '\\0';        ->      text[length] = NULL;
open_queue(NULL, 0);        ->      open_queue(NULL, NULL);

But for the end of a string, it is made only beside a null pointer, whose example it follows.
"""

from collections.abc import Iterator
from random import Random

from ....project.symbols import Declared
from ....syntax.symbols import Symbol
from ... import changes
from ..local import Bodies, LocalModule, Slip, interleaved
from ..order import shuffled

_Zero = tuple[int, list[Declared[Symbol]]]
# The tokens from one value to the next in `a->b = NULL; a->c.d = 0;`.
_NEAR_STORE = 8


class NullForZero(LocalModule):
    name = "null_for_zero"
    family = "conversion"
    expects = (
        "int-conversion|conversion-null|null-conversion|cannot convert|incompatible|no matching"
    )

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        if not code.warns("int-conversion" if code.is_c else "conversion-null"):
            return
        null = "nullptr" if "nullptr" in code.layout.places else "NULL"
        if null in code.layout.places:
            for at, shown in interleaved(rng, self._stored(code, rng), self._passed(code, rng)):
                yield Slip(changes.replace(code.source, at, null), evidence=shown)

    def _stored(self, code: Bodies, rng: Random) -> Iterator[_Zero]:
        for site in shuffled(code.find(r"NAME|] = @0|'\0' ;"), rng):
            last = site.start - 2
            if code.text(last) == "]" and code.text(site.start) != "0":
                yield site.start, []
            elif code.text(last - 1) in (".", "->"):
                start = code.cursor.operand_start(last)
                found = None if start is None else code.type_of(range(start, last + 1))
                if found and found.is_integer and _is_near_null(code, site.start, _NEAR_STORE):
                    yield site.start, code.meanings(last)

    def _passed(self, code: Bodies, rng: Random) -> Iterator[_Zero]:
        zeros = (one for one in code.arguments() if code.texts(one[2]) == ["0"])
        for name, position, span in shuffled(zeros, rng):
            call = code.parameter(name, position)
            if (
                call
                and call.wanted
                and call.wanted.is_integer
                and _is_near_null(code, span.start, 2)
            ):
                yield span.start, [call.callee]


def _is_near_null(code: Bodies, at: int, tokens: int) -> bool:
    return any(code.text(one) in ("NULL", "nullptr") for one in range(at - tokens, at + tokens + 1))
