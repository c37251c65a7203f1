"""A name or a header that glibc deprecated or removed, and that has one successor.

Before: sys_errlist[errno]        After: strerror(errno)
Before: #include <xlocale.h>      After: #include <locale.h>
"""

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from ...faults import Fault, Proposals
from ...includes import including

_TABLES = {"sys_errlist": "strerror", "sys_siglist": "strsignal", "_sys_siglist": "strsignal"}
_NAMES = {"pthread_yield": "sched_yield", "mallinfo": "mallinfo2"}
_HEADERS = {
    "xlocale.h": "locale.h",
    "termio.h": "termios.h",
    "attr/xattr.h": "sys/xattr.h",
    "sys/sysctl.h": None,
    "stropts.h": None,
    "libio.h": None,
}


def propose(fault: Fault) -> Proposals:
    if fault.kind is Kind.HEADER_NOT_FOUND:
        name = fault.message.parsed.arguments["name"]
        for one in (each for each in fault.source.includes if each.path == name in _HEADERS):
            line = Edit(one.directive.start, one.directive.end, "", fault.path)
            yield [Edit(one.start, one.end, new, fault.path) if (new := _HEADERS[name]) else line]
    elif (fault.unknown or fault.says("deprecated")) and (at := fault.near(*_TABLES, *_NAMES)):
        name = fault.text(at)
        if name in _NAMES and name in fault.message.text:
            yield [replaced(fault, one, _NAMES[name]) for one in fault.source.where(name)]
        elif name == fault.unknown and fault.text(at + 1) == "[":
            end = fault.source.cursor.partners[at + 1]
            call = (
                replaced(fault, range(at, at + 2), f"{_TABLES[name]}("),
                replaced(fault, end, ")"),
            )
            yield call
            yield from ([*edits, *call] for edits in including(fault, "<string.h>"))
