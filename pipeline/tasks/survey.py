"""Finds out how one source builds: its strictest clean flags, its headers and its active lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...compiler import Compiler, CompilerFailedError, Unit
from ...compiler.flags import is_warning_flag, makes_warnings_errors
from ...project.bounds import EntryRefusedError
from ...project.building import Builder
from ...project.codebase import PLAIN_PATH, TOP, Step
from ...project.commands import choose_command
from ...project.headers import active_lines
from ...project.project import SourceFile
from ...project.support import fit_flags
from ...schemas import Language
from ..sources.projects.opening import UnpackedProject
from .layout import Layout

# The build is not optimised, which would make each check several times as slow.
_ABOUT_OPTIMISING = re.compile(r"-O\w*|-[DU]_FORTIFY_SOURCE.*|-g\d?|-w|-f(PIC|pic|PIE|pie)")
_WARNING = re.compile(r": warning: .*?(?:\[-W([\w+-]+)=?\d*\])?$", re.MULTILINE)
# Turning these off changes no other warning, so the file need not be compiled again.
_INDEPENDENT = re.compile(r"unused-.*|sign-compare|missing-field-initializers|implicit-fallthrough")


@dataclass
class Survey:
    """`step` is None if the source does not build, and `refusal` then has the reason and why.

    `active` has, for the source and each header that it reads, the lines that give any output.
    """

    step: Step | None = None
    refusal: tuple[str, str] | None = None
    active: dict[str, list[int]] = field(default_factory=dict)


def survey_source(
    file: SourceFile, project: UnpackedProject, layout: Layout, builder: Builder
) -> Survey:
    """If it builds, `builder` is left with its object."""
    try:
        source = layout.path(file.path)
        if not (PLAIN_PATH.fullmatch(source) and source in layout.files):
            raise EntryRefusedError("make cannot name a file that has such a path", "odd_name")
        refusals = []
        for language, flags in _commands(file, project, builder.compiler):
            try:
                step = clean_step(Step(source, language, layout.flags(flags)), builder)
            except EntryRefusedError as refusal:
                refusals.append(refusal)
            else:
                return with_headers(step, builder)
        withheld = project.snapshot.withheld
        why = next((withheld[name] for name in withheld if name in str(refusals[0])), None)
        raise EntryRefusedError(why) if why else refusals[0]
    except (EntryRefusedError, CompilerFailedError) as error:
        return Survey(refusal=(error.reason, str(error)))


def unoptimised(flags: Sequence[str]) -> tuple[str, ...]:
    return tuple(flag for flag in flags if not _ABOUT_OPTIMISING.fullmatch(flag))


def _commands(
    file: SourceFile, project: UnpackedProject, compiler: Compiler
) -> Iterator[tuple[Language, Sequence[str]]]:
    """The first nearly always builds. To choose among them costs a compile of each."""
    language, flags = file.commands[0]
    yield language, (first := fit_flags(Unit("", language, flags), compiler)[0].flags)
    text = project.read(file.path).decode(errors="surrogateescape")
    chosen = choose_command(file, text, project.folders, compiler).unit
    flags = (*compiler.driver(chosen.language).installation.old_c_flags, *chosen.flags)
    if flags != first:
        yield chosen.language, flags


def clean_step(step: Step, builder: Builder, *, is_strict: bool = True) -> Step:
    """Its own warnings and those of `-Wall -Wextra` are errors, but for any that it has.

    Unless it `is_strict`, only its own errors are. Raises `EntryRefusedError` if it fails.
    """
    kept = unoptimised(step.flags)
    added = ("-Wall", "-Wextra") if is_strict else ()
    errors = ["-Werror"] if is_strict else list(filter(makes_warnings_errors, kept))
    warnings = [_as_warning(flag) for flag in kept if is_warning_flag(flag) and flag != "-Werror"]
    others = [flag for flag in kept if not is_warning_flag(flag)]
    lenient = replace(step, flags=tuple(dict.fromkeys((*others, "-fPIC", *added, *warnings))))
    status, output = builder.compile_anew(lenient)
    if status:
        failure = builder.failure(step, output)
        place = f"{failure.path}:{failure.line}: " if failure.path else ""
        raise EntryRefusedError(f"{place}{failure.message}"[:500], "does_not_compile")
    found = sorted(set(_WARNING.findall(output)))
    quiet = replace(step, flags=(*lenient.flags, *(f"-Wno-{name}" for name in found if name)))
    errors = [flag for flag in errors if flag.removeprefix("-Werror=") not in found]
    strict = replace(step, flags=(*quiet.flags, *errors))
    if all(map(_INDEPENDENT.fullmatch, found)) or builder.compile_anew(strict)[0] == 0:
        return strict
    builder.compile_anew(lenient)
    return replace(step, flags=(*others, "-fPIC", "-w"))


def _as_warning(flag: str) -> str:
    if flag == "-pedantic-errors":
        return "-pedantic"
    name = re.sub("^-Werror[=-]", "", flag)
    return f"-W{name}" if makes_warnings_errors(flag) else flag


def with_headers(step: Step, builder: Builder) -> Survey:
    unit, files = builder.unit(step, {}), builder.codebase.files
    output = builder.compiler.preprocess(unit.with_flags("-dD", "-dI", "-w"))
    if not isinstance(output, str):
        raise EntryRefusedError(output.message[:500], "does_not_compile")
    lines = active_lines(output, f"{TOP}/")
    active = {path: lines[path] for path in sorted(lines) if path in files}
    reads = tuple(active)
    return Survey(
        replace(step, reads=reads), None, active | {step.source: lines.get("<stdin>", [])}
    )
