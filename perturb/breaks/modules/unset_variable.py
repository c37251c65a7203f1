"""A local is read before it has a value: its zero is lost, or a merge has swapped two lines.

int flags = 0;              ->      int flags;
if (duplex) flags |= 1;             if (duplex) flags |= 1;

length = strlen(text);      ->      copy = malloc(length + 1);
copy = malloc(length + 1);          length = strlen(text);
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....syntax.symbols import Variable
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.types import type_of
from ..order import shuffled


class UnsetVariable(LocalModule):
    name = "unset_variable"
    warning = "uninitialized"
    stage = "generate"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        plain = [one for one in code.locals if _is_in_register(code, one)]
        return interleaved(rng, self._lost_zeros(code, plain, rng), self._swaps(code, plain, rng))

    def _lost_zeros(self, code: Bodies, plain: list[Variable], rng: Random) -> Iterator[Slip]:
        for one in shuffled(plain, rng):
            first = code.layout.uses_of[one][0]
            if code.texts(one.value) != ["0"] or code.text(first + 1) not in ("+=", "|=", "++"):
                continue
            # Without optimising, the compiler does not follow a value round a loop.
            if not code.layout.within(range(one.index, first), "for", "while", "do", ":"):
                yield Slip(
                    Edit(code.source.tokens[one.index].end, code.source.extent(one.value)[1], "")
                )

    def _swaps(self, code: Bodies, plain: list[Variable], rng: Random) -> Iterator[Slip]:
        source, starting = code.source, {one.node.start: one for one in code.statements}
        for one in shuffled((one for one in plain if not one.value), rng):
            first, *later = code.layout.uses_of[one]
            setting = starting.get(first)
            if (
                not (setting and later)
                or code.text(first + 1) != "="
                or code.text(first - 1) == ":"
            ):
                continue
            using = starting.get(setting.node.end)
            if not using or using.node.form != "simple" or using.node.declaration:
                continue
            if source.tokens[using.node.start].line > source.tokens[setting.span[-1]].line + 1:
                continue
            is_read = later[0] in using.span and code.text(later[0] + 1) != "="
            is_bare = not (code.follows_comment(first) or code.follows_comment(using.node.start))
            in_loop = code.layout.within(range(one.index, first), "for", "while", "do", ":")
            if is_read and is_bare and not in_loop and code.text(using.node.start) != "return":
                yield Slip(
                    Edit(*source.extent(setting.span), source.written(using.span)),
                    Edit(*source.extent(using.span), source.written(setting.span)),
                )


def _is_in_register(code: Bodies, variable: Variable) -> bool:
    """Whether it is a used number or pointer whose address is never taken."""
    own, uses = type_of(code.source, variable), code.layout.uses_of.get(variable)
    if (
        not (own and uses)
        or variable.sort == "array"
        or "static" in code.texts(variable.specifiers)
    ):
        return False
    return (own.is_number or own.depth > 0) and all(code.text(at - 1) != "&" for at in uses)
