"""DrPerturb's procedure: sample some actions with replacement, and apply each in turn."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from random import Random

from ..schemas import Action, RepairforgeError
from ..syntax import Source
from .changes import Change, parts_of
from .fairness import is_fair
from .mix import Mix
from .module import Module
from .rules import searches_everywhere
from .variant import Mistake, Variant

Move = tuple[type[Module], Action]
# An action tries again before another is drawn, so that shares stay those of the mix.
_TRIES_PER_TURN = 12
# An action that has had so many turns, and has made no mistake that can stand, is drawn no more.
_TURNS_TO_RETIRE = 3
# The turns for one mistake. In a short function, a variant's earlier ones may leave it no room.
_TURNS_IF_FIRST, _TURNS_IF_LATER = 100, 4


def draw_variants(source: Source, mix: Mix, rng: Random) -> Iterator[Variant]:
    """Variants without end. One has no mistakes only if no action of the mix applies."""
    drawer = _Drawer(source, mix, rng)
    counts, totals = list(mix.edits), list(accumulate(mix.edits.values()))
    while True:
        mistakes: list[Mistake] = []
        for _ in range(rng.choices(counts, cum_weights=totals)[0]):
            mistakes += (drawn := drawer.draw(mistakes))
            # Repairing one place of several makes an error that would hide another mistake's.
            if len(drawn) != 1:
                break
        yield Variant(source.code, tuple(sorted(mistakes)))


class _Drawer:
    def __init__(self, source: Source, mix: Mix, rng: Random) -> None:
        self._source, self._code, self._rng, self._is_fair = source, source.code, rng, mix.fair
        is_choosy = mix.fair and source.in_project
        self._weights: dict[Move, float] = {
            (kind, action): weight
            for kind, actions in mix.weights_for(source.language).items()
            for action, weight in actions.items()
            if weight and not (is_choosy and action in kind.unlikely_in_projects)
        }
        self._moves, self._totals = list(self._weights), list(accumulate(self._weights.values()))
        self._modules: dict[type[Module], Module] = {}
        self._fruitful: set[Move] = set()
        self._turns: Counter[Move] = Counter()
        self._is_sound: dict[tuple[type[Module], Change], bool] = {}

    def draw(self, earlier: list[Mistake]) -> list[Mistake]:
        """One mistake, as one part for each of its changes."""
        turns = _TURNS_IF_LATER if earlier else _TURNS_IF_FIRST
        while self._moves and turns:
            (move,) = self._rng.choices(self._moves, cum_weights=self._totals)
            if parts := self._take_turn(move, [one.change for one in earlier]):
                return [Mistake(change, move[0].name, move[1]) for change in parts]
            if move in self._fruitful:
                turns -= 1
            elif self._turns[move] >= _TURNS_TO_RETIRE:
                del self._weights[move]
                self._moves = list(self._weights)
                self._totals = list(accumulate(self._weights.values()))
        return []

    def _take_turn(self, move: Move, earlier: list[Change]) -> list[Change]:
        kind, action = move
        module = self._modules.get(kind) or self._modules.setdefault(kind, kind(self._source))
        make = getattr(module, action)
        self._turns[move] += 1
        for _ in range(_TRIES_PER_TURN):
            parts = parts_of(make(self._rng))
            if not parts and searches_everywhere(make):
                self._turns[move] = _TURNS_TO_RETIRE
                break
            if parts and all(
                self._can_stand(one, module) and self._are_apart(one, parts[:at], False)
                for at, one in enumerate(parts)
            ):
                self._fruitful.add(move)
                if not earlier or (
                    len(parts) == 1 and self._are_apart(parts[0], earlier, self._is_fair)
                ):
                    return parts
        return []

    def _can_stand(self, change: Change, module: Module) -> bool:
        """Whether it changes editable text, keeps its repair short, and is fair if it must be."""
        if (known := self._is_sound.get(key := (type(module), change))) is not None:
            return known
        if "\n" in change.text:
            raise RepairforgeError(f"The module {module.name} added a line; none may.")
        removed = self._code[change.start : change.end]
        is_judged = self._is_fair and not module.changes_comments
        self._is_sound[key] = is_sound = (
            removed != change.text
            and removed.count("\n") < module.longest_repair
            and self._source.may_edit(change.start, change.end)
            and (not is_judged or is_fair(module.layout, change))
        )
        return is_sound

    def _are_apart(self, change: Change, others: list[Change], needs_own_line: bool) -> bool:
        """Whether it touches none of the others. Two that each join lines may not share one."""
        code = self._code
        joins = "\n" in code[change.start : change.end]
        for other in others:
            first, second = (change, other) if change < other else (other, change)
            if first.end >= second.start:
                return False
            both_join = joins and "\n" in code[other.start : other.end]
            if (both_join or needs_own_line) and "\n" not in code[first.end : second.start]:
                return False
        return True
