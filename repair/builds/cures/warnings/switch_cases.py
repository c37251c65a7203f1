"""A `switch` that passes over an enumerator, or in which every case runs into the next.

Before: switch (colour) { case RED: return 1; }     After: ... default: break; }
Before: case 2: h ^= b[1];                          After: case 2: h ^= b[1];
        case 1: h ^= b[0];                                 /* fall through */ ...

One case that falls through among others that do not may lack a `break`, and is left.
"""

from ...code import line_after
from ...faults import Fault, Proposals

_JUMPS = ("break", "return", "goto", "continue", "throw", "exit", "abort")
# clang takes no comment for it.
_MARKS = ("/* fall through */", "__attribute__((fallthrough));")
_FEWEST_THAT_FALL = 2


def propose(fault: Fault) -> Proposals:
    if fault.flag not in ("switch", "implicit-fallthrough"):
        return
    cursor = fault.source.cursor
    heads = (at for at in fault.source.where("switch") if at <= fault.at + 2)
    bodies = (cursor.bracketed(cursor.skip(at + 1)) for at in heads)
    body = [one for one in bodies if fault.at < one.stop][-1]
    labels = [at for at in cursor.outermost(body[1:-1]) if fault.text(at) in ("case", "default")]
    last = body[-2]
    if fault.says("not handled") and not _is_new(fault):
        ends = [] if _jumps(fault, labels[-1], body[-1]) else [("break;", last)]
        lines = *ends, ("default:", labels[-1]), ("break;", last)
        yield [line_after(fault, last, text, like=like) for text, like in lines]
    elif fault.flag != "switch" and not _jumps(fault, labels[0], labels[-1]):
        falling = [at - 1 for at in labels[1:] if fault.text(at - 1) != ":"]
        for mark in _MARKS if len(falling) >= _FEWEST_THAT_FALL else ():
            yield [line_after(fault, at, mark, like=at) for at in falling]


def _is_new(fault: Fault) -> bool:
    """An enumerator that the latest change brought may need code of its own."""
    name = fault.message.parsed.quoted[0].rpartition("::")[2]
    change = next(fault.history.touching(name), [])
    return any(one.old and name not in one.old for one in change)


def _jumps(fault: Fault, start: int, stop: int) -> bool:
    return any(fault.text(at) in _JUMPS for at in fault.source.cursor.outermost(range(start, stop)))
