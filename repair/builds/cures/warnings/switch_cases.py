"""A `switch` that passes over an enumerator, or in which every case runs into the next.

Before: switch (colour) { case RED: return 1; }     After: ... default: break; }
Before: case 2: h ^= b[1];                          After: case 2: h ^= b[1];
        case 1: h ^= b[0];                                 /* fall through */ ...

One case that falls through among others that do not may lack a `break`, and is left.
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import indent_at, put_after
from ...faults import Fault, Proposals

_JUMPS = ("break", "return", "goto", "continue", "throw", "exit", "abort")
_FEWEST_THAT_FALL = 2


def propose(fault: Fault) -> Proposals:
    cursor, source = fault.source.cursor, fault.source
    bodies = (
        cursor.bracketed(cursor.skip(at + 1)) for at in source.where("switch") if at <= fault.at + 2
    )
    body = next((one for one in reversed(list(bodies)) if fault.at < one.stop), None)
    labels = (
        [at for at in cursor.outermost(body[1:-1]) if fault.text(at) in ("case", "default")]
        if body
        else []
    )
    if not (body and labels):
        return

    def line_after(at: int, text: str, like: int) -> Edit:
        return put_after(fault, at, f"\n{indent_at(source.code, source.tokens[like].start)}{text}")

    if fault.flag == "switch" and fault.says("not handled"):
        name = fault.message.parsed.quoted[0].rpartition("::")[2]
        # An enumerator that has just come may need code of its own.
        is_new = any(
            name not in one.old
            for change in list(fault.history.touching(name))[:1]
            for one in change
            if one.old
        )
        ends = (
            []
            if fault.text(body[-3]) == "break" or _jumps(fault, labels[-1], body[-1])
            else [line_after(body[-2], "break;", body[-2])]
        )
        if not is_new:
            yield [
                *ends,
                line_after(body[-2], "default:", labels[-1]),
                line_after(body[-2], "break;", body[-2]),
            ]
    elif fault.flag == "implicit-fallthrough" and not _jumps(fault, labels[0], labels[-1]):
        falling = [at for at in labels[1:] if fault.text(at - 1) != ":"]
        for mark in (
            ("/* fall through */", "__attribute__((fallthrough));")
            if len(falling) >= _FEWEST_THAT_FALL
            else ()
        ):
            yield [line_after(at - 1, mark, at - 1) for at in falling]


def _jumps(fault: Fault, start: int, stop: int) -> bool:
    return any(fault.text(at) in _JUMPS for at in fault.source.cursor.outermost(range(start, stop)))
