"""A local is read before it has a value: its zero is lost, or a call's status is not kept.

int flags = 0;              ->      int flags;
if (duplex) flags |= 1;             if (duplex) flags |= 1;

status = flush(out);        ->      flush(out);
if (status < 0)                     if (status < 0)
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....syntax.symbols import Variable
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.types import type_of
from ..order import shuffled

_STATUS_NAMES = frozenset("r rc ret rv res result err error status ok success".split())  # noqa: SIM905


class UnsetVariable(LocalModule):
    name = "unset_variable"
    family = "flow"
    warning = "uninitialized"
    stage = "generate"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        plain = [one for one in code.locals if _is_in_register(code, one)]
        return interleaved(
            rng, self._lost_zeros(code, plain, rng), self._lost_results(code, plain, rng)
        )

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

    def _lost_results(self, code: Bodies, plain: list[Variable], rng: Random) -> Iterator[Slip]:
        """Only where the next statement tests the variable, which tells what it should hold."""
        tokens, starting = code.source.tokens, {one.node.start: one for one in code.statements}
        for one in shuffled((one for one in plain if not one.value), rng):
            first, *later = code.layout.uses_of[one]
            setting, own = starting.get(first), type_of(code.source, one)
            is_status = own and own.is_integer and one.name in _STATUS_NAMES
            if not (setting and later and is_status and code.text(first + 1) == "="):
                continue
            end = setting.node.end
            is_call = code.cursor.operand_end(first + 2) == end - 1 and code.text(end - 2) == ")"
            is_tested = code.text(end) == "if" and later[0] <= end + 3
            in_loop = code.layout.within(range(one.index, first), "for", "while", "do", ":")
            if is_call and is_tested and not in_loop and code.text(first + 3) == "(":
                yield Slip(Edit(tokens[first].start, tokens[first + 2].start, ""))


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
