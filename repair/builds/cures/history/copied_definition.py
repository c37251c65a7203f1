"""A function that the change moved to another source, and whose old copy stayed.

The change:  + bool is_phony(void) { ... }   in rule.c
Before:      the same function in graph.c    After: it is gone from graph.c
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import without_lines
from .....syntax.symbols import Function
from ...code import whole, words
from ...draft import read_source
from ...faults import LinkFault, Proposals


def propose_at_link(fault: LinkFault) -> Proposals:
    copies = [one for one in fault.declared(Function) if one.symbol.body]
    for change in () if fault.is_undefined else fault.history.touching(fault.name):
        olds = {
            one.path: read_source(one.old, fault.draft.language_of(one.path))
            for one in change
            if one.path in fault.paths
        }
        for new in (one for one in copies if one.path in olds):
            body, before = words(new.source, new.symbol.body), olds[new.path]
            if any(
                words(before, one.body) == body
                for one in before.outline.functions
                if one.name == fault.name
            ):
                continue
            old = [
                one
                for one in copies
                if one.path != new.path and words(one.source, one.symbol.body) == body
            ]
            edits: list[Edit | None] = [without_lines(one, whole(one.symbol)) for one in old]
            yield [one for one in edits if one]
