"""A name in a template that depends on its parameters, and does not say so.

Before: return held;              After: return this->held;
Before: Base<T>::type first;      After: typename Base<T>::type first;
Before: from.get<int>()           After: from.template get<int>()
"""

from .....perturb.breaks.changes.editing import put_before
from ...faults import Fault, Proposals, Rivals
from ...renaming import failing_uses, qualifier


def propose(fault: Fault) -> Proposals:
    if not fault.is_cpp:
        return
    cursor, at = fault.source.cursor, fault.name_at
    if fault.says(r"'typename'"):
        yield [put_before(fault, fault.at, "typename ")]
    elif fault.says(
        r"'template' keyword|expected primary-expression|template argument list is expected"
    ):
        names = [
            one
            for one in fault.statement
            if fault.text(one - 1) in (".", "->", "::", "template") and cursor.is_name(one)
        ]
        if fault.says("template argument list is expected"):
            yield [
                put_before(fault, one, "")._replace(start=fault.source.tokens[one - 1].start)
                for one in names
                if fault.text(one - 1) == "template" and fault.text(one + 1) != "<"
            ]
        else:
            bare = (
                one
                for one in names
                if fault.text(one + 1) == "<"
                and fault.text(one - 2) != "std"
                and fault.text(one - 1) != "template"
            )
            yield Rivals(
                [
                    [put_before(fault, one, "template ")]
                    for one in bare
                    if cursor.angles_end(one + 1) > one + 1
                ]
            )
    elif fault.unknown and at is not None and not fault.is_member and not qualifier(fault, at):
        meanings = fault.draft.meanings
        for owner in meanings.classes_around(fault.path, at):
            member = meanings.member(owner, fault.unknown)
            if (
                owner.symbol.template
                and member
                and member.symbol.owner != owner.symbol.name
                and member.symbol.role != "type"
            ):
                yield [put_before(fault, one, "this->") for one in failing_uses(fault)]
