"""The verdicts on many repairs, as rates."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...judge.verdicts import QUESTIONS, Verdict
from ..rates import Rate


class Figures(NamedTuple):
    """Each is over the programs for which it can be known.

    A repair is `right` if it is equivalent or passes, and `wrong` if it compiles and is not right.
    """

    right: Rate
    wrong: Rate
    compiles: Rate
    careful: Rate
    exact: Rate
    equivalent: Rate
    passes: Rate

    @classmethod
    def of(cls, verdicts: Sequence[Verdict]) -> "Figures":
        rows = [(one.is_right, one.is_wrong, *one[: len(QUESTIONS)]) for one in verdicts]
        columns = zip(*rows, strict=True)
        return cls(*(Rate.of(one for one in column if one is not None) for column in columns))


def figures_by_class(verdicts: Sequence[Verdict], classes: Sequence[str]) -> dict[str, Figures]:
    """The commonest class comes first."""
    grouped = defaultdict(list)
    for kind, verdict in zip(classes, verdicts, strict=True):
        grouped[kind].append(verdict)
    order = sorted(grouped, key=lambda kind: (-len(grouped[kind]), kind))
    return {kind: Figures.of(grouped[kind]) for kind in order}
