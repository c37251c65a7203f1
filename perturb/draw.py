"""DrPerturb's procedure: sample some modules with replacement, and apply each in turn."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

from ..schemas import RepairforgeError
from ..syntax import Source
from .changes import Change
from .mix import Mix
from .module import Module
from .variant import Mistake, Variant

# A module tries again before another takes its turn, so that shares stay those of the mix.
_TRIES_PER_MODULE, _MODULES_PER_EDIT = 12, 8
# In one short function, most modules find no place.
_MODULES_PER_EDIT_IN_A_PART = 40
_T = TypeVar("_T")


def draw_variants(source: Source, mix: Mix, rng: Random) -> Iterator[Variant]:
    """Variants without end. One has no mistakes if none of the modules drawn for it applies."""
    drawer = _Drawer(source, mix, rng)
    counts = _Choice(mix.edits)
    while True:
        mistakes: list[Mistake] = []
        for _ in range(counts.draw(rng)):
            if mistake := drawer.draw(mistakes):
                mistakes.append(mistake)
        yield Variant(source.code, tuple(sorted(mistakes)))


class _Choice(Generic[_T]):
    """Draws what `Random.choices` would, without its checks on each call."""

    def __init__(self, weights: Mapping[_T, float]) -> None:
        self.options, totals = list(weights), list(accumulate(weights.values(), initial=0.0))
        self._bounds, self._total = totals[1:-1], totals[-1]

    def draw(self, rng: Random) -> _T:
        return self.options[bisect(self._bounds, rng.random() * self._total)]


class _Drawer:
    def __init__(self, source: Source, mix: Mix, rng: Random) -> None:
        self._source, self._code, self._rng = source, source.code, rng
        self._made: dict[type[Module], Module] = {}
        self._modules = _Choice(
            {
                (kind, _Choice(actions)): sum(actions.values())
                for kind, actions in mix.weights.items()
                if any(actions.values()) and source.language in kind.languages
            }
        )
        turns = _MODULES_PER_EDIT if source.editable is None else _MODULES_PER_EDIT_IN_A_PART
        self._turns = range(turns if self._modules.options else 0)

    def draw(self, earlier: list[Mistake]) -> Mistake | None:
        rng = self._rng
        for _ in self._turns:
            kind, actions = self._modules.draw(rng)
            module = self._made.get(kind) or self._made.setdefault(kind, kind(self._source))
            for _ in range(_TRIES_PER_MODULE):
                action = actions.draw(rng)
                change = getattr(module, action)(rng)
                if change and "\n" in change.text:
                    raise RepairforgeError(f"The module {module.name} added a line; none may.")
                if change and self._fits(change, earlier):
                    return Mistake(change, module.name, action)
        return None

    def _fits(self, change: Change, earlier: list[Mistake]) -> bool:
        """Whether it changes something, touches no other change, and keeps repairs to two lines."""
        code, (start, end, text) = self._code, change
        removed = code[start:end]
        joins = removed.count("\n")
        if removed == text or joins > 1 or not self._source.may_edit(start, end):
            return False
        for other, _, _ in earlier:
            first, second = (change, other) if change < other else (other, change)
            if first.end >= second.start:
                return False
            both_join = joins and "\n" in code[other.start : other.end]
            if both_join and "\n" not in code[first.end : second.start]:
                return False
        return True
