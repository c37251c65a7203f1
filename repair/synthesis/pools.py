"""Each line's candidates, with costs that change, and the best program not yet ruled out."""

import heapq
import math
from collections.abc import Iterator, Sequence

from .candidates import Candidate
from .sketch import identity

Texts = tuple[str, ...]


class Pools:
    """A program's cost is the sum of its lines' costs."""

    def __init__(self, pools: Sequence[Sequence[Candidate]]) -> None:
        self._costs = [dict(pool) for pool in pools]
        self._ruled_out: set[Texts] = set()
        self._ranking: Iterator[Texts] | None = None

    def take_best(self) -> Texts | None:
        """The cheapest program that has not been taken or ruled out; None if there is none."""
        self._ranking = self._ranking or self._ranked()
        best = next(self._ranking, None)
        if best is not None:
            self._ruled_out.add(best)
        return best

    def cost(self, line: int, text: str) -> float:
        return self._costs[line][text]

    def mark_down(self, line: int, text: str, penalty: float) -> None:
        self._costs[line][text] += penalty
        self._ranking = None

    def offer(self, line: int, text: str, cost: float) -> None:
        """Add a candidate; or, if the pool has it, add the two probabilities."""
        costs, key = self._costs[line], identity(text)
        text = next((known for known in costs if identity(known) == key), text)
        low, high = sorted((cost, costs.get(text, math.inf)))
        costs[text] = low - math.log1p(math.exp(low - high))
        self._ranking = None

    def rule_out(self, opening: Texts) -> None:
        """Take no program whose first lines are these."""
        self._ruled_out.add(opening)
        self._ranking = None

    def _ranked(self) -> Iterator[Texts]:
        """Lawler's method: a program stands for all that share its lines before `fixed`, and have
        its candidate or a dearer one at `fixed`. Taking it splits the rest of those by the first
        line at which they differ, so a ruled-out opening drops its programs unseen.
        """
        pools = [sorted(costs.items(), key=lambda one: one[1]) for costs in self._costs]
        best = tuple(pool[0][0] for pool in pools)
        heap: list[tuple[float, Texts, int]] = [(0.0, best[:1], 0)]
        while heap:
            cost, opening, rank = heapq.heappop(heap)
            for line in range(len(opening) - 1, len(pools)):
                if rank + 1 < len(pool := pools[line]):
                    text, extra = pool[rank + 1][0], pool[rank + 1][1] - pool[rank][1]
                    heapq.heappush(heap, (cost + extra, (*opening[:-1], text), rank + 1))
                if opening in self._ruled_out:
                    break
                opening, rank = (*opening, *best[line + 1 : line + 2]), 0
            else:
                yield opening
