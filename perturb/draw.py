"""DrPerturb's procedure: sample some modules with replacement, and apply each in turn."""

from bisect import bisect
from collections.abc import Iterator, Mapping
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

from ..schemas import Action, RepairforgeError
from ..syntax import Source
from .changes import Change
from .fairness import is_fair
from .mix import Mix
from .module import Module
from .variant import Mistake, Variant

# A module tries again before another takes its turn, so that shares stay those of the mix.
_TRIES_PER_MODULE, _MODULES_PER_EDIT = 12, 8
# Many modules find no place in one short function, or none that is fair.
_MODULES_PER_EDIT_IF_NARROW = 40
_T = TypeVar("_T")


def draw_variants(source: Source, mix: Mix, rng: Random) -> Iterator[Variant]:
    """Variants without end. One has no mistakes if none of the modules drawn for it applies."""
    drawer = _Drawer(source, mix, rng)
    counts = _Choice(mix.edits)
    while True:
        mistakes: list[Mistake] = []
        for _ in range(counts.draw(rng)):
            mistakes += (drawn := drawer.draw(mistakes))
            # Repairing one place of several makes an error that would hide another mistake's.
            if len(drawn) > 1:
                break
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
                for kind, actions in mix.weights_for(source.language).items()
                if any(actions.values())
            }
        )
        self._is_fair = mix.fair
        self._with_sites: set[type[Module]] = set()
        self._without_sites: set[type[Module]] = set()
        is_narrow = mix.fair or source.editable is not None
        turns = _MODULES_PER_EDIT_IF_NARROW if is_narrow else _MODULES_PER_EDIT
        self._turns = range(turns if self._modules.options else 0)

    def draw(self, earlier: list[Mistake]) -> list[Mistake]:
        """One mistake, as one part for each of its changes."""
        for _ in self._turns:
            kind, actions = self._modules.draw(self._rng)
            if kind not in self._without_sites and (parts := self._try(kind, actions, earlier)):
                return parts
        return []

    def _try(
        self, kind: type[Module], actions: _Choice[Action], earlier: list[Mistake]
    ) -> list[Mistake]:
        module = self._made.get(kind) or self._made.setdefault(kind, kind(self._source))
        for _ in range(_TRIES_PER_MODULE):
            action = actions.draw(self._rng)
            if not (made := getattr(module, action)(self._rng)):
                continue
            self._with_sites.add(kind)
            if isinstance(made, Change):
                if self._fits(made, module, earlier):
                    return [Mistake(made, module.name, action)]
            elif len(made) == 1 or not earlier:
                parts = [Mistake(change, module.name, action) for change in made]
                others = ((one.change, earlier + parts[:at]) for at, one in enumerate(parts))
                if all(self._fits(change, module, rest, len(made)) for change, rest in others):
                    return parts
        # Skipping a module changes the later draws, which the older mixes must keep.
        if self._is_fair and kind not in self._with_sites:
            self._without_sites.add(kind)
        return []

    def _fits(self, change: Change, module: Module, others: list[Mistake], parts: int = 1) -> bool:
        """Whether it changes something, touches no other change, and keeps its repair short."""
        code, (start, end, text) = self._code, change
        if "\n" in text:
            raise RepairforgeError(f"The module {module.name} added a line; none may.")
        removed = code[start:end]
        joins = removed.count("\n")
        if removed == text or joins >= module.longest_repair:
            return False
        needs_own_line = self._is_fair and parts == 1
        for other, _, _ in others:
            first, second = (change, other) if change < other else (other, change)
            if first.end >= second.start:
                return False
            both_join = joins and "\n" in code[other.start : other.end]
            if (both_join or needs_own_line) and "\n" not in code[first.end : second.start]:
                return False
        if not self._source.may_edit(start, end):
            return False
        is_judged = self._is_fair and not module.is_seen_in_comments
        return not is_judged or is_fair(module.layout, change, is_part=parts > 1)
