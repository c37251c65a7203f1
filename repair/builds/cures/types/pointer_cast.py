"""A pointer that its interface wants cast.

Before: bind(fd, &address, size);     After: bind(fd, (struct sockaddr *)&address, size);

So too between the three kinds of `char`, to a struct's first member, to `void **`, and from
`void *` in C++. A number and a `void *` are cast only where a newer compiler made that an error.
"""

import re

from .....syntax.symbols import Record, Variable
from ...code import cast, words
from ...conversions import converted_types, converted_value, short_type
from ...faults import Fault, Proposals
from ...includes import with_include

_BYTES = re.compile(r"(const )?((un)?signed )?(char|u?int8_t) ?\*")
_ADDRESS = re.compile(r"(const )?(struct )?sockaddr(_\w+)? ?\*")
_STRINGS = ("const char **", "const char * const*", "char * const*")


def propose(fault: Fault) -> Proposals:
    types, value = converted_types(fault), converted_value(fault)
    if not (types and value):
        return
    has, needs = (re.sub(r" ?(__)?restrict(__)?$", "", one) for one in types)
    is_usual = any(one.fullmatch(has) and one.fullmatch(needs) for one in (_BYTES, _ADDRESS))
    is_untyped = fault.is_cpp and has.replace(" ", "") == "void*" and needs.endswith("*")
    is_doubled = has.endswith("**") and (
        needs == "void **" or (has == "char **" and needs in _STRINGS)
    )
    is_fit = is_usual or is_untyped or is_doubled or _starts_with(fault, has, needs)
    if is_fit and ("const" in needs or "const" not in has):
        yield cast(fault, value, short_type(needs))
    elif (
        fault.message.text.endswith("[-Wint-conversion]")
        and fault.message.severity == "error"
        and "void *" in (has, needs)
    ):
        header = (
            []
            if "stdint.h" in fault.source.code
            else [with_include(fault.draft, fault.path, "<stdint.h>", fault.offset)]
        )
        yield [*header, *cast(fault, value, f"{short_type(needs)})(intptr_t")]


def _starts_with(fault: Fault, has: str, needs: str, depth: int = 3) -> bool:
    """Whether a C struct begins with the other, which is how C writes a base class."""
    if fault.is_cpp or has.count("*") != 1 or needs.count("*") != 1:
        return False
    outer, inner = (re.findall(r"\w+", one)[-1] for one in (has, needs))
    for named in fault.draft.declarations(outer, fault.step):
        record = fault.draft.meanings.type_of(named) if named.symbol.role == "type" else "unknown"
        members = (
            []
            if isinstance(record, str) or not isinstance(record.symbol, Record)
            else fault.draft.members(record)
        )
        first = next((one for one in members if isinstance(one.symbol, Variable)), None)
        if first and isinstance(first.symbol, Variable) and len(first.symbol.span) == 1:
            type_ = words(first.source, first.symbol.type)[-1]
            return type_ == inner or (
                depth > 0 and _starts_with(fault, f"{type_} *", needs, depth - 1)
            )
    return False
