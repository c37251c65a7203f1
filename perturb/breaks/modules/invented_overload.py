"""A function is called in a handy way that it does not have: with an argument more, or one less.

    set_name(job, name);                ->      set_name(job, name, strlen(name));
    Reset(table);                       ->      Reset(table, err);
    append(out, text, strlen(text));    ->      append(out, text);
    resize(table, capacity);            ->      resize(table);

An argument is lost only if it is a string's length, or is the last and has its parameter's name.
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
    family = "call"
    expects = "too (few|many) arguments|no matching|passing argument|for argument"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._longer(code, rng), self._shorter(code, rng))

    def _longer(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for name in shuffled(code.find("CALL"), rng):
            given = code.cursor.items(name.stop)
            if not (given and (callee := _taking(code, name.start, len(given)))):
                continue
            if code.has_twin(name.start):
                continue
            last = type_of(callee.source, callee.symbol.parameter_list[-1])
            if last is None:
                continue
            if extra := _handy_argument(code, name.start, given, last):
                call = code.source.written(range(name.start, given[-1].stop))
                is_tight = len(given) > 1 and ", " not in call
                text = ("," if is_tight else changes.comma(code.source)) + extra
                yield Slip(changes.append(code.source, given[-1][-1], text), evidence=[callee])

    def _shorter(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        plain = (one for one in code.arguments() if one[1] and len(one[2]) in (1, 4))
        for name, position, span in shuffled(plain, rng):
            given = code.cursor.items(name + 1)
            is_optional = position == len(given) - 1 or len(span) > 1
            if not (is_optional and (callee := _taking(code, name, len(given)))):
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


def _handy_argument(code: Bodies, name: int, given: list[range], last: WrittenType) -> str | None:
    """What a caller might expect to pass as well. The last parameter plainly does not want it."""
    passed = {word for span in given for word in code.texts(span)}
    if last[:2] == ("char", 1) and len(given[-1]) == 1:
        text = code.layout.variable_uses.get(given[-1].start)
        if text and text.sort == "array" and not last.is_const:
            return None if "sizeof" in passed else f"sizeof({text.name})"
        if text and last.is_const and "strlen" in code.layout.places:
            return f"strlen({text.name})"
    function = code.inside[name]
    # A parameter that the caller hands on to other calls as their last argument, as `err` often is.
    for parameter in function.parameter_list[1:][-1:]:
        own, word = type_of(code.source, parameter), code.text(parameter.index or 0)
        is_other = own and own.base != last.base and "void" not in (own.base, last.base)
        if own and is_other and not (own.is_number and last.is_number) and word not in passed:
            places = code.layout.within(function.body, word)
            if any(code.text(at - 1) + code.text(at + 1) == ",)" for at in places):
                return word
    return None
