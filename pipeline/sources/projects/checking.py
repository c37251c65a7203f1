"""Asks the compiler which is the smallest cut of a function that compiles."""

from collections.abc import Sequence
from functools import cached_property

from ....compiler import Compiler, Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....compiler.prelude import find_prelude
from ....project.bounds import EntryRefusedError
from ....syntax.cutting import Cut, Cutter, Function, Keep, MarkedFile


def preprocess_for_cutting(unit: Unit, compiler: Compiler) -> tuple[Cutter, str] | ParsedDiagnostic:
    """The file's cutter and the preprocessor's output, or else the first error."""
    marked = MarkedFile(unit.text)
    output = compiler.preprocess(unit.with_text(marked.text).with_flags("-dD"))
    if not isinstance(output, str):
        return first_error(unit, compiler, fast=False) or output
    return Cutter(marked.expand(output), unit.language), output


def first_error(unit: Unit, compiler: Compiler, *, fast: bool = True) -> ParsedDiagnostic | None:
    """Old C is allowed, as it is when rows are made."""
    compiler.next_program(unit, changed_at=(), in_project=True)
    error = compiler.first_error(unit, fast=fast)
    if error and (old_c := compiler.driver(unit.language).installation.old_c_flags):
        return compiler.first_error(unit._replace(flags=(*old_c, *unit.flags)), fast=fast)
    return error


def does_not_compile(error: ParsedDiagnostic) -> EntryRefusedError:
    return EntryRefusedError(f"line {error.line}: {error.message}"[:500], "does_not_compile")


class CutChecker:
    """`unit` is the whole file."""

    def __init__(self, unit: Unit, cutter: Cutter, compiler: Compiler, max_bytes: int) -> None:
        self._unit, self._cutter, self._compiler = unit, cutter, compiler
        self._max_bytes = max_bytes
        # An error among the file's leading includes, which every cut would repeat.
        self.fatal: EntryRefusedError | None = None

    def smallest_cut(self, group: Sequence[Function]) -> Cut:
        """Raises `EntryRefusedError` if none compiles."""
        if self.fatal:
            raise self.fatal
        errors: dict[str, ParsedDiagnostic | None] = {}
        for keep in Keep:
            cut = self._cutter.cut(group, keep)
            if len(cut.code.encode()) > self._max_bytes:
                message = f"a cut that compiles is over the limit of {self._max_bytes:,} bytes"
                raise EntryRefusedError(message, "too_large")
            if cut.code not in errors:
                errors[cut.code] = first_error(self._unit.with_text(cut.code), self._compiler)
            if errors[cut.code] is None:
                return cut
            if keep > Keep.REACHED and (error := self._files_error):
                if (error.line or 0) <= find_prelude(self._unit.text).lines:
                    self.fatal = does_not_compile(error)
                raise does_not_compile(error)
        said = next(filter(None, errors.values())).message[:300]
        raise EntryRefusedError(said, "cut_does_not_compile")

    @cached_property
    def _files_error(self) -> ParsedDiagnostic | None:
        """Asked for only when cuts fail, because it costs a compile of the whole file."""
        return first_error(self._unit, self._compiler, fast=False)
