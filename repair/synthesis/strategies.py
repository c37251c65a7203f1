"""What a search learns from a program that does not compile."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ...schemas import Diagnostic
from .advice import Suggestion
from .pools import Pools, Texts
from .sketch import PRELUDE_LINES, Sketch

Strategy = Callable[[Sketch, Pools, Texts, Diagnostic], None]
Adviser = Callable[[Sketch, Texts, Diagnostic], list[Suggestion]]


def plain(sketch: Sketch, pools: Pools, texts: Texts, error: Diagnostic) -> None:
    """Learn nothing."""


@dataclass(frozen=True)
class MarkDown:
    """Make the candidate on the compiler's line dearer by `penalty`."""

    penalty: float = 3.0

    def __call__(self, sketch: Sketch, pools: Pools, texts: Texts, error: Diagnostic) -> None:
        if (line := _named_line(texts, error)) is not None:
            pools.mark_down(line, texts[line], self.penalty)


@dataclass(frozen=True)
class Repair:
    """Move probability from each blamed candidate to its repairs.

    Each adviser comes with a weight, the share of its probabilities that is believed.
    `compiler_share` of the blame goes to the compiler's line, and the rest where the repairs are.
    `certainty` is the most of its probability that a candidate loses at once.
    """

    model: Adviser | None
    rules: Adviser | None
    rule_weight: float = 0.3
    compiler_share: float = 0.2
    certainty: float = 0.98

    def __call__(self, sketch: Sketch, pools: Pools, texts: Texts, error: Diagnostic) -> None:
        named = _named_line(texts, error)
        if named is not None and (opening := _doomed_opening(texts, named, error)):
            pools.rule_out(opening)
        suggestions = [
            Suggestion(line, text, weight * probability)
            for adviser, weight in ((self.model, 1.0), (self.rules, self.rule_weight))
            if adviser
            for line, text, probability in adviser(sketch, texts, error)
            if weight * probability > 0
        ]
        for line, text, probability in suggestions:
            pools.offer(line, text, pools.cost(line, texts[line]) - math.log(probability))
        for line, share in self._blame(suggestions, named).items():
            pools.mark_down(line, texts[line], -math.log1p(-self.certainty * share))

    def _blame(self, suggestions: Sequence[Suggestion], named: int | None) -> dict[int, float]:
        blame, total = defaultdict[int, float](float), sum(one.probability for one in suggestions)
        for line, _, probability in suggestions:
            blame[line] += (1 - self.compiler_share) * probability / total
        if named is not None:
            blame[named] += 1 - sum(blame.values())
        return blame


def _named_line(texts: Texts, error: Diagnostic) -> int | None:
    line = (error.line or 0) - PRELUDE_LINES - 1
    return line if 0 <= line < len(texts) else None


def _doomed_opening(texts: Texts, line: int, error: Diagnostic) -> Texts | None:
    """A compiler reads downwards, so the lines up to an error bring it about whatever follows."""
    if "used but not defined" in error.message:  # A label may come later.
        return None
    may_go_on = error.message.startswith("expected") and not texts[line].endswith((";", "{", "}"))
    return texts[: line + 1 + may_go_on]
