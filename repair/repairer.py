"""Repairs one program: gathers what builds, weighs it, and offers the best or nothing."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..compiler import CompilerFailedError
from ..compiler.diagnostics import Kind, ParsedDiagnostic
from ..compiler.unit import Unit
from ..files.program_text import refusal, restore_layout
from ..judge.execution import ProgramTest
from ..schemas import Diagnostic, normalize_text
from .checker import Checker
from .confidence import meaning_of, rank, score
from .dialects import dialect_advice
from .evidence import evidence_for
from .model import Model
from .options import FixOptions
from .results import Guess, Repair
from .search import Attempt, Search
from .site import Site

# Rivals show how sure the best repair is. These bound how much dearer they are, and how many.
_MARGIN = {"c": 4.0, "cpp": 2.5}
_MOST_ATTEMPTS = {"c": 6, "cpp": 3}
_LINK_ADVICE = "If the file is one part of a larger program, pass --no-link."


class Task(NamedTuple):
    """The unit's text is the program as it was saved."""

    unit: Unit
    link: bool = True
    tests: Sequence[ProgramTest] = ()


class Repairer:
    """Use one per thread, and close it."""

    def __init__(self, options: FixOptions, model: Model) -> None:
        self._options, self._model = options, model
        self.checker = Checker(options.toolchain)

    def close(self) -> None:
        self.checker.compiler.close()

    def repair(self, task: Task) -> Repair:
        saved = task.unit.text
        if cause := refusal(saved, any_bytes=True):
            return Repair(None, (), Diagnostic(None, None, cause))
        try:
            error = self.begin(task)
        except CompilerFailedError as failure:
            no_verdict = Diagnostic(None, None, f"the compiler gave no verdict: {failure}")
            return Repair(None, (), no_verdict).having(is_out_of_time=self.checker.is_out_of_time)
        if error is None:
            return Repair(saved)
        attempts = self.first_attempts(self.search(error))
        ranked = self._ranked(attempts)
        is_cured = bool(ranked) and all(move.is_cure for move in ranked[0][0].moves)
        if not is_cured and (advice := self._dialect_advice(error)):
            return Repair(None, (), error).having(advice=advice)
        guesses = tuple(
            Guess(restore_layout(saved, one.code), tuple(move.step for move in one.moves), chance)
            for one, chance in ranked
        )
        if guesses and guesses[0].confidence >= self._options.min_confidence:
            return Repair(guesses[0].repaired, guesses[0].steps).having(guesses=guesses)
        advice = _LINK_ADVICE if error.kind is Kind.UNDEFINED_REFERENCE else None
        declined = Repair(None, (), error).having(guesses=guesses, advice=advice)
        return declined.having(is_out_of_time=self.checker.is_out_of_time)

    def begin(self, task: Task) -> ParsedDiagnostic | None:
        """Start the program's clock, and give its first error."""
        text = normalize_text(task.unit.text).removesuffix("\n") + "\n"
        unit = task.unit.with_text(text)
        self.checker.begin(unit, link=task.link, seconds=self._options.max_seconds)
        error = self.checker.check(text).error
        if error and error.line:
            self.checker.expect_changes(error.line)
        return error

    def search(self, error: ParsedDiagnostic) -> Search:
        return Search(self.checker, error, self._model, self._options)

    def first_attempts(self, search: Search) -> list[Attempt]:
        language = self.checker.unit.language
        return list(islice(search.attempts(_MARGIN[language]), _MOST_ATTEMPTS[language]))

    def _ranked(self, attempts: Sequence[Attempt]) -> list[tuple[Attempt, float]]:
        scores = [score(evidence_for(self.checker.unit.text, one)) for one in attempts]
        chances = rank(scores, list(map(meaning_of, attempts)))
        return [(attempts[index], chance) for index, chance in chances]

    def _dialect_advice(self, error: ParsedDiagnostic) -> str | None:
        unit = self.checker.unit
        if self.checker.is_out_of_time:
            return None
        return dialect_advice(self.checker.compiler, unit, Site(unit.text, unit.language, error))
