"""Earlier signatures of a function that its calls would have fitted as they are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from ....files.edits import Edit
from ....project.symbols import Declared
from ....syntax.symbols import Function
from .calls import sort_of, type_span, words
from .editing import removed, replaced

# Each differs from its key on every platform.
_NARROWER = {
    "size_t": ("int",), "ssize_t": ("unsigned",), "uint64_t": ("uint32_t",), "bool": ("int",),
    "int64_t": ("int32_t",), "uint32_t": ("int",), "long": ("int",), "long long": ("long", "int"),
    "double": ("float",), "unsigned": ("int",), "unsigned int": ("int",),
    "unsigned long": ("unsigned",), "int": ("unsigned", "long"),
}  # fmt: skip


@dataclass(frozen=True)
class Signature:
    """`edit` puts one of the function's declarations back to it.

    If it `keeps_body`, the definition is sure to compile with it, with no warning.
    """

    edit: Callable[[Declared[Function]], Edit]
    changes_result: bool = False
    keeps_body: bool = True


def earlier_signatures(function: Declared[Function]) -> Iterator[Signature]:
    source, symbol = function.source, function.symbol
    if source.text(symbol.suffix.start) == "const":
        yield Signature(_not_const)
    for number, parameter in enumerate(symbol.parameter_list):
        written, sort = words(source, type_span(parameter)), sort_of(source, parameter)
        if sort == "pointer" and written[0] == "const":
            yield Signature(partial(_mutable, number))
        elif sort == "reference" and written[0] == "const":
            yield Signature(partial(_by_value, number))
        for other in _NARROWER.get(" ".join(written), ()):
            yield Signature(partial(_retyped, number, other), keeps_body=False)
    result = " ".join(words(source, symbol.result))
    if result != "int" and source.text(symbol.result.stop) not in ("*", "&"):
        for other in _NARROWER.get(result, ()):
            yield Signature(partial(_with_result, other), changes_result=True)


def written_signature(function: Declared[Function]) -> tuple[object, ...]:
    """The same for two declarations that spell their types alike."""
    source, symbol = function.source, function.symbol
    types = (words(source, one) for one in (symbol.result, *map(type_span, symbol.parameter_list)))
    return source.text(symbol.suffix.start) == "const", *map(tuple, types)


def _not_const(function: Declared[Function]) -> Edit:
    at, tokens = function.symbol.suffix.start, function.source.tokens
    return Edit(tokens[at - 1].end, tokens[at].end, "", function.path)


def _mutable(number: int, function: Declared[Function]) -> Edit:
    return removed(function, function.symbol.parameter_list[number].span.start)


def _by_value(number: int, function: Declared[Function]) -> Edit:
    parameter = function.symbol.parameter_list[number]
    name = "" if parameter.index is None else f" {function.source.text(parameter.index)}"
    span = range(parameter.span.start, type_span(parameter).stop + bool(name))
    return replaced(function, span, function.source.written(parameter.type) + name)


def _retyped(number: int, other: str, function: Declared[Function]) -> Edit:
    return replaced(function, type_span(function.symbol.parameter_list[number]), other)


def _with_result(other: str, function: Declared[Function]) -> Edit:
    return replaced(function, function.symbol.result, other)
