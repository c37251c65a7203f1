"""A warning whose cure changes no behaviour, since it only says what the compiler already does.

Before: const static int n;              After: static const int n;
Before: const int size(void);            After: int size(void);
Before: if (a) x = 1; if (b) y = 2;      After: each `if` on its own line
Before: weights[letter]                  After: weights[(unsigned char)letter]
Before: if (length < sizeof name)        After: if ((size_t)length < sizeof name)
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import indent_at, put_before, removed
from ...code import ASSIGNMENTS, cast
from ...conversions import short_type
from ...faults import Fault, Proposals

_COMPARISONS = ("<", ">", "<=", ">=", "==", "!=")


def propose(fault: Fault) -> Proposals:
    cursor, tokens = fault.source.cursor, fault.source.tokens
    if fault.flag == "old-style-declaration" and (word := fault.says(r"'(\w+)' is not at")):
        at = next((one for one in fault.statement if fault.text(one) == word[1]), None)
        yield (
            [put_before(fault, fault.statement.start, f"{word[1]} "), removed(fault, at)]
            if at
            else []
        )
    elif fault.flag == "ignored-qualifiers" and (function := fault.function):
        yield [
            removed(fault, at)
            for at in range(function.head.start, function.index)
            if fault.text(at) == "const"
        ][-1:]
    elif fault.flag == "misleading-indentation":
        # Where the second statement has a line of its own, braces may be what is missing.
        for at in (fault.at, *(one.index for one in fault.noted("this statement"))):
            if (
                tokens[at - 1].line == tokens[at].line
                and fault.text(at) == "if"
                and fault.text(at - 1) == ";"
            ):
                indent = indent_at(fault.source.code, tokens[at].start)
                yield [Edit(tokens[at - 1].end, tokens[at].start, f"\n{indent}", fault.path)]
    elif fault.flag == "char-subscripts" and (at := fault.near("[")):
        yield cast(fault, cursor.bracketed(at)[1:-1], "unsigned char")
    elif fault.flag == "sign-compare" and fault.text(fault.at) in _COMPARISONS:
        yield _signed_side_cast(fault)


def _signed_side_cast(fault: Fault) -> list[Edit]:
    """Not of a counter, whose own type is then what is wrong."""
    cursor, at = fault.source.cursor, fault.at
    types = fault.says(r"'(?:const )?(.*?)' and '(?:const )?(.*?)'")
    if not (types and fault.function):
        return []
    is_left = "unsigned" in fault.message.text.rpartition(" and ")[2]
    start = cursor.operand_start(at - 1) if is_left else at + 1
    operand = range(start or 0, at if is_left else cursor.operand_end(at + 1))
    is_whole = {fault.text(operand.start - 1), fault.text(operand.stop)} <= {
        "(",
        ")",
        "&&",
        "||",
        ";",
        "?",
        "return",
        *_COMPARISONS,
    }
    name = fault.text(operand[-1])
    changes = (one for one in fault.function.body if fault.text(one) == name)
    is_counter = any(
        {fault.text(one - 1), fault.text(one + 1)} & ASSIGNMENTS - {"="} for one in changes
    )
    type_ = short_type(types[1 + is_left])
    type_ = "size_t" if type_ == "unsigned long" or type_.endswith("size_type") else type_
    # If a change has made the other side unsigned, this one may have to follow.
    other = fault.text(at + 1 if is_left else at - 1)
    is_recent = any(
        one.old != one.new for change in fault.history.touching(other) for one in change
    )
    return cast(fault, operand, type_) if is_whole and not (is_counter or is_recent) else []
