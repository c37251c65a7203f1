"""A function is called in a handy way that it does not have: with an argument more, or one less.

    set_name(job, name);                ->      set_name(job, name, strlen(name));
    append(out, text, strlen(text));    ->      append(out, text);
    resize(table, capacity);            ->      resize(table);

An argument is lost only if it is a string's length, or has the name of its parameter.
"""

from collections.abc import Iterator
from random import Random

from ....project.symbols import Declared
from ....syntax.symbols import Function
from ... import changes
from ..local import Bodies, LocalModule, Slip, WrittenType, interleaved
from ..local.types import type_of
from ..order import shuffled


class InventedOverload(LocalModule):
    name = "invented_overload"
    expects = "too (few|many) arguments|no matching|passing argument|for argument"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._longer(code, rng), self._shorter(code, rng))

    def _longer(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for name in shuffled(code.find("CALL"), rng):
            given = code.cursor.items(name.stop)
            if not (given and (callee := _taking(code, name.start, len(given)))):
                continue
            last = type_of(callee.source, callee.symbol.parameter_list[-1])
            if last is None:
                continue
            # The extra one is plainly not what the last parameter wants, so it is the one to go.
            if last.is_number:
                extra = "NULL" if code.is_c else "nullptr"
            elif last == WrittenType("char", 1, True) and code.is_pure(given[-1]):
                is_name = code.cursor.is_name(given[-1].start) and len(given[-1]) == 1
                can_measure = is_name and "strlen" in code.layout.places
                extra = f"strlen({code.text(given[-1].start)})" if can_measure else "0"
            else:
                extra = "0" if code.is_c else "true"
            if last.depth or last.is_number or not code.is_c:
                call = code.source.written(range(name.start, given[-1].stop))
                is_tight = len(given) > 1 and ", " not in call
                text = ("," if is_tight else changes.comma(code.source)) + extra
                yield Slip(changes.append(code.source, given[-1][-1], text), evidence=[callee])

    def _shorter(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        plain = (one for one in code.arguments() if one[1] and len(one[2]) in (1, 4))
        for name, position, span in shuffled(plain, rng):
            given = code.cursor.items(name + 1)
            if not (callee := _taking(code, name, len(given))):
                continue
            parameter = callee.symbol.parameter_list[position]
            if any(one.default for one in callee.symbol.parameter_list):
                continue
            named = [] if parameter.index is None else [callee.source.text(parameter.index)]
            measured = ["strlen", "(", *code.texts(given[position - 1]), ")"]
            if code.texts(span) in (named, measured):
                yield Slip(changes.delete_item(code.source, span), evidence=[callee])


def _taking(code: Bodies, name: int, count: int) -> Declared[Function] | None:
    """The function that is called, if it takes just so many arguments."""
    callee = code.callee(name)
    if callee is None or len(callee.symbol.parameter_list) != count:
        return None
    return None if callee.source.text(callee.symbol.parameters[-2]) == "..." else callee
