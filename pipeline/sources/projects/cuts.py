"""One file of a project as programs, each checked by the compiler."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError, Unit
from ....compiler.diagnostics import ParsedDiagnostic
from ....schemas import Drop, Program
from ....syntax import blank_comments
from ....syntax.cutting import Cut, Cutter, Function, Keep, MarkedFile
from ..options import ReadOptions
from ..records import Record, program_text, to_program
from .bounds import MOST_FILE_BYTES, Bounds, EntryRefusedError
from .headers import needed_headers
from .project import SourceFile

NO_FUNCTIONS = "no_functions"
_SPDX = re.compile(r"SPDX-License-Identifier:[ \t]*([\w.+:()][\w.+:() \t-]{0,200})")


@dataclass(frozen=True, kw_only=True)
class CutRequest:
    """`problem` and `split` are for each of the file's programs."""

    file: SourceFile
    source: str
    bounds: Bounds
    headers: tuple[str, ...]
    options: ReadOptions
    max_lines: int
    problem: str
    split: str | None = None


class Share(NamedTuple):
    """A record, and how much of its file it stands for."""

    record: Program | Drop
    functions: int
    lines: int


@dataclass
class CutFile:
    """`headers` are the stored paths of those that its programs need."""

    shares: list[Share]
    lines: int = 0
    headers: set[str] = field(default_factory=set)


def cut_file(request: CutRequest, compiler: Compiler) -> CutFile:
    """At least one record, and at most the options' `limit`. The programs have no `headers`."""
    file, lines = request.file, 0
    try:
        content = request.bounds.read(file.path, "source", MOST_FILE_BYTES)
        lines = len(content.splitlines())
        cutting = _Cutting(request, content, compiler)
        return CutFile(
            list(islice(cutting.shares(), request.options.limit)), lines, cutting.headers
        )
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
        text = blank_comments(text) if request.options.anonymize else text
        units = [Unit(text, *command, request.headers) for command in file.commands]
        working = (one for one in units if len(units) == 1 or not self._first_error(one))
        self._unit = unit = next(working, units[0])
        marked = MarkedFile(text)
        output = compiler.preprocess(unit.with_text(marked.text).with_flags("-dD"))
        if not isinstance(output, str):
            raise self._refusal(self._first_error(unit) or output)
        system = compiler.driver(unit.language).installation.header_folders
        self.headers = needed_headers(output, content, unit.flags, bounds, system)
        self._cutter = Cutter(marked.expand(output), unit.language)

    def shares(self) -> Iterator[Share]:
        cutter, file = self._cutter, self._request.file
        if file.is_whole:
            lines = len(self._unit.text.splitlines())
            yield Share(self._record(file.name, cutter.whole()), len(cutter.functions), lines)
            return
        if not cutter.functions:
            raise EntryRefusedError("it defines no function with these flags", NO_FUNCTIONS)
        names: set[str] = set()
        for group in cutter.groups(self._request.max_lines):
            name = f"{file.name}:{group[0].line}:{group[0].name}"
            while name in names:  # Overloads on one line.
                name += "'"
            names.add(name)
            yield Share(
                self._smallest_cut(name, group), len(group), sum(one.lines for one in group)
            )

    def _decoded(self, content: bytes) -> str:
        name, options = self._request.file.name, self._request.options
        text = program_text(content, name, name, replace(options, max_bytes=4 * MOST_FILE_BYTES))
        if isinstance(text, Drop):
            raise EntryRefusedError(text.message, text.reason)
        return text

    def _smallest_cut(self, name: str, group: Sequence[Function]) -> Program | Drop:
        failures: dict[str, ParsedDiagnostic] = {}
        for keep in Keep:
            cut = self._cutter.cut(group, keep)
            record = self._record(name, cut)
            if isinstance(record, Drop) or record.own_code.count("\n") > self._request.max_lines:
                return record  # One that is too long is dropped with the other long programs.
            try:
                error = failures.get(cut.code) or self._first_error(self._unit.with_text(cut.code))
                if error is None:
                    return record
                failures[cut.code] = error
                if keep > Keep.REACHED and self._files_error:
                    return _dropped(name, self._refusal(self._files_error), self._request)
            except CompilerFailedError as failure:
                return _dropped(name, failure, self._request)
        said = next(iter(failures.values())).message[:300]
        return _dropped(name, EntryRefusedError(said, "cut_does_not_compile"), self._request)

    def _record(self, name: str, cut: Cut) -> Program | Drop:
        request, unit = self._request, self._unit
        fields = {"id": name, "code": cut.code, "language": unit.language, "split": request.split}
        record = Record(name, fields | {"problem": request.problem, "license": self._license})
        found = to_program(record, request.source, request.options)
        if isinstance(found, Drop):
            return found
        return replace(found, flags=unit.flags, editable=cut.editable)

    @cached_property
    def _files_error(self) -> ParsedDiagnostic | None:
        """Asked for only when a cut fails, because it costs a compile of the whole file."""
        return self._first_error(self._unit, fast=False)

    def _first_error(self, unit: Unit, *, fast: bool = True) -> ParsedDiagnostic | None:
        self._compiler.next_program(unit, changed_at=(), in_project=True)
        error = self._compiler.first_error(unit, fast=fast)
        if error and (old_c := self._compiler.driver(unit.language).installation.old_c_flags):
            return self._compiler.first_error(unit._replace(flags=(*old_c, *unit.flags)), fast=fast)
        return error

    def _refusal(self, error: ParsedDiagnostic) -> EntryRefusedError:
        """A message can quote a header, so one that may not be stored is refused by name."""
        bounds = self._request.bounds
        if header := bounds.actual_path(error.file.removeprefix("./")):
            bounds.require_file(header, "header")
        return EntryRefusedError(f"line {error.line}: {error.message}"[:500], "does_not_compile")
