"""Best-first search for small changes that make one program build.

Every candidate is compiled when its turn comes, and proposals are sought only for the most
promising program that is still broken.
"""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import NamedTuple

from ..compiler import CompilerFailedError
from ..compiler.columns import error_offset, line_span
from ..compiler.diagnostics import ParsedDiagnostic
from ..files.edits import Edit
from ..judge.careful import careful_size
from ..judge.careful.size import ChangeSize
from ..schemas import Diagnostic
from .checker import Check, Checker, undefined_name
from .model import Model
from .options import FixOptions
from .results import Origin, Step
from .rules import suggest
from .site import Candidate, Site

# All costs are in nats, the unit of the model's log-probabilities.
_RULE_COST, _LOST_TOKEN_COST, _ADDED_TOKEN_COST = 1.0, 0.3, 0.1
# A repair that costs more than this, and this for each step, is not worth a compile.
_MOST_COST, _MOST_COST_PER_STEP = 6.0, 5.0
_STILL_BROKEN_COST, _UNREAD_PROGRAM_COST, _SEEN_ERROR_COST = 1.0, 2.0, 4.0
_SAME_LINE_COST, _NO_ADVANCE_COST = 1.0, 3.0
# A C++ compile is slow, so a change that moves the error onward is followed up before its rivals.
_ADVANCE_REWARD = {"c": 0.0, "cpp": 2.5}
_PAST_CURES_COST, _CURE_MARGIN = 3.0, 0.25
_STATES_PER_ROUND, _MOST_RULE_CANDIDATES = 2, 60
_MOST_GUARDED_CHARACTERS, _FEWEST_GUARDED = 12_000, 4
_EFFORT_PER_ROUND = {"c": 200, "cpp": 16}
# Spaces that separate no two words: those of `a = b`, not that of `int a`.
_IDLE_SPACE = re.compile(r"""(?<![\w'"])\s+|\s+(?![\w'"])""")


class Move(NamedTuple):
    """A step, with its cost to a rule and to the model: None if that one did not propose it."""

    step: Step
    rule: str = ""
    rule_cost: float | None = None
    model_cost: float | None = None
    is_cure: bool = False


class Attempt(NamedTuple):
    """A program that builds, and how the search came to it."""

    moves: tuple[Move, ...]
    check: Check

    @property
    def code(self) -> str:
        return self.moves[-1].step.code

    @property
    def is_cure(self) -> bool:
        return all(move.is_cure for move in self.moves)


@dataclass(frozen=True)
class _State:
    """`error` is None until the program has been compiled."""

    code: str
    moves: tuple[Move, ...]
    cost: float
    error: ParsedDiagnostic | None = None
    times_deferred: int = 0
    has_tried_cures: bool = False

    @property
    def rounds(self) -> int:
        """One cure, applied at one place after another, counts once."""
        repeats = sum(a.is_cure and b.is_cure and a.rule == b.rule for a, b in pairwise(self.moves))
        return len(self.moves) - repeats


