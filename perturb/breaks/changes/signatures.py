"""Earlier signatures of a function that its calls would have fitted as they are."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import starmap

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared, Symbols
from ....syntax.symbols import Alias, Function, Record
from ..local.types import WrittenType
from .callers import all_call_on_mutable, all_pass_mutable, may_be_retyped, uses_of_parameter
from .calls import sort_of, type_span, words
from .editing import removed, replaced

# Each differs from its key on every platform.
_NARROWER = {
    "size_t": ("int",), "ssize_t": ("int",), "uint64_t": ("uint32_t",), "bool": ("int",),
    "int64_t": ("int32_t",), "uint32_t": ("int",), "long": ("int",), "long long": ("long", "int"),
    "double": ("float",), "unsigned": ("int",), "unsigned int": ("int",),
    "unsigned long": ("unsigned",),
}  # fmt: skip
_COPYABLE = frozenset(("string", "vector", "map", "set"))
_NOT_COPYABLE = frozenset(("virtual", "override", "delete", "unique_ptr", "mutex", "atomic"))


@dataclass(frozen=True)
class Signature:
    """`edit` puts one of the function's declarations back to it."""

    edit: Callable[[Declared[Function]], Edit]
    changes_result: bool = False


def earlier_signatures(symbols: Symbols, function: Declared[Function]) -> Iterator[Signature]:
    """Those with which its body and its callers would have built."""
    source, symbol = function.source, function.symbol
    entity = entities_of(symbols).of(function)
    if not entity or any(use.arguments is None for use in entity.uses):
        return  # A pointer to it has its exact type.
    bodies = [one for one in entity.functions if one.symbol.body]
    if len({len(one.symbol.parameter_list) for one in entity.functions}) > 1:
        return
    if source.text(symbol.suffix.start) == "const" and all_call_on_mutable(symbols, entity):
        yield Signature(_not_const)
    for number, parameter in enumerate(symbol.parameter_list):
        written, sort = words(source, type_span(parameter)), sort_of(source, parameter)
        if sort == "pointer" and written[0] == "const":
            if all_pass_mutable(symbols, entity, number):
                yield Signature(partial(_mutable, number))
        elif sort == "reference" and written[0] == "const" and _is_copyable(symbols, written):
            yield Signature(partial(_by_value, number))
        places = ((one.source, at) for one in bodies for at in uses_of_parameter(one, number))
        if (others := _earlier_types(symbols, written)) and all(starmap(may_be_retyped, places)):
            yield from (Signature(partial(_retyped, number, other)) for other in others)
    result = words(source, symbol.result)
    is_number = source.text(symbol.result.stop) not in ("*", "&")
    if is_number and all(may_be_retyped(use.source, use.index) for use in entity.uses):
        for other in _earlier_types(symbols, result):
            yield Signature(partial(_with_result, other), changes_result=True)


def _earlier_types(symbols: Symbols, written: list[str]) -> tuple[str, ...]:
    """A number may have been narrower, or a plain `int` before the project named its type."""
    spelled = " ".join(written)
    return _NARROWER.get(spelled) or (("int",) if _is_named_number(symbols, spelled) else ())


def _is_named_number(symbols: Symbols, name: str, depth: int = 3) -> bool:
    """Whether it is the project's alias of a whole number that is not `int`."""
    aliases = [one for one in symbols.find(Alias, name) if one.is_active]
    said = words(aliases[0].source, aliases[0].tokens) if len(aliases) == 1 and depth else []
    if not said or not {"*", "&", "(", "[", "<"}.isdisjoint(said):
        return False
    meant = " ".join(one for one in said if one not in ("typedef", "using", "=", name))
    is_number = meant != "int" and WrittenType(meant).is_integer
    return is_number or _is_named_number(symbols, meant, depth - 1)


def _is_copyable(symbols: Symbols, written: list[str]) -> bool:
    records = [one for name in written for one in symbols.find(Record, name) if one.symbol.body]
    held = (word for one in records for word in words(one.source, one.tokens))
    is_known = bool(records) or not _COPYABLE.isdisjoint(written)
    return is_known and _NOT_COPYABLE.isdisjoint((*written, *held))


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
