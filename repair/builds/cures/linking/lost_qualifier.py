"""A method that is defined without its class.

Before: void Finish() {     After: void Graph::Finish() {
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_before
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import has_specifier, parameter_types
from ...draft import Draft
from ...faults import Fault, LinkFault, Proposals, Rivals


def propose(fault: Fault) -> Proposals:
    if (
        fault.is_cpp
        and fault.function
        and (fault.unknown or fault.says("non-member function|'this'|private|no previous decl"))
    ):
        yield Rivals(_qualified(fault.draft, Declared(fault.path, fault.source, fault.function)))


def propose_at_link(fault: LinkFault) -> Proposals:
    if fault.is_undefined and fault.owner:
        functions = fault.draft.find(Function, fault.name)
        yield Rivals([edits for one in functions for edits in _qualified(fault.draft, one)])


def _qualified(draft: Draft, function: Declared[Function]) -> list[list[Edit]]:
    symbol, step = function.symbol, draft.steps.get(function.path)
    if symbol.owner or not symbol.body or not step or has_specifier(function, "static"):
        return []
    alike = [
        one
        for one in draft.find(Function, symbol.name)
        if parameter_types(one) == parameter_types(function)
    ]
    defined = {one.symbol.owner for one in alike if one.symbol.body and one != function}
    declared = [
        one for one in alike if not one.symbol.body and one.path in (step.source, *step.reads)
    ]
    scopes = {
        one.symbol.owner or one.symbol.namespace.removeprefix(symbol.namespace).lstrip(":")
        for one in declared
        if one.symbol.owner not in defined
    }
    return (
        []
        if "" in scopes
        else [[put_before(function, symbol.index, f"{one}::")] for one in sorted(scopes)]
    )
