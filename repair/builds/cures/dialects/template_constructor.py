"""A constructor or a destructor that is named with its template's arguments, as C++20 forbids.

Before: Box<T>(T value);     After: Box(T value);
"""

from .....perturb.breaks.changes.editing import replaced
from .....syntax import Source
from ...faults import Fault, Proposals

_MISREAD = r"template-id not allowed|expected (unqualified-id|'\)')|out-of-line (con|de)structor"
_BEFORE_A_MEMBER = ("{", "}", ";", ":", "~", ">", "explicit", "inline", "constexpr")
_LONGEST_QUALIFIER = 12


def propose(fault: Fault) -> Proposals:
    if fault.is_cpp and fault.says(_MISREAD):
        source = fault.source
        spans = (range(at, source.cursor.angles_end(at, surely=True)) for at in source.where("<"))
        called = (one for one in spans if source.text(one.stop) == "(")
        yield [replaced(fault, one, "") for one in called if _is_declared(source, one.start - 1)]


def _is_declared(source: Source, at: int) -> bool:
    """Whether the name is that of a constructor or a destructor, in its own head."""
    name, before = source.text(at), source.text(at - 1)
    is_initialiser = before == ":" and source.text(at - 2) == ")"
    if is_initialiser or any(at in one.body for one in source.outline.functions):
        return False
    if before in ("::", "~") and name in map(source.text, range(at - _LONGEST_QUALIFIER, at - 1)):
        return True
    is_template = any(one.name == name and one.template for one in source.outline.records)
    return is_template and before in _BEFORE_A_MEMBER