class Search:
    """Searches from the program that `checker` has begun, whose first error is `error`."""

    def __init__(
        self, checker: Checker, error: ParsedDiagnostic, model: Model, options: FixOptions
    ) -> None:
        self._checker, self._model, self._options = checker, model, options
        self._original, self._language = checker.unit.text, checker.unit.language
        self._queue: list[tuple[float, int, _State]] = []
        self._arrivals = count()
        self._tried: set[int] = set()
        self._answered: Counter[tuple[str, int]] = Counter()
        self._most_effort = options.rounds * _EFFORT_PER_ROUND[self._language]
        self._least_cost, self._is_cured = math.inf, False
        self._push(0, _State(self._original, (), 0, error))

    def attempts(self, margin: float) -> Iterator[Attempt]:
        """Programs that build and cost at most `margin` above the cheapest. It can be resumed."""
        while self._queue and self._queue[0][0] <= self._bound(margin):
            if self._checker.effort >= self._most_effort or self._checker.is_out_of_time:
                return
            priority, _, state = heapq.heappop(self._queue)
            if state.error is None:
                yield from self._try(state)
            else:
                self._answer(state, Site(state.code, self._language, state.error), priority)

    def _bound(self, margin: float) -> float:
        """The highest cost still worth trying. Once a cure builds, only other cures compete."""
        is_settled = self._is_cured and math.isfinite(margin)
        return self._least_cost + (_CURE_MARGIN if is_settled else margin)

    def _answer(self, state: _State, site: Site, priority: float) -> None:
        """If there are cures, the other proposals wait until those have failed."""
        rules = suggest(site) if self._options.rules else ()
        suggested = heapq.nsmallest(_MOST_RULE_CANDIDATES, rules, key=lambda one: one.cost)
        # Each candidate costs a reading of the whole line, so a long line gets fewer.
        start, end = line_span(site.code, site.error.line or 1)
        suggested = suggested[: max(_MOST_GUARDED_CHARACTERS // (end - start + 1), _FEWEST_GUARDED)]
        cures = [one for one in suggested if one.is_cure]
        if cures and not state.has_tried_cures:
            self._expand(state, self._rule_moves(site, cures))
            self._push(priority + _PAST_CURES_COST, replace(state, has_tried_cures=True))
        elif self._is_due(state, site.error, priority):
            self._expand(state, chain(self._rule_moves(site, suggested), self._model_moves(site)))

    def _try(self, state: _State) -> Iterator[Attempt]:
        try:
            check = self._checker.check(state.code)
        except CompilerFailedError:
            self._queue.clear()  # The other candidates differ little, and would fail too.
            return
        if check.error:
            self._keep_if_useful(state, check.error)
        else:
            attempt = Attempt(state.moves, check)
            self._least_cost = min(self._least_cost, state.cost)
            self._is_cured |= attempt.is_cure
            yield attempt

    def _push(self, priority: float, state: _State) -> None:
        heapq.heappush(self._queue, (priority, next(self._arrivals), state))

    def _is_due(self, state: _State, error: Diagnostic, priority: float) -> bool:
        """A state waits behind others if a cheaper one has already faced the same error."""
        if self._answered.total() >= 1 + _STATES_PER_ROUND * self._options.rounds:
            return False
        key = (error.message, state.code.count("\n") - (error.line or 0))
        if (waits := self._answered[key] - state.times_deferred) > 0:
            deferred = replace(state, times_deferred=self._answered[key])
            self._push(priority + waits * _SEEN_ERROR_COST, deferred)
            return False
        self._answered[key] += 1
        return True

    def _expand(self, state: _State, proposed: Iterable[Move]) -> None:
        found: dict[int, Move] = {}
        for move in proposed:
            key = hash(_IDLE_SPACE.sub("", move.step.code))
            if key not in self._tried:
                found[key] = _merge(found[key], move) if key in found else move
        self._tried.update(found)
        for move in found.values():
            moves, total = (*state.moves, move), state.cost + max(move.step.cost, 0)
            if total <= _MOST_COST + _MOST_COST_PER_STEP * len(moves):
                self._push(total, _State(move.step.code, moves, total))

    def _rule_moves(self, site: Site, suggested: Iterable[Candidate]) -> Iterator[Move]:
        for one in suggested:
            if step := self._step(site, one, "rule"):
                yield Move(step, one.rule, one.cost, is_cure=one.is_cure)

    def _model_moves(self, site: Site) -> Iterator[Move]:
        for line, text, log_probability in self._model.propose(site):
            proposed = Candidate(Edit(*line_span(site.code, line), text), -log_probability)
            if step := self._step(site, proposed, "model"):
                yield Move(step, model_cost=proposed.cost)

    def _step(self, site: Site, candidate: Candidate, origin: Origin) -> Step | None:
        if self._checker.is_out_of_time or (code := candidate.apply(site.code)) == site.code:
            return None
        if candidate.is_cure:
            return Step(site.error, origin, code, candidate.cost)
        if (change := careful_change(site, candidate)) is None:
            return None
        cost = candidate.cost + change.lost * _LOST_TOKEN_COST + change.added * _ADDED_TOKEN_COST
        return Step(site.error, origin, code, cost + _RULE_COST * (origin == "rule"))

    def _keep_if_useful(self, state: _State, error: ParsedDiagnostic) -> None:
        """Judge a change that left an error by how much further the compiler now gets."""
        if state.rounds >= self._options.rounds:
            return
        earlier = state.moves[-2].step.code if len(state.moves) > 1 else self._original
        setback = _setback(earlier, state.moves[-1], error)
        if setback is not None:
            unread = 1 - error_offset(state.code, error) / len(state.code)
            cost = state.cost + (setback or -_ADVANCE_REWARD[self._language])
            priority = cost + _STILL_BROKEN_COST + unread * _UNREAD_PROGRAM_COST
            self._push(priority, replace(state, cost=cost, error=error))


def _merge(known: Move, new: Move) -> Move:
    """Two ways to the same program. When the model and a rule agree, their chances add up."""
    if known.step.origin in (new.step.origin, "both"):
        return known  # Each proposer gives its cheapest first.
    low, high = sorted((known.step.cost, new.step.cost))
    step = replace(known.step, origin="both", cost=low - math.log1p(math.exp(low - high)))
    return known._replace(step=step, model_cost=new.model_cost)


def _setback(old: str, move: Move, now: ParsedDiagnostic) -> float | None:
    """The extra cost of a change that left the error `now`. None if it achieved nothing."""
    was, new = move.step.error, move.step.code
    if undefined_name(was) and undefined_name(now):
        return 0 if undefined_name(now) != undefined_name(was) else None
    if undefined_name(was) and now.line is None:
        return None
    if undefined_name(now):
        return 0
    advance = error_offset(new, now) - error_offset(old, was) - (len(new) - len(old))
    if advance > (0 if move.is_cure else max(len(old) - len(new), 0)):
        return _SAME_LINE_COST if now.line == was.line and not move.is_cure else 0
    if undefined_name(was):
        return None
    if now.message != was.message:
        return _SAME_LINE_COST if move.is_cure else _NO_ADVANCE_COST
    # Each of several missing braces gives this same error.
    return _SAME_LINE_COST if now.is_at_end_of_input and _gap(new) < _gap(old) else None


def _gap(code: str) -> int:
    return abs(code.count("{") - code.count("}"))


def careful_change(site: Site, candidate: Candidate) -> ChangeSize | None:
    """The size of the candidate's change, or None if the judge would not call it careful."""
    code, edit = site.code, candidate.edit
    start, end = code.rfind("\n", 0, edit.start) + 1, code.find("\n", edit.end)
    end = len(code) if end < 0 else end
    after = code[start : edit.start] + edit.text + code[edit.end : end]
    return careful_size(code[start:end], after, [site.error], code[:start])
