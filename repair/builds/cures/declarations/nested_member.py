"""A member that moved into a struct inside its own.

Before: info->lanes     After: info->lane_map.nb_lanes
Before: conn->port      After: conn->tcp.port
"""

from collections.abc import Iterator

from .....project.symbols import Declared
from .....syntax.symbols import Record, Variable
from ...faults import Fault, Proposals, Rivals
from ...renaming import parts, record_of, renamed

# `nb_lanes` is what `lanes` was, where `lanes` was a number.
_COUNTS = ("n", "nb", "nr", "num", "count")


def propose(fault: Fault) -> Proposals:
    name, at = fault.unknown, fault.name_at
    if name and at is not None and fault.is_member and (record := record_of(fault, at)):
        same, counted = [], []
        for outer, inner in _paths(fault, record):
            if inner == name or parts(outer) + parts(inner) == parts(name):
                same.append(f"{outer}.{inner}")
            elif [one for one in parts(inner) if one not in _COUNTS] == parts(name):
                counted.append(f"{outer}.{inner}")
        yield Rivals([renamed(fault, one) for one in same or counted])


def _paths(fault: Fault, record: Declared[Record]) -> Iterator[tuple[str, str]]:
    """Each field of a class type, with each field of that class."""
    meanings = fault.draft.meanings
    for outer in (one for base in meanings.lineage(record) for one in fault.draft.members(base)):
        field = outer.symbol
        if isinstance(field, Variable) and outer.source.text(field.index + 1) != "[":
            inner = meanings.type_of(outer)
            is_pointer = "*" in map(outer.source.text, range(field.span.start, field.index))
            # A pointer leads to another object, whose field of that name means something else.
            if not isinstance(inner, str) and not is_pointer:
                inside = (
                    one for one in inner.source.outline.variables if one.index in inner.symbol.body
                )
                yield from ((field.name, one.name) for one in inside if one.place == "member")
