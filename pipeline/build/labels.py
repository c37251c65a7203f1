"""One program's examples: check it, corrupt it, and ask the compiler which line is the cause."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import NamedTuple

from ...compiler import Compiler, CompilerFailedError, Unit, error_class
from ...perturb import Mix, Variant, draw_variants
from ...schemas import Diagnostic, Drop, Edit, Example, Program, content_hash
from ...syntax import Source
from .filters import drop


@dataclass(frozen=True)
class Checked:
    """A program that compiles as `unit`. `fast` is False if only a plain compile says so."""

    program: Program
    unit: Unit
    fast: bool = True


@dataclass(frozen=True)
class Corrupted:
    """A checked program with its variants, and the way that its declarations were found."""

    checked: Checked
    variants: list[Variant]
    outline: str


@dataclass(frozen=True)
class Labelled:
    """A program's rows, and what became of its variants."""

    examples: list[Example]
    variants: Counter[str]
    duplicate_rows: int
    fast: bool


def check_program(program: Program, compiler: Compiler) -> Checked | Drop:
    """Find the strictest flags under which the program compiles."""
    code, language = program.code, program.language
    compiler.next_program()
    choices = (
        compiler.toolchain.unit(code, language, strict_calls=strict) for strict in (True, False)
    )
    try:
        for unit in dict.fromkeys(choices):
            if compiler.first_error(unit) is None:
                return Checked(program, unit)
            if (error := compiler.first_error(unit, fast=False)) is None:
                return Checked(program, unit, fast=False)
    except CompilerFailedError as failure:
        return drop(program, failure.reason, str(failure))
    assert error is not None
    return drop(program, "does_not_compile", f"line {error.line}: {error.message}"[:500])


def corrupt_program(checked: Checked, mix: Mix, count: int, seed: int) -> Corrupted:
    """The draws depend on the seed and the program's text, and on nothing else."""
    source = Source(checked.program.code, checked.program.language)
    rng = Random(content_hash(str(seed), source.code))
    return Corrupted(
        checked, list(islice(draw_variants(source, mix, rng), count)), source.outline.method
    )


def label_variants(
    corrupted: Corrupted, compiler: Compiler, *, full_diagnostics: bool = False
) -> Labelled | Drop:
    """Follow each variant's chain of repairs, and make a row of each state that fails."""
    try:
        return _Labeller(corrupted.checked, compiler, full_diagnostics).label(corrupted.variants)
    except CompilerFailedError as failure:
        return drop(corrupted.checked.program, failure.reason, f"in a variant: {failure}")


def is_same_error(before: Diagnostic, after: Diagnostic | None, line: int, added: int) -> bool:
    """Whether an error only moved when `line` was replaced by itself and `added` more lines."""
    if after is None or after.message != before.message:
        return False
    was_pushed_down = before.line is not None and before.line >= line
    return after.line == before.line or (
        was_pushed_down and after.line == (before.line or 0) + added
    )


class _Repair(NamedTuple):
    line: int
    text: str
    result: Variant


class _Labeller:
    def __init__(self, checked: Checked, compiler: Compiler, full_diagnostics: bool) -> None:
        self._checked, self._compiler, self._full_diagnostics = checked, compiler, full_diagnostics
        self._program = checked.program
        self._errors: dict[str, Diagnostic | None] = {checked.program.code: None}
        self._examples: dict[str, Example] = {}
        self._duplicate_rows = 0
        self._version = compiler.driver(checked.program.language).version
        self._command = compiler.toolchain.command(checked.program.language, checked.unit.flags)

    def label(self, variants: Iterable[Variant]) -> Labelled:
        self._compiler.next_program(self._checked.unit)
        plain_compiles = self._compiler.plain_compiles
        outcomes = Counter(map(self._follow, variants))
        fast = self._compiler.plain_compiles == plain_compiles
        return Labelled(list(self._examples.values()), outcomes, self._duplicate_rows, fast)

    def _follow(self, variant: Variant) -> str:
        """Store the variant's rows, and name its fate."""
        if not variant.mistakes:
            return "no_edit_applies"
        chain = content_hash("variant", self._program.language, self._program.code, variant.code)
        step = 0
        while error := self._error(variant):
            if variant.code in self._examples:
                self._duplicate_rows += 1
                return "kept" if step else "duplicate"
            if error.line is None:
                return "kept_in_part" if step else "error_has_no_line"
            edits = variant.edits()
            repair = next(self._causes(variant, edits, error), None)
            if repair is None:
                return "kept_in_part" if step else "no_single_line_cause"
            self._examples[variant.code] = self._example(variant, edits, error, repair, chain, step)
            variant, step = repair.result, step + 1
        return "kept" if step else "compiles"

    def _causes(
        self, variant: Variant, edits: tuple[Edit, ...], error: Diagnostic
    ) -> Iterator[_Repair]:
        for line in dict.fromkeys(edit.line for edit in edits):
            result = variant.restore(line, edits)
            added = result.code.count("\n") - variant.code.count("\n")
            if not is_same_error(error, self._error(result), line, added):
                lines = result.code.split("\n", line + added)[line - 1 : line + added]
                yield _Repair(line, "\n".join(lines), result)

    def _error(self, variant: Variant) -> Diagnostic | None:
        if variant.code not in self._errors:
            self._errors[variant.code] = self._compiler.first_error(
                self._checked.unit.with_text(variant.code), fast=self._checked.fast
            )
        return self._errors[variant.code]

    def _example(
        self,
        variant: Variant,
        edits: tuple[Edit, ...],
        error: Diagnostic,
        repair: _Repair,
        chain: str,
        step: int,
    ) -> Example:
        program, output = self._program, None
        assert error.line is not None
        if self._full_diagnostics:
            output = self._compiler.full_output(
                self._checked.unit.with_text(variant.code), fast=self._checked.fast
            )
        return Example(
            id=content_hash(program.language, program.code, variant.code),
            program_id=program.id,
            problem=program.problem,
            source=program.source,
            license=program.license,
            language=program.language,
            correct_code=program.code,
            broken_code=variant.code,
            error_line=error.line,
            error_column=error.column,
            error_message=error.message,
            error_class=error_class(error.message),
            target_line=repair.line,
            target_text=repair.text,
            variant_id=chain,
            step=step,
            compiles_after_fix=self._error(repair.result) is None,
            edits=edits,
            compiler=self._version,
            compile_command=self._command,
            compiler_output=output,
            metadata=program.metadata,
        )
