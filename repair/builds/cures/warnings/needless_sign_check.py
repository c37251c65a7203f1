"""A test whether an unsigned number is negative.

Before: if (size < 0 || size > limit)     After: if (size > limit)
"""

from .....files.edits import Edit
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    at = fault.near("<", ">=") if fault.says("unsigned expression.* 0.* is always") else None
    start = fault.source.cursor.operand_start(at - 1) if at else None
    if at is None or start is None or fault.text(at + 1) != "0":
        return
    tokens, joiner = fault.source.tokens, "||" if fault.text(at) == "<" else "&&"
    # Alone it may test for an error, and then the variable's type is what is wrong.
    rest = map(fault.text, range(at + 3, fault.source.cursor.expression_end(at + 3)))
    is_joined = fault.text(at + 2) == joiner and fault.text(start - 1) in (
        "(",
        "return",
        "=",
        joiner,
    )
    if is_joined and fault.text(at - 1) in rest:
        yield [Edit(tokens[start].start, tokens[at + 3].start, "", fault.path)]
