"""A value where a pointer to it is needed, or the reverse.

Before: init(line);            After: init(&line);
Before: mkdir(path, 0777);     After: mkdir(path.c_str(), 0777);
Before: job.next               After: job->next
"""

import re

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, replaced
from ...code import calls_around
from ...conversions import converted_types, converted_value
from ...faults import Fault, Proposals, Rivals

_WRONG_OPERATOR = (
    r"is a pointer; did|maybe you meant to use '->'|base operand of '->'|argument of '->'"
    r"|is not a pointer"
)
_PLAIN_NUMBER = re.compile(r"(const|unsigned|signed|long|short|int|char|void|bool|\s)+")


def propose(fault: Fault) -> Proposals:
    if fault.says(_WRONG_OPERATOR):
        wrong = "." if fault.says("is a pointer|meant to use '->'") else "->"
        if (at := fault.near(wrong)) is not None:
            yield Rivals([[replaced(fault, at, "->" if wrong == "." else ".")]])
    elif fault.kind is Kind.UNCALLED_METHOD or fault.says("must be called"):
        end = fault.source.cursor.operand_end(
            fault.source.cursor.operand_start(fault.at) or fault.at
        )
        yield Rivals([[put_after(fault, end - 1, "()")]])
    elif fault.kind is Kind.NO_MATCHING_CALL and not fault.note("candidate expects|requires"):
        for opening in calls_around(fault.source, fault.at):
            items = fault.source.cursor.items(opening)
            yield Rivals([edits for item in items for edits in _readings(fault, item)])
            return
    elif (types := converted_types(fault)) and (value := converted_value(fault)):
        has, needs = (re.sub(r"\b(const|struct|class|restrict)\b|[ &]", "", one) for one in types)
        is_address = fault.text(value.start) == "&"
        # `&n` for a number that is passed as a pointer is no surer than a cast.
        if is_address or "*" in has or not _PLAIN_NUMBER.fullmatch(types[0]) or needs == f"{has}*":
            yield Rivals(
                _readings(fault, value, may_dereference=has == f"{needs}*" or "char" not in has)
            )


def _readings(fault: Fault, value: range, *, may_dereference: bool = True) -> list[list[Edit]]:
    cursor = fault.source.cursor
    if fault.text(value.start) in ("&", "*"):
        is_whole = cursor.operand_end(value.start + 1) == value.stop
        return [[replaced(fault, value.start, "")]] if is_whole else []
    if cursor.operand_end(value.start) != value.stop or not (
        cursor.is_name(value.start) or fault.text(value.start) == "this"
    ):
        return []
    if fault.text(value.start) == "NULL":
        return []
    found = [[put_before(fault, value.start, mark)] for mark in "&*"[: 1 + may_dereference]]
    if fault.is_cpp:
        found += ([put_after(fault, value[-1], call)] for call in (".c_str()", ".get()"))
        if (
            fault.text(value[-2] if len(value) > 4 else -1) == "("
            and fault.text(value[-3]) == "c_str"
        ):
            found.append([replaced(fault, value[-4:], "")])
    return found
