"""Turns a program's rows into examples, or into the reasons why they are left out."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

from jinja2 import Template

from ....compiler import CompilerFailedError, Unit
from ....compiler.diagnostics import ParsedDiagnostic, parse
from ....compiler.prelude import find_prelude
from ....judge.mistakes import Mistake, as_column, keeping, mistakes_of, tried
from ....judge.programs import BrokenProgram
from ....judge.verdicts import Judge
from ....schemas import Diagnostic, RepairforgeError, replace_line
from .build_output import declarations_for, notes_of
from .difficulty import DIFFICULTIES, difficulty_of
from .fairness import is_answerable
from .formats import FORMATS, REWARDED_FORMATS, TARGETS, Row, file_of, lines_needed, prompt_of
from .token_limit import TokenLimit
from .window import fit_prompt

# Each reason to leave a row out, with the end of the sentence that counts them.
LEFT_OUT = {
    "too_long": "do not fit in {max_tokens:,} tokens",
    "silent_mistake": "cannot be answered without mending a mistake that compiles",
    "not_shown": "need something that their prompt does not show",
    "unchecked": "cannot be checked for a mistake that compiles",
    "not_played": "have no attempt with a verdict",
    "never_solved": "the model never solved",
    "always_solved": "the model always solved",
    "other_difficulty": "are of another difficulty",
    "repeated": "repeat another corpus's row, or its program in another split",
}


@dataclass(frozen=True)
class Recipe:
    format: str
    target: str
    template: Template
    limit: TokenLimit | None
    difficulties: Collection[str]
    image: str | None = None
    base_image: str | None = None


class _Asked(NamedTuple):
    """`program` is what the answer makes of the broken one."""

    program: str
    difficulty: str
    mistakes: Sequence[Mistake] = ()


class Examiner:
    """For the rows of one program. `fault` is why it cannot be compiled here, if it cannot."""

    def __init__(self, judge: Judge, row: Row, headers: tuple[str, ...], recipe: Recipe) -> None:
        self._recipe, self.fault = recipe, ""
        self._header = find_prelude(row["correct_code"]).header
        self._errors: dict[str, ParsedDiagnostic | None] = {}
        try:
            self._inspector, self._unit = judge.prepare(BrokenProgram.of_row(row, headers))
        except RepairforgeError as fault:
            self._unit, self.fault = Unit("", row["language"], (), headers), str(fault)
        else:
            correct = self._unit.with_text(row["correct_code"])
            self._inspector.compiler.next_program(correct, in_project=bool(headers))

    def example(self, row: Row) -> dict[str, Any] | str:
        """Its columns, but for those that the corpus has; or a key of `LEFT_OUT`."""
        recipe, broken = self._recipe, self._unit.with_text(row["broken_code"])
        error = self._first_error(row)
        try:
            asked = self._asked(row, error)
        except CompilerFailedError:
            return "unchecked"
        if asked is None:
            return "silent_mistake"
        if asked.difficulty not in recipe.difficulties:
            return "other_difficulty"
        answer = TARGETS[recipe.target]({**row, "correct_code": asked.program})
        if (prompt := next(filter(None, self._prompts(row, error, answer)), None)) is None:
            return "too_long"
        if not is_answerable(prompt, broken, asked.program):
            return "not_shown"
        example = {**FORMATS[recipe.format](prompt, answer), "difficulty": asked.difficulty}
        is_rewarded = recipe.format in REWARDED_FORMATS
        return example | ({"mistakes": as_column(asked.mistakes)} if is_rewarded else {})

    def _asked(self, row: Row, error: ParsedDiagnostic) -> _Asked | None:
        """Only what the compiler reports. None if that cannot be told from what it does not."""
        code, fixed, every = row["broken_code"], row["correct_code"], mistakes_of(row)
        if self._recipe.target == "line":
            wanted = replace_line(code, row["target_line"], row["target_text"])
            on_line = _on_line(code, every, row["target_line"])
            alone = (keeping(code, every, [one]) for one in on_line if len(on_line) > 1)
            is_fair = all(map(self._error_in, alone))
            return _Asked(wanted, difficulty_of(code, wanted, error)) if is_fair else None
        if len(every) <= 1:
            return _Asked(fixed, difficulty_of(code, fixed, error))
        mistakes = tried(code, every, lambda text: not self._error_in(text))
        silent = [one for one in mistakes if one.is_silent]
        wanted = keeping(code, mistakes, silent)
        if len(silent) > 1 and self._error_in(wanted):  # They fail only together.
            return None
        pairs = (two for two in combinations(mistakes, 2) if not all(one.is_silent for one in two))
        if not all(self._error_in(keeping(code, mistakes, two)) for two in pairs):  # They cancel.
            return None
        alone = (keeping(code, mistakes, [one]) for one in mistakes if not one.is_silent)
        levels = [difficulty_of(text, fixed, self._error_in(text) or error) for text in alone]
        return _Asked(wanted, max(levels, key=DIFFICULTIES.index), mistakes)

    def _prompts(self, row: Row, error: ParsedDiagnostic, answer: str) -> Iterator[str | None]:
        """With less and less about the error, for as long as it does not fit."""
        recipe, broken = self._recipe, self._unit.with_text(row["broken_code"])
        notes, declarations = notes_of(error, file_of(row), broken), declarations_for(error, broken)
        for shown in dict.fromkeys(((notes, declarations), (notes, ""), ("", ""))):
            described = {**row, "notes": shown[0], "declarations": shown[1]}
            render = partial(prompt_of, described, recipe.target, recipe.template)
            if recipe.limit is None:
                yield render(None)
            else:
                needed = lines_needed(row, recipe.target, answer)
                yield fit_prompt(row, needed, render, answer, recipe.limit)

    def _first_error(self, row: Row) -> ParsedDiagnostic:
        """With its notes, if the compiler here reports what the row has."""
        stored = Diagnostic(row["error_line"], row["error_column"], row["error_message"])
        try:
            error = self._error_in(row["broken_code"])
        except CompilerFailedError:
            error = None
        return error if error and error.line == stored.line else parse(stored, row["language"])

    def _error_in(self, code: str) -> ParsedDiagnostic | None:
        if self.fault:
            raise CompilerFailedError("no_compiler", self.fault)
        if code not in self._errors:
            unit = self._unit.with_text(code)
            # A server is worth starting only for the program's own list of headers.
            fast = find_prelude(code).header == self._header
            compiler = self._inspector.compiler
            self._errors[code] = compiler.first_error(unit, fast=fast, detailed=True)
        return self._errors[code]


def _on_line(code: str, mistakes: Sequence[Mistake], line: int) -> list[Mistake]:
    return [one for one in mistakes if code.count("\n", 0, one.undo.start) + 1 == line]
