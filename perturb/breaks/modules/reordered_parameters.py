"""Two parameters changed places, and some callers still have the old order.

write_all(fd, buffer, size);      ->      write_all(buffer, fd, size);
"""

from collections.abc import Sequence
from itertools import pairwise
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity
from ..changes.calls import WRONG_TYPE, Calls, ParameterChange, calls_of, sort_of, words
from ..changes.editing import InFile, replaced
from ..changes.leaving import Change
from ..order import shuffled
from ..scene import Scene

_MAY_FIT_BOTH = frozenset(("0", "NULL", "nullptr", "false", "{"))
_FEWEST_ALIKE = 6


class ReorderedParameters(ParameterChange):
    name = "reordered_parameters"
    family = "conversion"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if not (calls := calls_of(entity)):
            return None
        for first, second in shuffled(pairwise(range(len(calls.parameters))), rng):
            if (first or not _leads_with_context(calls)) and (warning := _clash(calls, first)):
                values = calls.passed(first), calls.passed(second)
                heads = (
                    (one, [part.span for part in one.symbol.parameter_list])
                    for one in calls.functions
                )
                return Change(
                    rest=[edit for one, spans in heads for edit in _swapped(one, spans, first)],
                    uses={use: _swapped(use, own, first) for use, own in calls.arguments.items()},
                    eligible=[
                        use
                        for use in calls.arguments
                        if _MAY_FIT_BOTH.isdisjoint(one[use][0] for one in values)
                    ],
                    expects=WRONG_TYPE,
                    warning=warning,
                )
        return None


def _leads_with_context(calls: Calls) -> bool:
    """Whether many functions of its file start with that parameter, so that it never moved."""
    source = calls.definition.source
    firsts = (one.parameter_list[0] for one in source.outline.functions if one.parameter_list)
    own = words(source, calls.parameters[0].type)
    return sum(words(source, one.type) == own for one in firsts) >= _FEWEST_ALIKE


def _clash(calls: Calls, first: int) -> str | None:
    """The warning that C gives if this argument and the next are swapped. None if they may fit."""
    source, pair = calls.definition.source, calls.parameters[first : first + 2]
    sorts = {sort_of(source, one) for one in pair}
    types = [words(source, one.type) for one in pair]
    if types[0] == types[1] or "other" in sorts or sorts == {"number"}:
        return None
    if "reference" in sorts and (["char"] in types or len(sorts) == 1):
        return None  # A string literal, for one, may convert to either type.
    if sorts == {"pointer"}:
        return None if ["void"] in types else "incompatible-pointer-types"
    return "int-conversion"


def _swapped(where: InFile, items: Sequence[range], first: int) -> list[Edit]:
    one, other = items[first : first + 2]
    written = where.source.written
    return [replaced(where, one, written(other)), replaced(where, other, written(one))]
