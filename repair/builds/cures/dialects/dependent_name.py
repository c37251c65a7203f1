"""A name in a template that depends on its parameters, and does not say so.

Before: return held;              After: return this->held;
Before: Base<T>::type first;      After: typename Base<T>::type first;
Before: from.get<int>()           After: from.template get<int>()
"""

from .....perturb.breaks.changes.editing import put_before, removed
from ...faults import Fault, Proposals, Rivals
from ...renaming import failing_uses, qualifier


def propose(fault: Fault) -> Proposals:
    if not fault.is_cpp:
        return
    if fault.says("'typename'"):
        yield [put_before(fault, fault.at, "typename ")]
    elif fault.says("template argument list is expected"):
        marks = (at for at in fault.statement if fault.text(at) == "template")
        yield [removed(fault, at) for at in marks if fault.text(at + 2) != "<"]
    elif fault.says("'template' keyword|expected primary-expression"):
        names = (at for at in fault.statement if _is_member_template(fault, at))
        yield Rivals([[put_before(fault, at, "template ")] for at in names])
    elif _is_of_a_dependent_base(fault):
        yield [put_before(fault, at, "this->") for at in failing_uses(fault)]


def _is_member_template(fault: Fault, at: int) -> bool:
    is_member = fault.text(at - 1) in (".", "->", "::") and fault.text(at - 2) != "std"
    return is_member and fault.source.cursor.angles_end(at + 1) > at + 1


def _is_of_a_dependent_base(fault: Fault) -> bool:
    at, meanings = fault.name_at, fault.draft.meanings
    if at is None or fault.is_member or qualifier(fault, at):
        return False
    for owner in meanings.classes_around(fault.path, at):
        member = meanings.member(owner, fault.text(at))
        if owner.symbol.template and member and member.symbol.role != "type":
            return member.symbol.owner != owner.symbol.name
    return False
