"""Best-first search for the likeliest small change that makes one program build.

A compile is quick and a model call is slow. So every candidate is compiled when its turn comes, and
the model is asked only about the most promising program that is still broken. The search is a
generator, which lets a caller put the questions of many searches to the model together.
"""

import heapq
import itertools
import math
import re
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from ..compiler import CompilerFailedError
from ..compiler.diagnostics import parse
from ..judge.change_size import changed_lines
from ..schemas import Diagnostic, Language
from .checker import Checker, undefined_name
from .edit_guard import careful_change
from .rules import suggest
from .site import Candidate, Site, error_offset, line_span

if TYPE_CHECKING:
    from ..train.predict import Proposal

Origin = Literal["model", "rule", "both"]

# All costs are in nats, the unit of the model's log-probabilities.
_RULE_COST, _LOST_TOKEN_COST, _ADDED_TOKEN_COST = 1.0, 0.3, 0.1
# A repair that costs more than this, and this for each step, is not worth offering.
_MOST_COST, _MOST_COST_PER_STEP = 6.0, 5.0
_STILL_BROKEN_COST, _UNREAD_PROGRAM_COST, _SEEN_ERROR_COST = 1.0, 2.0, 4.0
_SAME_LINE_COST, _NO_ADVANCE_COST = 1.0, 3.0
# A C++ compile is slow too, so there the search follows an advance before it tries the rivals.
_ADVANCE_REWARD = {"c": 0.0, "cpp": 2.5}
_STATES_PER_ROUND, _MOST_BUILDS = 2, 4
_CHECKS_PER_ROUND = {"c": 200, "cpp": 40}
_SIZE_OF_ONE_CHECK = 20_000  # A longer program uses up the checks faster.
_IDLE_SPACE = re.compile(r"""(?<![\w'"])\s+|\s+(?![\w'"])""")


class Step(NamedTuple):
    """One change: the error that it answered, who proposed it, the program after it, and how
    unlikely it is, in nats."""

    error: Diagnostic
    origin: Origin
    code: str
    cost: float


class SearchResult(NamedTuple):
    """The steps of a repair, or the error that remains without one."""

    steps: tuple[Step, ...]
    remaining: Diagnostic | None


@dataclass(frozen=True)
class _State:
    """`error` is None until the program has been compiled."""

    code: str
    steps: tuple[Step, ...]
    cost: float
    error: Diagnostic | None = None
    times_deferred: int = 0


