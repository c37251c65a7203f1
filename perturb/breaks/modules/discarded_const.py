"""A local pointer or reference loses the `const` that its value has.

const char *reason = status_text(status);   ->      char *reason = status_text(status);
"""

from collections.abc import Iterator
from random import Random

from ....project.symbols import Declared
from ....syntax.symbols import Symbol, Variable
from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..local.types import type_of
from ..order import shuffled


class DiscardedConst(LocalModule):
    name = "discarded_const"
    family = "conversion"
    expects = "discards|drops|invalid conversion|not (bind|initialize)"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        if code.is_c and not code.warns("discarded-qualifiers"):
            return
        marked = (one for one in code.locals if code.texts(one.specifiers) == ["const"])
        for one in shuffled(marked, rng):
            own = type_of(code.source, one)
            is_indirect = own and (own.depth == 1 or own.is_reference) and one.sort != "array"
            if is_indirect and (source := _constant_source(code, one)) is not None:
                yield Slip(changes.delete(code.source, one.specifiers), evidence=source)


def _constant_source(code: Bodies, variable: Variable) -> list[Declared[Symbol]] | None:
    """The declaration of a constant value that the variable is given, if it is given one."""
    uses = [variable.index, *code.layout.uses_of.get(variable, ())]
    for at in (at + 2 for at in uses if code.text(at + 1) == "="):
        value = range(at, code.cursor.operand_end(at))
        if code.text(value.stop) not in (";", ",", "+", ")"):
            continue
        if code.texts(value)[-3:] == ["c_str", "(", ")"]:
            return []
        given = code.type_of(value)
        if given and given.is_const and variable.name not in code.texts(value):
            is_call = code.text(value[-1]) == ")"
            return code.meanings(code.cursor.partners[value[-1]] - 1 if is_call else value[-1])
    return None
