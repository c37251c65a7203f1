"""An assignment as a condition, or `&&` inside `||`.

Before: if (err = flush(out))     After: if ((err = flush(out)))
Before: if (state = WAITING)      After: if (state == WAITING)
Before: a || b && c               After: a || (b && c)
"""

from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...faults import Fault, Proposals

_ENDS = ("||", "?", ":", ",", ";", "=", "return", "(", ")", "{", "}", "")


def propose(fault: Fault) -> Proposals:
    cursor = fault.source.cursor
    if fault.says(r"around assignment used as|result of an assignment as a condition"):
        at = next((one for one in range(fault.at, fault.at + 30) if fault.text(one) == "="), None)
        start = cursor.operand_start(at - 1) if at else None
        if at is None or start is None:
            return
        start -= fault.text(start - 1) == "*"
        end = cursor.expression_end(at + 1)
        value = range(at + 1, end)
        names = [
            fault.text(one) for one in value if cursor.is_name(one) and fault.text(one + 1) != "::"
        ]
        if all(one.isupper() or one[:2].swapcase().istitle() for one in names) and "(" not in map(
            fault.text, value
        ):
            yield [replaced(fault, at, "==")]  # A constant would make the condition constant.
        elif (
            "(" in map(fault.text, value)
            or fault.text(start - 2) in ("while", "for")
            or fault.text(start - 1) == ";"
        ):
            yield [put_before(fault, start, "("), put_after(fault, end - 1, ")")]
    elif fault.says(r"'&&' within '\|\|'") and (at := fault.near("&&")) is not None:
        start = end = at
        while fault.text(start - 1) not in _ENDS or fault.text(start - 1) == ")":
            start = (
                cursor.partners.get(start - 1, start - 1)
                if fault.text(start - 1) in ")]"
                else start - 1
            )
        while fault.text(end) not in _ENDS or fault.text(end) == "(":
            end = cursor.skip(end)
        yield [put_before(fault, start, "("), put_after(fault, end - 1, ")")]
