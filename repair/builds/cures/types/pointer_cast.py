"""A pointer that its interface wants cast.

Before: bind(fd, &address, size);     After: bind(fd, (struct sockaddr *)&address, size);

So too between the three kinds of `char`, and from `void *` in C++.
"""

import re

from .....perturb.breaks.changes.editing import put_after, put_before
from ...code import converted_types, converted_value, declaring, short_type
from ...faults import Fault, Proposals

_BYTES = re.compile(r"(const )?((un)?signed )?(char|u?int8_t) ?\*")
_ADDRESS = re.compile(r"(const )?(struct )?sockaddr(_\w+)? ?\*( restrict)?")


def propose(fault: Fault) -> Proposals:
    types, value = converted_types(fault), converted_value(fault)
    if not (types and value):
        return
    has, needs = types
    is_usual = any(one.fullmatch(has) and one.fullmatch(needs) for one in (_BYTES, _ADDRESS))
    is_untyped = fault.is_cpp and has.replace(" ", "") == "void*" and needs.endswith("*")
    is_array_of_strings = (
        not fault.is_cpp and has == "char **" and needs in ("const char **", "const char * const*")
    )
    if (is_usual or is_untyped or is_array_of_strings) and ("const" in needs or "const" not in has):
        cast = f"({declaring(short_type(needs.removesuffix(' restrict')), '')})"
        start = value.start + (fault.text(value.start) == "&")
        if fault.source.cursor.operand_end(start) == value.stop:
            yield [put_before(fault, value.start, cast)]
        else:
            yield [put_before(fault, value.start, f"{cast}("), put_after(fault, value[-1], ")")]
