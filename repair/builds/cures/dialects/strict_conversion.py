"""A conversion that C++11 or a later compiler no longer makes by itself.

Before: return in >> n;            After: return static_cast<bool>(in >> n);
Before: if (in != NULL)            After: if (!in.fail())
Before: if (found > 0)             After: if (found != 0)        where it is a pointer
Before: low | high                 After: static_cast<int>(low) | high     of two enums
"""

from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...conversions import converted_value
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    cursor = fault.source.cursor
    is_testable = any(one in fault.message.text for one in ("stream", "shared_ptr", "unique_ptr"))
    if (
        is_testable
        and fault.says("to 'bool'|return type 'bool'")
        and (value := converted_value(fault))
    ):
        yield [
            put_before(fault, value.start, "static_cast<bool>("),
            put_after(fault, value[-1], ")"),
        ]
    elif "stream" in fault.message.text and fault.says("operator[!=]=|invalid operands"):
        at = fault.near("==", "!=")
        start = cursor.operand_start(at - 1) if at else None
        if at and start is not None and fault.text(at + 1) in ("NULL", "0", "false"):
            stream = fault.source.written(range(start, at))
            yield [
                replaced(
                    fault, range(start, at + 2), f"{'!' * (fault.text(at) == '!=')}{stream}.fail()"
                )
            ]
    elif fault.says("ordered comparison (of|between) pointer (with integer|and) zero"):
        if (at := fault.near(">", "<=")) and fault.text(at + 1) in ("0", "NULL"):
            yield [replaced(fault, at, "!=" if fault.text(at) == ">" else "==")]
    elif fault.flag.startswith(("deprecated-enum-", "deprecated-anon-enum")):
        start = cursor.operand_start(fault.at - 1)
        operands = [range(start, fault.at)] if start is not None else []
        operands.append(range(fault.at + 1, cursor.operand_end(fault.at + 1)))
        for one in operands[fault.says("floating-point type '[^']*' and enum") is not None :][:1]:
            yield [
                put_before(fault, one.start, "static_cast<int>("),
                put_after(fault, one[-1], ")"),
            ]
