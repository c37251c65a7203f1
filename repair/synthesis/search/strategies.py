"""What a search makes of a program that does not compile. Each object serves one search."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from ....schemas import Diagnostic
from ..lines.sketch import Sketch
from .advice import Suggestion
from .known_errors import KnownErrors
from .pools import Pools, Texts

Adviser = Callable[[Sketch, Texts, Diagnostic], list[Suggestion]]
_MARK_DOWN = 3.0
_RULE_WEIGHT = 0.3
# A repair on another line than the error's counts for less: it is made for the error line's
# present candidate, but stays in its pool when that candidate is replaced.
_OTHER_LINE_WEIGHT = 0.2
# The most of its probability that a blamed candidate loses at once.
_CERTAINTY = 0.9
# Limits between two compiles: errors predicted, and how many of those get repairs proposed.
_MOST_FORESEEN, _MOST_ADVISED = 30, 3


class Plain:
    """Takes programs in order of the translator's scores, and learns nothing."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch, self._pools = sketch, Pools(sketch.pools)

    def take(self) -> Texts | None:
        """The next program to try; None if all have been taken."""
        if texts := self._choose():
            self._pools.strike(texts)
        return texts

    def failed(self, texts: Texts, error: Diagnostic) -> None:
        pass

    def _choose(self) -> Texts | None:
        return self._pools.best()


class MarkDown(Plain):
    """Raises the cost of the candidate on the line of the error."""

    def failed(self, texts: Texts, error: Diagnostic) -> None:
        if (line := self.sketch.line_of(error)) is not None:
            self._pools.mark_down(line, texts[line], _MARK_DOWN)


class Repair(Plain):
    """Moves probability from each blamed candidate to its repairs, and avoids known errors."""

    def __init__(
        self, sketch: Sketch, *, model: Adviser | None, rules: Adviser | None, lessons: bool
    ) -> None:
        super().__init__(sketch)
        self._model, self._rules = model, rules
        self._known_errors = KnownErrors(sketch) if lessons else None

    def failed(self, texts: Texts, error: Diagnostic) -> None:
        if self._known_errors and (conflict := self._known_errors.learn(texts, error)):
            self._pools.rule_out(conflict)
        self._repair(texts, error)

    def _choose(self) -> Texts | None:
        for foreseen in range(_MOST_FORESEEN):
            texts = self._pools.best()
            if not (texts and self._known_errors and (known := self._known_errors.foresee(texts))):
                break
            self._pools.rule_out(known.conflict)
            if foreseen < _MOST_ADVISED:
                self._repair(texts, known.error)
        # A predicted error may be wrong, so the programs that it rules out are still tried last.
        return self._pools.best() or self._pools.best(heed_conflicts=False)

    def _repair(self, texts: Texts, error: Diagnostic) -> None:
        named = self.sketch.line_of(error)
        by_model = self._model(self.sketch, texts, error) if self._model else []
        for one in by_model:
            self._offer(texts, one, 1.0 if one.line == named else _OTHER_LINE_WEIGHT)
        for one in self._rules(self.sketch, texts, error) if self._rules else []:
            self._offer(texts, one, _RULE_WEIGHT)
        for line, share in _blame(by_model, named).items():
            self._pools.mark_down(line, texts[line], -math.log1p(-_CERTAINTY * share))

    def _offer(self, texts: Texts, one: Suggestion, weight: float) -> None:
        replaced = self._pools.cost(one.line, texts[one.line])
        self._pools.offer(one.line, one.text, replaced + one.cost - math.log(weight))


def _blame(suggestions: Sequence[Suggestion], named: int | None) -> dict[int, float]:
    """Each line's probability under the model. What is left over goes to the compiler's line."""
    blame = defaultdict[int, float](float)
    for line, _, cost in suggestions:
        blame[line] += math.exp(-cost)
    total = sum(blame.values())
    if named is not None:
        blame[named] += max(0, 1 - total)
    return {line: weight / max(1, total) for line, weight in blame.items()}
