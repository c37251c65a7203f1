"""A local whose address is passed where a pointer to another number type is needed.

Before: int waiting;        After: size_t waiting;
        pending(&waiting);         pending(&waiting);

A cast would let the function write past the variable.
"""

import re

from .....perturb.breaks.changes.editing import put_after
from ...code import calls_around, has_specifier, retyped, variable_at
from ...conversions import converted_types, converted_value, short_type
from ...faults import Fault, Proposals
from ...workshop import may_check_formats

_NUMBER = re.compile(
    r"((un)?signed|short|long|int|float|double| )+|\w*(_t|len|size|int\d*|long)", re.I
)


def propose(fault: Fault) -> Proposals:
    types, value = converted_types(fault), converted_value(fault)
    if not (types and value and fault.text(value.start) == "&"):
        return
    has, needs = (re.sub(r"const |\s*\* ?(__)?(restrict)?(__)?$", "", one) for one in types)
    variable = variable_at(fault, value[-1])
    if not (variable and _NUMBER.fullmatch(has) and _NUMBER.fullmatch(needs)):
        return
    symbol = variable.symbol
    is_own = symbol.place == "local" or has_specifier(variable, "static")
    is_plain = symbol.span.start == symbol.index and fault.text(symbol.index + 1) != "["
    if is_own and is_plain and not _is_printed_unchecked(fault, symbol.name):
        yield retyped(variable, short_type(needs))
    if types[1].startswith("const ") and not fault.is_cpp:  # It is only read, so a copy serves.
        yield [
            put_after(fault, value.start, f"({short_type(needs)}){{"),
            put_after(fault, value[-1], "}"),
        ]


def _is_printed_unchecked(fault: Fault, name: str) -> bool:
    """Whether it is passed to a `printf` whose format the compiler will not check."""
    if may_check_formats(fault.step) or any(
        re.match("-Wall|-Wformat", one) for one in fault.step.flags
    ):
        return False
    bare = (at for at in fault.source.where(name) if fault.text(at - 1) == ",")
    return any(
        "printf" in fault.text(one - 1) for at in bare for one in calls_around(fault.source, at)
    )
