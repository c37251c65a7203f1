"""Repairs one program: gathers what builds, weighs it, and offers the best or nothing."""

import math
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from ..compiler import CompilerFailedError
from ..compiler.diagnostics import Kind, ParsedDiagnostic
from ..compiler.unit import Unit
from ..files.program_text import refusal, restore_layout
from ..judge.execution import ProgramTest
from ..schemas import Diagnostic, normalize_text
from .checker import Checker
from .confidence import chance_of_answer, meaning_of, meanings_of, ranking
from .dialects import dialect_advice
from .doubts import Doubts
from .evidence import evidence_for, harm_in
from .language_model import LanguageModel
from .linking import RestOfProgram
from .model import Model
from .options import MIN_CONFIDENCE, FixOptions
from .results import Guess, Repair
from .search import Attempt, Search
from .site import Site

# The best repair's confidence depends on its rivals. These limit their extra cost, and their count.
_MARGIN = {"c": 4.0, "cpp": 2.5}
_MOST_ATTEMPTS = {"c": 6, "cpp": 3}
_MOST_FURTHER_ATTEMPTS_TO_TEST = 8
_LINK_ADVICE = "If it is one part of a larger program, pass --no-link."


class Task(NamedTuple):
    """The unit's text is the program as it was saved. Only a file has `rest` and `doubts`."""

    unit: Unit
    link: bool = True
    tests: Sequence[ProgramTest] = ()
    rest: RestOfProgram | None = None
    doubts: Doubts | None = None


class _Weighed(NamedTuple):
    attempt: Attempt
    confidence: float
    passes: bool | None = None


