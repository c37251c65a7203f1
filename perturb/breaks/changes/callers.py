"""What a function's callers pass. The state before a change must have suited all of them."""

from ....project.entities import Entity, Use, entities_of
from ....project.symbols import Declared, Symbols
from ....syntax import Source
from ....syntax.symbols import Function, Variable
from ..local.types import WrittenType, type_of
from .leaving import function_around

# A number beside one of these must have just the type that it has.
_NEEDS_ITS_TYPE = frozenset(("<", ">", "<=", ">=", "==", "!=", "?", "min", "max"))


def type_passed(symbols: Symbols, use: Use, span: range) -> WrittenType | None:
    """Of `a`, `a->b.c` or `f(x)`, with any `&` or `*` before it, if the project declares it."""
    source, mark = use.source, use.source.text(span.start)
    operand = span[1:] if mark in ("&", "*") else span
    if (name := source.cursor.last_name(operand)) is None:
        return None
    meant = entities_of(symbols).meanings.of(use.path, name)
    if isinstance(meant, str) or not (found := type_of(meant.source, meant.symbol)):
        return None
    depth = found.depth + (mark == "&") - (mark == "*")
    # A field is constant if its object is, but not what it points to.
    is_field = isinstance(meant.symbol, Variable) and meant.symbol.is_in_class and not found.depth
    is_const = found.is_const or (is_field and _is_on_constant(symbols, use, name))
    return WrittenType(found.base, depth, is_const)


def all_pass_mutable(symbols: Symbols, entity: Entity, number: int, but: Use | None = None) -> bool:
    """Whether the parameter could have lacked its `const`."""
    for use in (one for one in entity.uses if one != but):
        arguments = (use.arguments or [])[number : number + 1]
        if not arguments:
            return False
        is_null = use.source.written(arguments[0]) in ("NULL", "nullptr")
        is_c_text = use.source.language == "c" and use.source.text(arguments[0].start)[0] == '"'
        found = type_passed(symbols, use, arguments[0])
        if not (is_null or is_c_text or (found and not found.is_const)):
            return False
    return True


def all_call_on_mutable(symbols: Symbols, entity: Entity) -> bool:
    """Whether the method could have lacked its `const`."""
    return not any(_is_on_constant(symbols, use, use.index) for use in entity.uses)


def may_be_retyped(source: Source, at: int) -> bool:
    """Whether the statement at a token would take another kind of number, with no warning."""
    start, stop = at, at
    while source.text(start - 1) not in (";", "{", "}", ""):
        start -= 1
    while source.text(stop) not in (";", "{", "}", ""):
        stop += 1
    texts = (source.text(one) for one in range(start, stop))
    is_exact = any(one in _NEEDS_ITS_TYPE or (one[0] == '"' and "%" in one) for one in texts)
    return not is_exact and source.text(at - 1) != "&"


def uses_of_parameter(function: Declared[Function], number: int) -> list[int]:
    """Where a definition uses it, in its body or its initialisers."""
    source, symbol = function.source, function.symbol
    declared = symbol.parameter_list[number].index
    span = range(symbol.parameters.stop, symbol.body.stop)
    return [at for at in span if (one := source.uses.get(at)) and one.index == declared]


def _is_on_constant(symbols: Symbols, use: Use, member: int) -> bool:
    """Whether the object of the member at that token may be constant."""
    source = use.source
    if source.text(member - 1) in (".", "->") and source.text(member - 2) != "this":
        start = source.cursor.operand_start(member - 2)
        found = None if start is None else type_passed(symbols, use, range(start, member - 1))
        return not found or found.is_const
    function = function_around(source, member)
    return not function or source.text(function.suffix.start) == "const"
