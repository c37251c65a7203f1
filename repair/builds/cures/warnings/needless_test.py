"""A test whether an unsigned number is negative, or whether an array is null.

Before: if (size < 0 || size > limit)      After: if (size > limit)
Before: if (user.name && user.name[0])     After: if (user.name[0])
"""

from .....files.edits import Edit
from ...code import words
from ...faults import Fault, Proposals

_BEFORE_A_TEST = ("(", "return", "=")


def propose(fault: Fault) -> Proposals:
    cursor = fault.source.cursor
    if fault.says("unsigned expression.* 0.* is always") and (at := fault.near("<", ">=")):
        start = cursor.operand_start(at - 1)
        if start is not None and fault.text(at + 1) == "0":
            yield _without(
                fault, range(start, at), range(start, at + 2), is_true=fault.text(at) != "<"
            )
    elif found := fault.says(r"address of (?:array )?'(?:.*(?:\.|->|::))?(\w+)'"):
        at = fault.near(found[1]) if "address" in fault.flag or "pointer" in fault.flag else None
        if at and (start := cursor.operand_start(at)) is not None:
            is_negated, compared = fault.text(start - 1) == "!", fault.text(at + 1)
            end = at + 3 if compared in ("==", "!=") else at + 1
            is_true = not is_negated and compared != "=="
            yield _without(
                fault, range(start, at + 1), range(start - is_negated, end), is_true=is_true
            )


def _without(fault: Fault, operand: range, test: range, *, is_true: bool) -> list[Edit]:
    """Only beside another test of the same thing. Alone, it may be what is tested that is wrong."""
    joiner, tokens = "&&" if is_true else "||", fault.source.tokens
    rest = words(fault.source, range(test.stop, fault.source.cursor.expression_end(test.stop)))
    is_joined = rest[:1] == [joiner] and fault.text(test.start - 1) in (*_BEFORE_A_TEST, joiner)
    if is_joined and fault.text(operand[-1]) in rest:
        return [Edit(tokens[test.start].start, tokens[test.stop + 1].start, "", fault.path)]
    return []
