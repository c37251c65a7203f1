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
from .variant import Mistake, Variant

Move = tuple[type[Module], Action]
# An action tries again before another is drawn, so that shares stay those of the mix.
_TRIES_PER_MOVE = 12
# In a short function, the earlier mistakes of a variant may leave no room for another.
_CROWDED_OUT_MOVES = 4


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
        # How many sound mistakes each move has made, whether or not they found room.
        self._made: Counter[Move] = Counter()
        self._is_sound: dict[tuple[type[Module], Change], bool] = {}

    def draw(self, earlier: list[Mistake]) -> list[Mistake]:
        """One mistake, as one part for each of its changes."""
        crowded_out = 0
        while self._moves and crowded_out < _CROWDED_OUT_MOVES:
            (move,) = self._rng.choices(self._moves, cum_weights=self._totals)
            if parts := self._try(move, earlier):
                return parts
            if self._made[move]:
                crowded_out += 1 if earlier else _CROWDED_OUT_MOVES / 100
            else:
                self._retire(move)
        return []

    def _retire(self, move: Move) -> None:
        """It has no place in this program, so it is drawn no more."""
        del self._weights[move]
        self._moves, self._totals = list(self._weights), list(accumulate(self._weights.values()))

    def _try(self, move: Move, earlier: list[Mistake]) -> list[Mistake]:
        kind, action = move
        module = self._modules.get(kind) or self._modules.setdefault(kind, kind(self._source))
        make = getattr(module, action)
        for _ in range(_TRIES_PER_MOVE):
            parts = parts_of(make(self._rng))
            if not parts or not all(self._can_stand(one, module) for one in parts):
                continue
            if not all(self._are_apart(one, parts[:at], 0) for at, one in enumerate(parts)):
                continue
            self._made[move] += 1
            others = [one.change for one in earlier]
            if not others or (len(parts) == 1 and self._are_apart(parts[0], others, self._is_fair)):
                return [Mistake(change, module.name, action) for change in parts]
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
