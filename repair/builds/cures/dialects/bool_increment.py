"""`++` on a `bool`, which C++17 removed.

Before: seen++;     After: seen = true;
"""

from .....perturb.breaks.changes.editing import replaced
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    at = fault.near("++")
    if at is not None and fault.says(
        r"'bool' in 'operator\+\+'|incrementing expression of type bool"
    ):
        statement = fault.statement[:-1]
        if at in (statement[0], statement[-1]):
            operand = statement[1:] if at == statement[0] else statement[:-1]
            if fault.source.cursor.operand_end(operand.start) == operand.stop:
                yield [replaced(fault, statement, f"{fault.source.written(operand)} = true")]
