"""Asks the compiler which line causes a broken program's first error, and makes the row."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, Protocol, TypeVar

from ...compiler import Compiler, CompilerFailedError, Unit, error_class
from ...compiler.diagnostics import ParsedDiagnostic
from ...schemas import Diagnostic, Edit, Example, Program, content_hash


@dataclass(frozen=True)
class Checked:
    """A program that compiles as `unit`. `fast` is False if only a plain compile says so."""

    program: Program
    unit: Unit
    fast: bool = True


class BrokenProgram(Protocol):
    @property
    def code(self) -> str: ...


Broken = TypeVar("Broken", bound=BrokenProgram)


class LineRepair(NamedTuple, Generic[Broken]):
    """`result` is the broken program with `text` in place of `line`."""

    line: int
    text: str
    result: Broken


class Labeller(ABC, Generic[Broken]):
    """The rows of one correct program. A subclass says how its broken forms can be repaired."""

    origin: ClassVar[str]
    longest_chain: ClassVar[int | None] = None
    pseudocode: tuple[str, ...] | None = None

    def __init__(
        self, checked: Checked, compiler: Compiler, *, full_diagnostics: bool = False
    ) -> None:
        self.checked, self._compiler, self._full_diagnostics = checked, compiler, full_diagnostics
        self.examples: dict[str, Example] = {}
        self.duplicate_rows = 0
        program = checked.program
        self._errors: dict[str, ParsedDiagnostic | None] = {program.code: None}
        self._version = compiler.driver(program.language).version
        self._command = compiler.toolchain.command(program.language, checked.unit.flags)

    @abstractmethod
    def edits(self, broken: Broken) -> tuple[Edit, ...]:
        """What was done to the correct program, if that is known."""

    @abstractmethod
    def repairs(self, broken: Broken, edits: tuple[Edit, ...]) -> Iterator[LineRepair[Broken]]:
        """Each way to bring one line nearer to the correct program."""

    def is_cause(self, repair: LineRepair[Broken], code: str, error: ParsedDiagnostic) -> bool:
        after = self.first_error(repair.result.code)
        return not is_same_error(error, after, code, repair.line, repair.text)

    def first_error(self, code: str) -> ParsedDiagnostic | None:
        if code not in self._errors:
            unit = self.checked.unit.with_text(code)
            self._errors[code] = self._compiler.first_error(unit, fast=self.checked.fast)
        return self._errors[code]

    def follow(self, broken: Broken) -> str:
        """Store a row for each state on the way to the correct program, and name the fate."""
        rows_before = len(self.examples)
        try:
            obstacle = self._follow(broken)
        except CompilerFailedError as failure:
            obstacle = failure.reason
        if len(self.examples) == rows_before:
            return obstacle
        return "kept" if obstacle in ("compiles", "duplicate") else "kept_in_part"

    def _follow(self, broken: Broken) -> str:
        program, step = self.checked.program, 0
        chain = content_hash("variant", program.language, program.code, broken.code)
        while error := self.first_error(broken.code):
            if broken.code in self.examples:
                self.duplicate_rows += 1
                return "duplicate"
            if step == self.longest_chain:
                return "too_many_errors"
            if error.line is None:
                return "error_has_no_line"
            edits = self.edits(broken)
            repairs = self.repairs(broken, edits)
            causes = (one for one in repairs if self.is_cause(one, broken.code, error))
            if (repair := next(causes, None)) is None:
                return "no_single_line_cause"
            row = self._example(broken.code, edits, error, repair, chain, step)
            self.examples[broken.code] = row
            broken, step = repair.result, step + 1
        return "compiles"

    def _example(
        self,
        code: str,
        edits: tuple[Edit, ...],
        error: Diagnostic,
        repair: LineRepair[Broken],
        chain: str,
        step: int,
    ) -> Example:
        program, output = self.checked.program, None
        assert error.line is not None
        if self._full_diagnostics:
            unit = self.checked.unit.with_text(code)
            output = self._compiler.full_output(unit, fast=self.checked.fast)
        return Example(
            id=content_hash(program.language, program.code, code),
            program_id=program.id,
            problem=program.problem,
            source=program.source,
            license=program.license,
            language=program.language,
            correct_code=program.code,
            broken_code=code,
            error_line=error.line,
            error_column=error.column,
            error_message=error.message,
            error_class=error_class(error.message, program.language),
            target_line=repair.line,
            target_text=repair.text,
            variant_id=chain,
            step=step,
            compiles_after_fix=self.first_error(repair.result.code) is None,
            edits=edits,
            compiler=self._version,
            compile_command=self._command,
            origin=self.origin,
            compiler_output=output,
            pseudocode=self.pseudocode,
            metadata=program.metadata,
        )


def is_same_error(
    before: ParsedDiagnostic, after: Diagnostic | None, code: str, line: int, text: str
) -> bool:
    """Whether the first error of `code` only moved, or was reworded, once `text` replaced `line`.

    Mending a declaration may change a type or a hint in the message of another line's mistake.
    """
    if after is None:
        return False
    was_pushed_down = before.line is not None and before.line >= line
    if after.line not in (before.line, (before.line or 0) + was_pushed_down * text.count("\n")):
        return False
    if after.message == before.message:
        return True
    is_untouched = before.line != line or code.split("\n")[line - 1] in text.split("\n")
    classes = {error_class(one.message, before.language) for one in (before, after)}
    return is_untouched and after.column == before.column and len(classes) == 1
