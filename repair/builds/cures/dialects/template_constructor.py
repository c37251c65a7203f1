"""A constructor or a destructor that is named with its template's arguments, as C++20 forbids.

Before: Box<T>(T value);     After: Box(T value);
"""

from .....perturb.breaks.changes.editing import replaced
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if not (
        fault.is_cpp
        and fault.says(
            "template-id not allowed|expected (unqualified-id|'\\)')|out-of-line (con|de)structor"
        )
    ):
        return
    source, edits = fault.source, []
    names = {one.name for one in source.outline.records if one.template}
    bodies = [one.body for one in source.outline.functions]
    for at in (one for one in range(len(source.tokens)) if source.text(one + 1) == "<"):
        before, end = source.text(at - 1), source.cursor.angles_end(at + 1, surely=True)
        is_member = source.text(at) in names and before in (
            "{",
            "}",
            ";",
            ":",
            "~",
            "explicit",
            "inline",
            "constexpr",
            ">",
        )
        is_outside = before in ("::", "~") and source.text(at) in map(
            source.text, range(at - 12, at - 1)
        )
        is_initialiser = before == ":" and source.text(at - 2) == ")"
        if (
            (is_member or is_outside)
            and not is_initialiser
            and source.text(end) == "("
            and not any(at in one for one in bodies)
        ):
            edits.append(replaced(fault, range(at + 1, end), ""))
    yield edits
