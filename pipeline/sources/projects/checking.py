"""Asks the compiler which is the smallest cut of a function that compiles."""

from collections.abc import Sequence
from functools import cached_property

from ....compiler import Compiler, Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....compiler.prelude import find_prelude
from ....compiler.toolchain import STRICT_CALLS
from ....project.bounds import EntryRefusedError
from ....project.commands import without_promotion
from ....project.support import fit_flags
from ....syntax.cutting import Cut, Cutter, Function, Keep, MarkedFile

# On by default, so that no flag of the project's names them.
_DEFAULT_WARNINGS = {
    "c": ("incompatible-pointer-types", "int-conversion", "discarded-qualifiers", "implicit-int"),
    "cpp": ("narrowing", "conversion-null"),
}
_DEFAULT_IN_BOTH = ("return-type", "overflow", "deprecated-declarations", "int-to-pointer-cast")
# A cut has no callers for its static function, and no users for a header's constants.
_FOR_WHAT_WAS_CUT_AWAY = ("-Wno-unused-function", "-Wno-unused-const-variable")
_MOST_DEMOTED_WARNINGS = 4


def preprocess_for_cutting(unit: Unit, compiler: Compiler) -> tuple[Cutter, str] | ParsedDiagnostic:
    """The file's cutter and the preprocessor's output, or else the first error."""
    marked = MarkedFile(unit.text)
    output = compiler.preprocess(unit.with_text(marked.text).with_flags("-dD", "-w"))
    if not isinstance(output, str):
        return first_error(unit, compiler, fast=False) or output
    return Cutter(marked.expand(output), unit.language), output


def as_strict_as_a_cut_can_be(unit: Unit, compiler: Compiler) -> Unit:
    """The project's own errors by name, and in C an error for a call to an unknown function.

    A bare `-Werror` would refuse most cuts: "used but never defined" has no flag to turn it off.
    """
    flags = list(unit.flags)
    if "-Werror" in flags and "-Wno-error" not in flags[flags.index("-Werror") :]:
        defaults = (*_DEFAULT_WARNINGS[unit.language], *_DEFAULT_IN_BOTH)
        named = [name for name in defaults if f"-Wno-{name}" not in flags]
        demotions = [flag for flag in flags if flag.startswith("-Wno-error=")]
        flags = [_as_error(flag) for flag in flags if flag not in ("-Werror", *demotions)]
        flags += (*(f"-Werror={name}" for name in named), *demotions)
    flags = ["-Werror=pedantic" if flag == "-pedantic-errors" else flag for flag in flags]
    if any(flag.startswith("-Werror") for flag in flags):
        flags += _FOR_WHAT_WAS_CUT_AWAY
    if unit.language == "c" and not any("implicit-function-declaration" in one for one in flags):
        flags.append(STRICT_CALLS)
    return fit_flags(unit._replace(flags=tuple(flags)), compiler)[0]


def _as_error(flag: str) -> str:
    flag = {"-pedantic": "-Wpedantic", "-W": "-Wextra"}.get(flag, flag)
    enables = flag.startswith("-W") and not flag.startswith(("-Wno-", "-Werror"))
    return f"-Werror={flag[2:]}" if enables and not flag.endswith("=0") else flag


def first_error(unit: Unit, compiler: Compiler, *, fast: bool = True) -> ParsedDiagnostic | None:
    """Old C is allowed, as it is when rows are made."""
    compiler.next_program(unit, changed_at=(), in_project=True)
    error = compiler.first_error(unit, fast=fast)
    if error and (old_c := compiler.driver(unit.language).installation.old_c_flags):
        return compiler.first_error(unit._replace(flags=(*old_c, *unit.flags)), fast=fast)
    return error


def eased(
    unit: Unit, compiler: Compiler, *, fast: bool = True, keeps_calls_strict: bool = False
) -> Unit | ParsedDiagnostic:
    """The unit with the warnings that it has left as warnings, or else its first error."""
    for _ in range(_MOST_DEMOTED_WARNINGS):
        if (error := first_error(unit, compiler, fast=fast)) is None:
            return unit
        demoted = without_promotion(unit, error)
        if demoted is None or (keeps_calls_strict and "implicit-function" in error.message):
            break
        unit = demoted
    assert error is not None
    return error


def does_not_compile(error: ParsedDiagnostic) -> EntryRefusedError:
    place = f"line {error.line}: " if error.line else ""
    return EntryRefusedError(f"{place}{error.message}"[:500], "does_not_compile")


class CutChecker:
    """`unit` is the whole file, with the flags of its cuts."""

    def __init__(self, unit: Unit, cutter: Cutter, compiler: Compiler, max_bytes: int) -> None:
        self._unit, self.cutter, self._compiler = unit, cutter, compiler
        self._max_bytes = max_bytes
        # Each prelude that has an error, which every cut that begins with it would repeat.
        self.failed_preludes: dict[str, EntryRefusedError] = {}

    def smallest_cut(self, group: Sequence[Function]) -> tuple[Cut, Unit]:
        """Raises `EntryRefusedError` if none compiles."""
        errors: dict[Unit, ParsedDiagnostic] = {}
        for keep in Keep:
            cut = self.cutter.cut(group, keep)
            prelude = find_prelude(cut.code)
            if refusal := self.failed_preludes.get(prelude.header):
                raise refusal
            if len(cut.code.encode()) > self._max_bytes:
                message = f"a cut that compiles is over the limit of {self._max_bytes:,} bytes"
                raise EntryRefusedError(message, "too_large")
            if (unit := self._unit.with_text(cut.code)) not in errors:
                # An unknown function more likely means that too much was cut away.
                found = eased(unit, self._compiler, keeps_calls_strict=keep != Keep.REACHED_IN_FULL)
                if isinstance(found, Unit):
                    return cut, found
                errors[unit] = found
                if keep <= Keep.REACHED and "implicit-function" in found.message:
                    del errors[unit]
            if keep > Keep.REACHED and isinstance(error := self.whole, ParsedDiagnostic):
                if 0 < (errors[unit].line or 0) <= prelude.lines:
                    self.failed_preludes[prelude.header] = does_not_compile(error)
                raise does_not_compile(error)
        said = next(iter(errors.values())).message[:300]
        raise EntryRefusedError(said, "cut_does_not_compile")

    @cached_property
    def whole(self) -> Unit | ParsedDiagnostic:
        """Asked for only when cuts fail, because it costs a compile of the whole file."""
        return eased(self._unit, self._compiler, fast=False)
