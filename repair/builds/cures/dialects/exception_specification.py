"""A list of exceptions, which C++17 removed.

Before: int percent(int part) throw(std::domain_error);     After: int percent(int part);
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from .....project.entities import Use
from ...code import erased
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    if fault.says("dynamic exception specification"):
        yield list(filter(None, map(_without_list, fault.draft.tokens_named("throw"))))
        if at := fault.near("throw"):  # It may be a macro's whole body.
            yield [replaced(fault, range(at, fault.source.cursor.skip(at + 1)), "")]


def _without_list(use: Use) -> Edit | None:
    """None for `throw()`, and for a statement."""
    cursor, text, at = use.source.cursor, use.source.text, use.index
    opening = cursor.partners.get(at - 2 if text(at - 1) == "const" else at - 1, 0)
    follows_parameters = text(opening) == "(" and text(opening - 1) not in ("if", "while", "for")
    if not follows_parameters or text(at + 1) != "(" or text(at + 2) == ")":
        return None
    edit = erased(use, range(at, cursor.skip(at + 1)))
    # A destructor may not throw unless it says so.
    return edit._replace(text=" noexcept(false)") if text(opening - 2) == "~" else edit
