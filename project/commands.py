"""Chooses the command that compiles a project's file, for `corpus` and `fix` alike."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..compiler import Compiler, Unit
from ..compiler.diagnostics import Kind, ParsedDiagnostic
from ..compiler.flags import FILE_OPTIONS, is_warning_flag, makes_warnings_errors
from .project import SourceFile
from .support import fit_flags

# The end of a message: gcc's `[-Werror=shadow]` or `[-Werror]`, clang's `[-Werror,-Wshadow]`, or
# `[-Wpedantic]` under -pedantic-errors.
_WARNING_TAG = re.compile(r"\[-W(?:error(?:=|,-W)?)?([\w+=-]*?)=?\]$")
# A file can be sound and still fail with these, since they lean on the build's own machine.
NEEDS_THE_BUILDS_MACHINE = ("-nostdinc", "-m", *FILE_OPTIONS)
_MOST_DEMOTED_WARNINGS = 6


class Choice(NamedTuple):
    """`notes` say which flags had to be changed."""

    unit: Unit
    notes: list[str]


def choose_command(
    file: SourceFile,
    text: str,
    headers: tuple[str, ...],
    compiler: Compiler,
    *,
    presume_sound: bool = True,
) -> Choice:
    """The first of the file's commands that compiles `text`, or else the one that gets furthest.

    Flags that the compiler does not know are left out, and the dialect is spelled out. If the file
    is presumed sound, a warning that it does not pass under this compiler stops being an error.
    Nothing is compiled where there is nothing to choose.
    """
    choices = [
        Choice(*fit_flags(Unit(text, language, flags, headers), compiler))
        for language, flags in file.commands
    ]
    if len(choices) == 1 and not any(map(_may_be_given_up, choices[0].unit.flags)):
        return choices[0]
    failures = []
    for choice in choices:
        if (error := compiler.first_error(choice.unit, fast=False)) is None:
            return choice
        failures.append((choice, error))
    failures.sort(key=lambda one: (one[1].kind is Kind.HEADER_NOT_FOUND, -(one[1].line or 0)))
    for choice, error in failures:
        if eased := _eased(choice, error, compiler, presume_sound=presume_sound):
            return eased
    return failures[0][0]


def without_promotion(unit: Unit, error: ParsedDiagnostic) -> Unit | None:
    """The unit with the warning behind `error` no longer an error. None if it is no such error."""
    tag = _WARNING_TAG.search(error.message)
    if tag is None or not any(map(makes_warnings_errors, unit.flags)):
        return None
    demotion = f"-Wno-error={tag[1]}"
    if tag[1] and demotion not in unit.flags:
        return unit.with_flags(demotion)
    return unit._replace(flags=tuple(one for one in unit.flags if not _is_strictness(one)))


def _is_strictness(flag: str) -> bool:
    return is_warning_flag(flag) and not flag.startswith("-Wno-")


def _may_be_given_up(flag: str) -> bool:
    return makes_warnings_errors(flag) or flag.startswith(NEEDS_THE_BUILDS_MACHINE)


def _eased(
    choice: Choice, error: ParsedDiagnostic, compiler: Compiler, *, presume_sound: bool
) -> Choice | None:
    """The command with as few flags given up as lets it compile, if any does."""
    # An error in a header may be real, so a file that may be broken keeps the flags that show it.
    is_suspect = error.kind is Kind.HEADER_NOT_FOUND or (presume_sound and not error.is_in_program)
    starts: list[tuple[Unit, list[str]]] = [(choice.unit, [])]
    starts += _without_machine_flags(choice.unit) if is_suspect else ()
    for start, notes in starts:
        unit = start
        left = compiler.first_error(unit, fast=False) if notes else error
        for _ in range(_MOST_DEMOTED_WARNINGS if presume_sound else 0):
            if left is None or (demoted := without_promotion(unit, left)) is None:
                break
            notes.append(f"a warning is not made an error, since the file has it: {_name(left)}")
            unit, left = demoted, compiler.first_error(demoted, fast=False)
        if left is None:
            return Choice(unit, [*choice.notes, *dict.fromkeys(notes)])
    return None


def _name(warning: ParsedDiagnostic) -> str:
    return warning.message.rpartition(" ")[2].strip("[]")


def _without_machine_flags(unit: Unit) -> Iterator[tuple[Unit, list[str]]]:
    """Without each kind of them, and then without all."""
    for prefix in (*NEEDS_THE_BUILDS_MACHINE, NEEDS_THE_BUILDS_MACHINE):
        if dropped := [flag for flag in unit.flags if flag.startswith(prefix)]:
            kept = tuple(flag for flag in unit.flags if flag not in dropped)
            reason = "was left out, because the file compiles only without it"
            yield unit._replace(flags=kept), [f"the flag {flag} {reason}" for flag in dropped]
