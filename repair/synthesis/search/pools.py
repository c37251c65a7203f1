"""Each line's candidates, with costs that change, and the best program not yet ruled out."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count

from ..inputs.candidates import Candidate
from ..lines.sketch import identity

Texts = tuple[str, ...]
# No program compiles in which each of these lines meets its condition.
Conflict = Sequence[tuple[int, Callable[[str], bool]]]
# A set of one line's candidates is a mask, with the cheapest in the lowest bit.
_Masks = Sequence[tuple[int, int]]
_MOST_SPLITS = 2000


class Pools:
    """A program's cost is the sum of its lines' costs."""

    def __init__(self, pools: Sequence[Sequence[Candidate]]) -> None:
        self._costs = [dict(pool) for pool in pools]
        self._tried: set[Texts] = set()
        self._conflicts: list[Conflict] = []
        self._rankings: dict[bool, Iterator[Texts]] = {}

    def best(self, *, heed_conflicts: bool = True) -> Texts | None:
        """The cheapest untried program. None if there is none, or the search for it gives up."""
        if heed_conflicts not in self._rankings:
            self._rankings[heed_conflicts] = self._ranked(self._conflicts if heed_conflicts else ())
        return next(self._rankings[heed_conflicts], None)

    def strike(self, texts: Texts) -> None:
        self._tried.add(texts)

    def rule_out(self, conflict: Conflict) -> None:
        self._conflicts.append(conflict)
        self._rankings.clear()

    def cost(self, line: int, text: str) -> float:
        return self._costs[line][text]

    def mark_down(self, line: int, text: str, penalty: float) -> None:
        self._costs[line][text] += penalty
        self._rankings.clear()

    def offer(self, line: int, text: str, cost: float) -> None:
        """Add a candidate; or, if the pool has it, add the two probabilities."""
        costs, key = self._costs[line], identity(text)
        text = next((known for known in costs if identity(known) == key), text)
        low, high = sorted((cost, costs.get(text, math.inf)))
        costs[text] = low - math.log1p(math.exp(low - high))
        self._rankings.clear()

    def _ranked(self, conflicts: Sequence[Conflict]) -> Iterator[Texts]:
        """Conflict-directed best-first search. It yields a program until that is ruled out.

        A node is a set of candidates for each line, and costs what its best program does. If that
        program is in a conflict, the node splits by the first of the conflict's lines to leave it.
        A tried program is a conflict of all its lines, for which this is Lawler's method.
        """
        pools = [sorted(map(Candidate._make, one.items()), key=_cost) for one in self._costs]
        masked = sorted((_masks(conflict, pools) for conflict in conflicts), key=len)
        order, splits = count(), 0
        heap: list[tuple[float, int, list[int], _Masks, int]] = []
        cost, node = 0.0, [(1 << len(pool)) - 1 for pool in pools]
        while splits < _MOST_SPLITS:
            texts = tuple(_first(pool, left).text for pool, left in zip(pools, node, strict=True))
            chosen = [left & -left for left in node]
            met = next((one for one in masked if all(chosen[at] & mask for at, mask in one)), None)
            splits += met is not None
            while met is None and texts not in self._tried:
                yield texts
            met = list(enumerate(chosen)) if met is None else met
            for place, (line, mask) in enumerate(met):
                if others := node[line] & ~mask:
                    extra = _first(pools[line], others).cost - _first(pools[line], node[line]).cost
                    heapq.heappush(heap, (cost + extra, next(order), node, met, place))
            if not heap:
                return
            cost, _, parent, met, place = heapq.heappop(heap)
            node = _child(parent, met, place)


def _cost(candidate: Candidate) -> float:
    return candidate.cost


def _first(pool: Sequence[Candidate], mask: int) -> Candidate:
    return pool[(mask & -mask).bit_length() - 1]


def _masks(conflict: Conflict, pools: Sequence[Sequence[Candidate]]) -> _Masks:
    """A mask for each line, except lines whose every candidate is in the conflict."""
    masks: dict[int, int] = {}
    for line, holds in conflict:
        mask = sum(holds(text) << rank for rank, (text, _) in enumerate(pools[line]))
        masks[line] = masks.get(line, mask) & mask
    return [(line, mask) for line, mask in masks.items() if mask.bit_count() < len(pools[line])]


def _child(parent: list[int], conflict: _Masks, place: int) -> list[int]:
    node = parent.copy()
    for at, (line, mask) in enumerate(conflict[: place + 1]):
        node[line] &= ~mask if at == place else mask
    return node
