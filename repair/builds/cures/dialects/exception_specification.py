"""A list of exceptions, which C++17 removed.

Before: int percent(int part) throw(std::domain_error);     After: int percent(int part);
"""

from .....files.edits import Edit
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if fault.says("dynamic exception specification"):
        edits = []
        for use in fault.draft.tokens_named("throw"):
            source, at = use.source, use.index
            opening = source.cursor.partners.get(at - 1 - (source.text(at - 1) == "const"), 0)
            is_suffix = source.text(opening) == "(" and source.text(opening - 1) not in (
                "if",
                "while",
                "for",
            )
            if is_suffix and source.text(at + 1) == "(" and source.text(at + 2) != ")":
                end = source.tokens[source.cursor.skip(at + 1) - 1].end
                is_destructor = (
                    source.text(opening - 2) == "~"
                )  # One may not throw unless it says so.
                edits.append(
                    Edit(
                        source.tokens[at - 1].end, end, " noexcept(false)" * is_destructor, use.path
                    )
                )
        yield edits
        if (start := fault.near("throw")) is not None:  # As a macro's whole body.
            yield [
                Edit(
                    *fault.source.extent(range(start, fault.source.cursor.skip(start + 1))),
                    "",
                    fault.path,
                )
            ]
