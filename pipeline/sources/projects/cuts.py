"""One file of a project as programs."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError, Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....project.bounds import MOST_FILE_BYTES, Bounds, EntryRefusedError
from ....project.headers import needed_headers, refuse_forbidden_header
from ....project.project import SourceFile
from ....project.support import with_known_flags
from ....schemas import Drop, Program
from ....syntax import blank_comments
from ....syntax.cutting import Cut, Function, Keep
from ..options import ReadOptions
from ..records import Record, program_text, to_program
from .checking import CutChecker, does_not_compile, first_error, preprocess_for_cutting

NO_FUNCTIONS = "no_functions"
_SPDX = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+:()][\w.+:() \t-]{0,200})")


@dataclass(frozen=True, kw_only=True)
class CutRequest:
    """`problem` and `split` are for each of the file's programs.

    With a `key`, the cuts are left unchecked, and each program's `cut_from` has that key.
    """

    file: SourceFile
    source: str
    bounds: Bounds
    headers: tuple[str, ...]
    options: ReadOptions
    max_lines: int
    problem: str
    split: str | None = None
    key: str | None = None


class Share(NamedTuple):
    """A record, and how much of its file it stands for."""

    record: Program | Drop
    functions: int
    lines: int


@dataclass
class CutFile:
    """`headers` are the stored paths of those that its programs need.

    `text` is what was cut, and `notes` say which of its flags had to be changed.
    """

    shares: list[Share]
    lines: int = 0
    headers: set[str] = field(default_factory=set)
    text: str = ""
    notes: list[str] = field(default_factory=list)


def cut_file(request: CutRequest, compiler: Compiler) -> CutFile:
    """At least one record, and at most the options' `limit`. The programs have no `headers`."""
    file, lines = request.file, 0
    try:
        content = request.bounds.read(file.path, "source", MOST_FILE_BYTES)
        lines = len(content.splitlines())
        cutting = _Cutting(request, content, compiler)
        shares = list(islice(cutting.shares(), request.options.limit))
        return CutFile(shares, lines, cutting.headers, cutting.text, cutting.notes)
    except (EntryRefusedError, CompilerFailedError) as error:
        return CutFile([Share(_dropped(file.name, error, request), 0, lines)], lines)


def _dropped(
    name: str, error: EntryRefusedError | CompilerFailedError, request: CutRequest
) -> Program | Drop:
    message = request.bounds.without_absolute_paths(str(error)).removeprefix(f"{name}: ")
    dropped = Drop(name, error.reason, f"{name}: {message}")
    return to_program(dropped, request.source, request.options)


class _Cutting:
    def __init__(self, request: CutRequest, content: bytes, compiler: Compiler) -> None:
        self._request, self._compiler = request, compiler
        file, bounds = request.file, request.bounds
        text = self._decoded(content)
        self._license = found[1].strip(" \t-") if (found := _SPDX.search(text)) else None
        text = bounds.with_relative_paths(
            text, posixpath.dirname(bounds.stored_path(file.path) or "")
        )
        self.text = blank_comments(text) if request.options.anonymize else text
        unit, self.notes = self._working_unit()
        self._unit = unit
        if isinstance(read := preprocess_for_cutting(unit, compiler), ParsedDiagnostic):
            refuse_forbidden_header(read, content, unit.flags, bounds)
            raise does_not_compile(read)
        self._cutter, output = read
        system = compiler.driver(unit.language).installation.header_folders
        self.headers = needed_headers(output, content, unit.flags, bounds, system)
        self._checker = CutChecker(unit, self._cutter, compiler, request.options.max_bytes)

    def shares(self) -> Iterator[Share]:
        cutter, file = self._cutter, self._request.file
        if file.is_whole:
            lines = len(self.text.splitlines())
            yield Share(self._record(file.name, cutter.whole()), len(cutter.functions), lines)
            return
        if not cutter.functions:
            raise EntryRefusedError("it defines no function with these flags", NO_FUNCTIONS)
        names: set[str] = set()
        for number, group in enumerate(cutter.groups(self._request.max_lines)):
            name = f"{file.name}:{group[0].line}:{group[0].name}"
            while name in names:  # Overloads on one line.
                name += "'"
            names.add(name)
            record = self._program(name, number, group)
            yield Share(record, len(group), sum(one.lines for one in group))

    def _decoded(self, content: bytes) -> str:
        name, options = self._request.file.name, self._request.options
        text = program_text(content, name, name, replace(options, max_bytes=4 * MOST_FILE_BYTES))
        if isinstance(text, Drop):
            raise EntryRefusedError(text.message, text.reason)
        return text

    def _working_unit(self) -> tuple[Unit, list[str]]:
        """The first of the file's commands that compiles it, or else the last; and notes on it."""
        request = self._request
        units = (Unit(self.text, *one, request.headers) for one in request.file.commands)
        *others, last = (with_known_flags(unit, self._compiler) for unit in units)
        working = (one for one in others if not first_error(one[0], self._compiler, fast=False))
        return next(working, last)

    def _program(self, name: str, number: int, group: Sequence[Function]) -> Program | Drop:
        request, cut = self._request, self._cutter.cut(group, Keep.REACHED)
        lines = sum(cut.code.count("\n", *span) for span in cut.editable)
        if lines > request.max_lines:
            return _dropped(name, EntryRefusedError(f"{lines} lines", "too_many_lines"), request)
        if request.key is not None:
            return self._record(name, cut, (request.key, number))
        try:
            return self._record(name, self._checker.smallest_cut(group))
        except (EntryRefusedError, CompilerFailedError) as failure:
            return _dropped(name, failure, request)

    def _record(
        self, name: str, cut: Cut, cut_from: tuple[str, int] | None = None
    ) -> Program | Drop:
        request, unit = self._request, self._unit
        fields = {"id": name, "code": cut.code, "language": unit.language, "split": request.split}
        record = Record(name, fields | {"problem": request.problem, "license": self._license})
        found = to_program(record, request.source, request.options)
        if isinstance(found, Drop):
            return found
        # The cut's own text, because `editable` counts its characters.
        return replace(
            found, code=cut.code, flags=unit.flags, editable=cut.editable, cut_from=cut_from
        )
