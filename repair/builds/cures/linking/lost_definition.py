"""A static member or a destructor that its class declares, and no source defines.

Before: static const int limit = 8;  in Pool     After: const int Pool::limit;  in pool.cpp
Before: virtual ~Base();                         After: Base::~Base() {}

Only a member with a value in its class, or one that can only start empty, is defined.
"""

from .....project.symbols import Declared
from .....syntax.symbols import Function, Record, Symbol, Variable
from ...code import has_specifier, words
from ...faults import LinkFault, Proposals
from .placing import defined_in, home_of


def propose_at_link(fault: LinkFault) -> Proposals:
    if not fault.is_undefined:
        return
    if "~" in fault.symbol or fault.symbol.startswith(("vtable for", "typeinfo for")):
        for one in fault.draft.find(Function, fault.name):
            is_destructor = one.source.text(one.symbol.index - 1) == "~"
            if (
                is_destructor
                and one.symbol.is_in_class
                and not one.symbol.body
                and not _owns_memory(fault)
            ):
                yield from _defined(fault, one, f"{_path(one)}~{fault.name}() {{}}")
        return
    for variable in fault.declared(Variable):
        source, symbol = variable.source, variable.symbol
        is_constant = symbol.is_const and "*" not in words(source, symbol.span)
        if (
            symbol.is_in_class
            and has_specifier(variable, "static")
            and (symbol.value or not is_constant)
        ):
            specifiers = [one for one in words(source, symbol.specifiers) if one != "static"]
            # The type may be one of the class's own.
            for scope in ("", _path(variable)):
                type_ = " ".join([*specifiers, scope + source.written(symbol.type)])
                yield from _defined(fault, variable, f"{type_} {_declarator(variable)};")


def _declarator(member: Declared[Variable]) -> str:
    """`*Pool::names[2]`, with no value."""
    source, symbol = member.source, member.symbol
    stop = symbol.value.start if symbol.value else symbol.span.stop
    marks = "".join(words(source, range(symbol.span.start, symbol.index))).replace(
        "const", "const "
    )
    bounds = "".join(words(source, range(symbol.index + 1, stop))).removesuffix("=")
    return f"{marks}{_path(member)}{symbol.name}{bounds}"


def _defined(fault: LinkFault, member: Declared[Symbol], definition: str) -> Proposals:
    if home := home_of(fault, member.path, member.symbol.owner):
        yield [defined_in(fault.draft, home, member, definition)]


def _path(member: Declared[Symbol]) -> str:
    around = (one for one in member.source.outline.records if member.symbol.index in one.body)
    return "".join(f"{one.name}::" for one in around)


def _owns_memory(fault: LinkFault) -> bool:
    """A class with a pointer or a handle may have had a destructor that released it."""
    for record in fault.draft.find(Record, fault.name):
        for one in fault.draft.members(record):
            if isinstance(one.symbol, Variable) and (
                "*" in words(one.source, one.symbol.span) or "fd" in one.symbol.name
            ):
                return True
    return False
