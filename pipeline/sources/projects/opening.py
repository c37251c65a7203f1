"""One file of a project, ready to be cut: its text, its command, and what the preprocessor says."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ....compiler import Compiler, Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....compiler.flags import FILE_OPTIONS, makes_warnings_errors
from ....compiler.prelude import find_prelude
from ....project import header_text
from ....project.bounds import MOST_FILE_BYTES, Bounds, EntryRefusedError
from ....project.commands import Choice, choose_command
from ....project.headers import inclusions
from ....project.provenance import spdx_line
from ....project.snapshot import Snapshot
from ....project.support import fit_flags
from ....project.usage import WORD
from ....schemas import Drop, Language
from ....syntax import blank_comments
from ....syntax.cutting import Cut, Cutter, Function
from ..options import ReadOptions
from ..records import program_text
from .checking import (
    CutChecker,
    as_strict_as_a_cut_can_be,
    does_not_compile,
    eased,
    preprocess_for_cutting,
)

# Where a program starts that is all of its file.
WHOLE_FILE = -1


@dataclass(frozen=True)
class UnpackedProject:
    """A snapshot whose texts are on this machine's disk, in `folders`."""

    snapshot: Snapshot
    folders: tuple[str, ...]

    @cached_property
    def bounds(self) -> Bounds:
        first, *others = map(Path, self.folders)
        return Bounds(first, others)

    def read(self, stored: str | Path) -> bytes:
        return (Path(self.folders[0]).parent / stored).read_bytes()


class Includer(NamedTuple):
    """The source that a header is compiled as part of.

    `definitions` come before its `#include` lines. If `is_forced`, a flag includes the header.
    """

    path: str
    language: Language
    flags: list[str]
    definitions: list[str]
    is_forced: bool


class Target(NamedTuple):
    """A file to cut: `number` is its place among the snapshot's sources, and then its headers."""

    number: int
    includer: Includer | None = None


class Reading(NamedTuple):
    """The file with `opening` put before its text, and what the preprocessor wrote for that."""

    command: Choice
    opening: str
    unit: Unit
    cutter: Cutter
    output: str