class Repairer:
    """Use one per thread, and close it."""

    def __init__(
        self, options: FixOptions, model: Model, language_model: LanguageModel | None = None
    ) -> None:
        self._options, self._model, self._language_model = options, model, language_model
        self.checker = Checker(options.toolchain)

    def close(self) -> None:
        self.checker.compiler.close()

    def repair(self, task: Task) -> Repair:
        saved = task.unit.text
        if cause := refusal(saved, any_bytes=True):
            return Repair(remaining=Diagnostic(None, None, cause))
        try:
            error = self.begin(task)
        except CompilerFailedError as failure:
            no_verdict = Diagnostic(None, None, f"the compiler gave no verdict: {failure}")
            return Repair(remaining=no_verdict, is_out_of_time=self.checker.is_out_of_time)
        if error is None:
            return Repair(repaired=saved)
        if doubt := self._doubt(task, self.checker.unit.text, error):
            return Repair(remaining=error, advice=doubt)
        search = self.search(error)
        attempts = self.first_attempts(search)
        if advice := self.dialect_advice(error, attempts, task.doubts):
            cures = self._ranked([one for one in attempts if one.is_cure])
            return Repair(remaining=error, advice=advice, guesses=_guesses(saved, cures))
        ranked = self._tested(search, attempts, task) if _is_run(task) else self._ranked(attempts)
        if not self._has_offer(ranked) or ranked[0].passes is False:
            ranked, advice = self._with_language_model(ranked, error, task)
        guesses = _guesses(saved, ranked)
        if self._has_offer(ranked):
            best = guesses[0]
            for earlier, step in pairwise(best.steps):
                if doubt := self._doubt(task, earlier.code, step.error):
                    return Repair(remaining=error, guesses=guesses, advice=doubt)
            return Repair(repaired=best.repaired, steps=best.steps, guesses=guesses, advice=advice)
        if task.link and not task.rest and error.kind is Kind.UNDEFINED_REFERENCE:
            advice = advice or _LINK_ADVICE
        is_late = self.checker.is_out_of_time
        return Repair(remaining=error, guesses=guesses, advice=advice, is_out_of_time=is_late)

    def begin(self, task: Task) -> ParsedDiagnostic | None:
        """Start the program's clock, and give its first error."""
        text = normalize_text(task.unit.text).removesuffix("\n") + "\n"
        unit = task.unit.with_text(text)
        self.checker.begin(unit, link=task.link, seconds=self._options.max_seconds, rest=task.rest)
        error = self.checker.check(text).error
        if error and error.line:
            self.checker.expect_changes(error.line)
        return error

    def search(self, error: ParsedDiagnostic) -> Search:
        return Search(self.checker, error, self._model, self._options)

    def first_attempts(self, search: Search) -> list[Attempt]:
        language = self.checker.unit.language
        return list(islice(search.attempts(_MARGIN[language]), _MOST_ATTEMPTS[language]))

    def dialect_advice(
        self, error: ParsedDiagnostic, attempts: Sequence[Attempt], doubts: Doubts | None = None
    ) -> str | None:
        if self.checker.is_out_of_time:
            return None
        unit, has_cure = self.checker.unit, any(one.is_cure for one in attempts)
        site = Site(unit.text, unit.language, error)
        compiler, is_listed = self.checker.compiler, bool(doubts and doubts.is_listed)
        return dialect_advice(compiler, unit, site, has_cure=has_cure, is_listed=is_listed)

    def _doubt(self, task: Task, code: str, error: Diagnostic) -> str | None:
        if task.doubts is None:
            return None
        unit = self.checker.unit
        return task.doubts.about(Site(code, unit.language, error), unit, self.checker.compiler)

    def _has_offer(self, ranked: Sequence[_Weighed]) -> bool:
        given = self._options.min_confidence
        least = MIN_CONFIDENCE if given is None else given
        return any(best.passes or best.confidence >= least for best in ranked[:1])

    def _ranked(self, attempts: Sequence[Attempt]) -> list[_Weighed]:
        evidence = evidence_for(self.checker.unit, attempts, has_model=self._options.beam > 0)
        chances = ranking(evidence, meanings_of(self.checker.unit, attempts))
        return [_Weighed(attempts[index], chance) for index, chance in chances]

    def _tested(self, search: Search, attempts: list[Attempt], task: Task) -> list[_Weighed]:
        """The first to pass comes first. If the likely ones all fail, the search goes on."""
        ranked = self._ranked(attempts)
        for index, one in enumerate(ranked):
            ranked[index] = one._replace(passes=self.checker.passes(one.attempt.check, task.tests))
            if ranked[index].passes:
                return [ranked.pop(index), *ranked]
        seen = set(map(meaning_of, attempts))
        for attempt in islice(search.attempts(math.inf), _MOST_FURTHER_ATTEMPTS_TO_TEST):
            if (meaning := meaning_of(attempt)) not in seen:
                seen.add(meaning)
                if self.checker.passes(attempt.check, task.tests):
                    everything = self._ranked([*attempts, attempt])
                    passing = next(one for one in everything if one.attempt is attempt)
                    return [passing._replace(passes=True), *ranked]
        return ranked

    def _with_language_model(
        self, ranked: list[_Weighed], error: ParsedDiagnostic, task: Task
    ) -> tuple[list[_Weighed], str | None]:
        """The ranking with its answer; and what to tell the user, if it gave none."""
        if self._language_model is None or self.checker.is_out_of_time:
            return ranked, None
        attempt = self._language_model.attempt(self.checker, error)
        if not isinstance(attempt, Attempt):
            return ranked, attempt
        alike = [one for one in ranked if meaning_of(one.attempt) == meaning_of(attempt)]
        chance = chance_of_answer(harm_in(self.checker.unit.text, attempt))
        passes = self.checker.passes(attempt.check, task.tests) if _is_run(task) else None
        answer = _Weighed(attempt, max([chance, *(one.confidence for one in alike)]), passes)
        ranked = [answer, *(one for one in ranked if one not in alike)]
        return sorted(ranked, key=lambda one: (not one.passes, -one.confidence)), None


def _guesses(saved: str, ranked: Sequence[_Weighed]) -> tuple[Guess, ...]:
    return tuple(
        Guess(
            restore_layout(saved, one.code), tuple(move.step for move in one.moves), chance, passes
        )
        for one, chance, passes in ranked
    )


def _is_run(task: Task) -> bool:
    return task.link and bool(task.tests)
