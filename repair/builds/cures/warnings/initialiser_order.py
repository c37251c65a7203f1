"""A constructor's initialisers that are not in the order in which they run.

Before: Part() : b(2), a(1) {}     After: Part() : a(1), b(2) {}
"""

from .....perturb.breaks.changes.editing import replaced
from .....project.symbols import Declared
from ...faults import Fault, Proposals, function_around


def propose(fault: Fault) -> Proposals:
    if not fault.flag.startswith("reorder"):
        return
    draft = fault.draft
    # gcc gives two errors about the members, and then one at the constructor.
    places = [one for one in fault.errors[:3] if one.path in draft.files]
    for message in places:
        source = draft.source(message.path)
        function = function_around(source, source.index_at(fault.offset_of(message)))
        if function is None or function.name != function.owner or not function.body:
            continue
        constructor = Declared(message.path, source, function)
        owner = draft.meanings.owner_of(constructor)
        between = source.cursor.outermost(range(function.parameters.stop, function.body.start))
        marks = [
            at
            for at in between
            if source.text(at) == ":" or (source.text(at) == "," and source.text(at - 1) in ")}")
        ]
        items = [
            range(start + 1, stop)
            for start, stop in zip(marks, [*marks[1:], function.body.start], strict=True)
        ]
        order = (
            {
                one.symbol.name: one.symbol.index
                for one in draft.members(owner)
                if one.symbol.role == "variable"
            }
            if owner
            else {}
        )
        ordered = sorted(items, key=lambda one: order.get(source.text(one.start), -1))
        yield [
            replaced(constructor, old, source.written(new))
            for old, new in zip(items, ordered, strict=True)
            if old != new
        ]