class OpenFile:
    """Raises `EntryRefusedError` wherever the file turns out to be of no use.

    A source that has been cut is its own `includer`, whose command is tried first.
    It is compiled with `headers`, or else with all of the snapshot.
    """

    def __init__(
        self,
        project: UnpackedProject,
        target: Target,
        options: ReadOptions,
        compiler: Compiler,
        headers: tuple[str, ...] = (),
    ) -> None:
        self._headers = headers or project.folders
        self.project, self._options, self._compiler = project, options, compiler
        snapshot, self._includer = project.snapshot, target.includer
        self.file = snapshot.files[target.number]
        self.is_header = target.number >= len(snapshot.sources)
        text = self._decoded(self.file.path)
        self.license, self.added_lines = spdx_line(text), header_text.added_lines(text)
        text = header_text.as_source(text) if self.is_header else text
        self.text = blank_comments(text) if options.anonymize else text
        self._readings: list[Reading] = []
        self._checkers: list[CutChecker] = []
        self._more_readings = self._read_in_each_way()
        self._refusal: EntryRefusedError | None = None

    def _commands(self) -> Iterator[Choice]:
        """To choose a source's command may cost a compile, so a plain one is tried as it is."""
        file, includer = self.file, self._includer
        language, flags = file.commands[0]
        if includer:
            beside = f"-iquote{posixpath.dirname(file.path)}"
            own = includer.flags if beside in includer.flags else (beside, *includer.flags)
            kept = (one for one in own if not (includer.is_forced and one.startswith(FILE_OPTIONS)))
            language, flags = includer.language, tuple(kept)
        first = Choice(*fit_flags(Unit(self.text, language, flags, self._headers), self._compiler))
        is_plain = len(file.commands) == 1 and not any(map(makes_warnings_errors, flags))
        if is_tried := bool(self.is_header or includer or is_plain):
            yield first._replace(notes=[]) if self.is_header else first
        if not self.is_header:
            chosen = choose_command(file, self.text, self._headers, self._compiler)
            if not is_tried or chosen.unit != first.unit:
                yield chosen

    @property
    def first_reading(self) -> Reading:
        if found := self._reading(0):
            return found
        assert self._refusal is not None
        raise self._refusal

    def _reading(self, number: int) -> Reading | None:
        """A file has more than one if another command, or another opening, may help it."""
        if number == len(self._readings) and (found := next(self._more_readings, None)):
            self._readings.append(found)
        return self._readings[number] if number < len(self._readings) else None

    def smallest_cut(self, start: int, max_lines: int) -> tuple[Cut, Unit]:
        """Of the functions that begin at `start` in the file's text."""
        cutter, refusals = self.first_reading.cutter, list[EntryRefusedError]()
        if start == WHOLE_FILE:
            cut = cutter.whole()
            found = eased(self.first_reading.unit.with_text(cut.code), self._compiler)
            if isinstance(found, Unit):
                return cut, found
            raise does_not_compile(found)
        while reading := self._reading(len(refusals)):
            if len(self._checkers) == len(refusals):
                limit = self._options.max_bytes
                self._checkers.append(
                    CutChecker(reading.unit, reading.cutter, self._compiler, limit)
                )
            try:
                return self._checkers[len(refusals)].smallest_cut(
                    _group_at(start, reading, max_lines)
                )
            except EntryRefusedError as refusal:
                if refusal.reason != "does_not_compile":
                    raise
                refusals.append(refusal)
        raise refusals[0]

    def is_known_to_fail(self, cut: str) -> bool:
        """For a cut that was made while planning."""
        header = find_prelude(cut).header
        return any(header in checker.failed_preludes for checker in self._checkers[:1])

    def _read_in_each_way(self) -> Iterator[Reading]:
        for command in self._commands():
            unit = as_strict_as_a_cut_can_be(command.unit, self._compiler)
            for opening in self._openings(unit.flags):
                opened = unit.with_text(opening + self.text)
                read = preprocess_for_cutting(opened, self._compiler)
                if isinstance(read, ParsedDiagnostic):
                    self._refusal = self._refusal or self._explained(read)
                else:
                    yield Reading(command, opening, opened, *read)

    def _openings(self, flags: tuple[str, ...]) -> Iterator[str]:
        if not (self.is_header and (includer := self._includer)):
            yield ""
            return
        words = set(WORD.findall(self.text))
        named = [one for one in includer.definitions if words & set(WORD.findall(one)[1:2])]
        yield "".join(f"{line}\n" for line in named)
        text = self._decoded(includer.path)
        source = Unit(text, includer.language, tuple(includer.flags), self._headers)
        output = self._compiler.preprocess(source.with_flags("-w"))
        system = self._compiler.driver(source.language).installation.header_folders
        with suppress(KeyError):
            inclusion = inclusions(output if isinstance(output, str) else "")[str(self.file.path)]
            definitions = "".join(f"{line}\n" for line in includer.definitions)
            for lines in header_text.openings(inclusion, flags, system):
                yield definitions + header_text.without_itself(lines, self.text)

    def _explained(self, error: ParsedDiagnostic) -> EntryRefusedError:
        withheld = self.project.snapshot.withheld
        why = next((withheld[name] for name in withheld if name in error.message), None)
        return EntryRefusedError(why) if why else does_not_compile(error)

    def _decoded(self, path: str | Path) -> str:
        options = replace(self._options, max_bytes=4 * MOST_FILE_BYTES)
        text = program_text(self.project.read(path), self.file.name, self.file.name, options)
        if isinstance(text, Drop):
            raise EntryRefusedError(text.message, text.reason)
        return text


def _group_at(start: int, reading: Reading, max_lines: int) -> list[Function]:
    cutter = reading.cutter
    for group in cutter.groups(max_lines):
        if start + len(reading.opening) < cutter.span_of(group).stop:
            return group
    raise EntryRefusedError("its function is inactive with these headers", "does_not_compile")
