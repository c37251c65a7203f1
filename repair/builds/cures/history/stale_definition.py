"""A definition that kept its old name when the change renamed its declaration.

The change:  - void parser_free(P *p);    + void reader_free(P *p);
Before:      void parser_free(P *p) {     After: void reader_free(P *p) {
"""

from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from .....syntax.symbols import Function, Variable
from ...draft import Draft
from ...faults import Fault, LinkFault, Proposals, Rivals
from .renamed import successors


def propose(fault: Fault) -> Proposals:
    is_stale = fault.kind is Kind.NO_MATCHING_DECLARATION or fault.says(
        r"no previous (prototype|declaration)|should have been declared inside|does not match any"
    )
    if is_stale and (function := fault.function):
        names = (one for one in successors(fault.history, function.name) if one.isidentifier())
        yield Rivals([[replaced(fault, function.index, name)] for name in names])


def propose_at_link(fault: LinkFault) -> Proposals:
    if not fault.is_undefined:
        return
    for change in fault.history.touching(fault.name):
        pairs = (pair for one in change for pair in one.edited_lines())
        lost = {word for old, new in pairs if fault.name in new for word in {*old} - {*new}}
        names = (one for one in sorted(lost) if fault.name in successors(fault.history, one))
        yield Rivals([list(_renamed(fault.draft, one, fault.name)) for one in names])


def _renamed(draft: Draft, old: str, new: str) -> Iterator[Edit]:
    """With the calls in its own source, which the definition itself lets compile."""
    for one in draft.declarations(old):
        symbol = one.symbol
        is_defined = isinstance(symbol, Variable) or (isinstance(symbol, Function) and symbol.body)
        if is_defined and one.path in draft.steps:
            for use in draft.tokens_named(old, [one.path]):
                if use.source.text(use.index - 1) not in (".", "->"):
                    yield replaced(use, use.index, new)
