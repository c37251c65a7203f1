"""A `u8` literal that is used as `char`, which C++20 no longer allows.

Before: const char *mark = u8"é";     After: const char *mark = "é";

gcc and clang write plain literals as UTF-8 too.
"""

from .....perturb.breaks.changes.editing import replaced
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    said = " ".join(one.text for one in (fault.message, *fault.message.notes))
    if "char8_t" not in said and "u8string" not in said and "UTF-8 string literal" not in said:
        return
    literals = [
        at
        for at, one in enumerate(fault.source.tokens)
        if one.text.startswith(('u8"', 'u8R"', "u8'"))
    ]
    for some in ([at for at in literals if at in fault.statement], literals):
        yield [replaced(fault, at, fault.source.written(range(at, at + 1))[2:]) for at in some]
    if (call := fault.near("u8string", "generic_u8string")) and fault.text(call + 1) == "(":
        yield [replaced(fault, call, fault.text(call).replace("u8", ""))]
