"""A function with no result that returns a value; or `main` that returns none.

Before: void show(void) { return 0; }     After: void show(void) { return; }
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    at = fault.near("return")
    if at is None or not fault.function:
        return
    if fault.says(r"with a value, in function returning '?void|should not return a value"):
        end = fault.source.cursor.expression_end(at + 1)
        if all(
            fault.source.tokens[one].kind != "word" or fault.text(one) in ("NULL", "false")
            for one in range(at + 1, end)
        ):
            yield [
                Edit(fault.source.tokens[at].end, fault.source.tokens[end].start, "", fault.path)
            ]
    elif fault.says(r"with no value, in function returning|should return a value"):
        body = fault.function.body
        is_only_sort = all(
            fault.text(one + 1) == ";" for one in body if fault.text(one) == "return"
        )
        calls = (
            one
            for one in fault.draft.tokens_named(fault.function.name)
            if one.source.text(one.index + 1) == "("
        )
        is_unused = all(
            one.source.text(one.index - 1) in (";", "{", "}", ")", "else", "int") for one in calls
        )
        if fault.function.name == "main" or (is_only_sort and is_unused):
            yield [put_after(fault, at, " 0")]