class Search:
    def __init__(self, checker: Checker, language: Language, *, rounds: int, rules: bool) -> None:
        self._checker, self._language, self._rounds, self._rules = checker, language, rounds, rules
        self._queue: list[tuple[float, int, _State]] = []
        self._arrivals = itertools.count()
        self._tried: set[int] = set()
        self._answered: Counter[tuple[str, int]] = Counter()
        self._original = ""

    def run(self, code: str) -> Generator[Site, Sequence["Proposal"], SearchResult]:
        """Yields each place where the model is wanted, and is sent the model's proposals."""
        try:
            first = self._checker.check(code, self._language).error
        except CompilerFailedError as failure:
            return SearchResult(
                (), Diagnostic(None, None, f"the compiler gave no verdict: {failure}")
            )
        if first is None:
            return SearchResult((), None)
        self._original = code
        self._push(0, _State(code, (), 0, first))
        checks, builds = self._rounds * _CHECKS_PER_ROUND[self._language], _MOST_BUILDS
        best = _State(code, (), math.inf)
        while self._queue and self._queue[0][0] < best.cost and checks > 0 and builds > 0:
            priority, _, state = heapq.heappop(self._queue)
            if state.error is None:
                checks -= 1 + len(state.code) // _SIZE_OF_ONE_CHECK
                try:
                    error, doubts = self._checker.check(state.code, self._language)
                except CompilerFailedError:
                    break  # Its neighbours would stall the compiler too.
                if error:
                    self._keep_if_useful(state, error)
                else:
                    builds -= 1
                    best = self._better(best, state, doubts)
            elif self._is_due(state, state.error, priority):
                site = Site(state.code, self._language, state.error)
                self._expand(state, site, (yield site))
        return SearchResult(best.steps, None if best.steps else first)

    def _better(self, best: _State, built: _State, doubts: dict[int, float]) -> _State:
        """Warnings about the changed lines count against a program that builds."""
        changed = changed_lines(self._original, built.code)
        cost = built.cost + max((doubts.get(line, 0) for line in changed), default=0)
        is_better = cost < best.cost and _is_affordable(cost, built.steps)
        return replace(built, cost=cost) if is_better else best

    def _push(self, priority: float, state: _State) -> None:
        heapq.heappush(self._queue, (priority, next(self._arrivals), state))

    def _is_due(self, state: _State, error: Diagnostic, priority: float) -> bool:
        """A state waits behind others if a cheaper one has already faced the same error."""
        if self._answered.total() >= 1 + _STATES_PER_ROUND * self._rounds:
            return False
        key = (error.message, state.code.count("\n") - (error.line or 0))
        if (waits := self._answered[key] - state.times_deferred) > 0:
            deferred = replace(state, times_deferred=self._answered[key])
            self._push(priority + waits * _SEEN_ERROR_COST, deferred)
            return False
        self._answered[key] += 1
        return True

    def _expand(self, state: _State, site: Site, proposals: Sequence["Proposal"]) -> None:
        found: dict[int, tuple[float, Origin, str]] = {}
        for origin, candidate in self._candidates(site, proposals):
            code = candidate.apply(state.code)
            if code == state.code or (key := hash(_IDLE_SPACE.sub("", code))) in self._tried:
                continue
            if (change := careful_change(site, candidate)) is None:
                continue
            size = change.lost * _LOST_TOKEN_COST + change.added * _ADDED_TOKEN_COST
            found[key] = _merge(found.get(key), (candidate.cost + size, origin, code))
        self._tried.update(found)
        for cost, origin, code in found.values():
            steps, total = (
                (*state.steps, Step(site.error, origin, code, cost)),
                state.cost + max(cost, 0),
            )
            if _is_affordable(total, steps):
                self._push(total, _State(code, steps, total))

    def _candidates(
        self, site: Site, proposals: Sequence["Proposal"]
    ) -> Iterator[tuple[Origin, Candidate]]:
        for candidate in suggest(site) if self._rules else ():
            yield "rule", candidate._replace(cost=candidate.cost + _RULE_COST)
        for line, text, log_probability in proposals:
            yield "model", Candidate(*line_span(site.code, line), text, -log_probability)

    def _keep_if_useful(self, state: _State, error: Diagnostic) -> None:
        """Judge a change that left an error by how much further the compiler now gets."""
        if len(state.steps) == self._rounds:
            return
        earlier = state.steps[-2].code if len(state.steps) > 1 else self._original
        setback = _setback(earlier, state.steps[-1].error, state.code, error, self._language)
        if setback is not None:
            unread = 1 - error_offset(state.code, error) / len(state.code)
            cost = state.cost + (setback or -_ADVANCE_REWARD[self._language])
            priority = cost + _STILL_BROKEN_COST + unread * _UNREAD_PROGRAM_COST
            self._push(priority, replace(state, cost=cost, error=error))


def _is_affordable(cost: float, steps: tuple[Step, ...]) -> bool:
    return cost <= _MOST_COST + _MOST_COST_PER_STEP * len(steps)


def _merge(
    known: tuple[float, Origin, str] | None, new: tuple[float, Origin, str]
) -> tuple[float, Origin, str]:
    """Two ways to the same program. When the model and a rule agree, their chances add up."""
    if known is None:
        return new
    if known[1] == new[1] or known[1] == "both":
        return min(known[0], new[0]), known[1], known[2]
    low, high = sorted((known[0], new[0]))
    return low - math.log1p(math.exp(low - high)), "both", known[2]


def _setback(
    old: str, was: Diagnostic, new: str, now: Diagnostic, language: Language
) -> float | None:
    """What the new error says against the change. None if the change achieved nothing."""
    if undefined_name(was):
        return 0 if undefined_name(now) and undefined_name(now) != undefined_name(was) else None
    if undefined_name(now):
        return 0
    advance = error_offset(new, now) - error_offset(old, was) - max(len(new) - len(old), 0)
    if advance > 0:
        return _SAME_LINE_COST if now.line == was.line else 0
    if now.message != was.message:
        return _NO_ADVANCE_COST
    # Each of several missing braces gives this same error.
    is_at_end = parse(now, language).is_at_end_of_input
    return _SAME_LINE_COST if is_at_end and _gap(new) < _gap(old) else None


def _gap(code: str) -> int:
    return abs(code.count("{") - code.count("}"))
