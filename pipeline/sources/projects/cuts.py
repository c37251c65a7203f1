"""One file of a project as programs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError
from ....project.bounds import EntryRefusedError
from ....project.header_text import written_lines
from ....project.headers import inclusions, needed_headers
from ....schemas import Drop, Program
from ....syntax.cutting import Cut, Function, Keep
from ..options import ReadOptions
from ..records import Record, to_program
from .functions import written_functions
from .macros import macro_key
from .opening import WHOLE_FILE, Includer, OpenFile, Target, UnpackedProject

NO_FUNCTIONS = "no_functions"
_MAY_DEFINE_A_FUNCTION = re.compile(rb"\)[^;{}()]*+\{")


class Share(NamedTuple):
    """How much of its file a record stands for.

    `keys` are those of its functions. `macros` has the `macro_key` of each macro that they call.
    """

    id: str
    functions: int
    lines: int
    size: int = 0
    problem: str | None = None
    keys: Sequence[str] = ()
    macros: Sequence[str] = ()


@dataclass
class CutFile:
    """What is known of a file that has been cut. A share's `size` is 0 if its record is a drop.

    `headers` are the stored paths of those that its programs need. `includes` has, for each of the
    project's own, how much of it is active here and whether a flag forces it. `notes` say which
    flags had to be changed, and `notice` is the licence comment that its cuts have lost.
    """

    target: Target
    lines: int = 0
    shares: list[Share] = field(default_factory=list)
    headers: list[str] = field(default_factory=list)
    includes: dict[str, tuple[int, bool]] = field(default_factory=dict)
    as_includer: Includer | None = None
    notes: list[str] = field(default_factory=list)
    notice: str = ""


@dataclass(frozen=True)
class Cutting:
    """`key` is where the result is stored. The cuts are checked only when rows are made of them."""

    project: UnpackedProject
    options: ReadOptions
    max_lines: int
    key: str

    def cut(self, target: Target, compiler: Compiler) -> tuple[CutFile, list[Program | Drop]]:
        """There is one record for each share, and at least one."""
        snapshot = self.project.snapshot
        file, is_header = snapshot.files[target.number], target.number >= len(snapshot.sources)
        content = self.project.read(file.path)
        found = CutFile(target, written_lines(content))
        try:
            if is_header and not _MAY_DEFINE_A_FUNCTION.search(content):
                raise EntryRefusedError("it defines no function", NO_FUNCTIONS)
            records = list(
                self._records(
                    OpenFile(self.project, target, self.options, compiler), found, compiler
                )
            )
        except (EntryRefusedError, CompilerFailedError) as error:
            if is_header and not target.includer and error.reason == "does_not_compile":
                error = EntryRefusedError(f"no source includes it, and {error}", "unused_header")
            records = [self._dropped(file.name, error)]
            lines = 0 if error.reason == NO_FUNCTIONS else found.lines
            found.shares = [Share(records[0].id, 0, lines)]
        return found, records

    def _records(
        self, opened: OpenFile, found: CutFile, compiler: Compiler
    ) -> Iterator[Program | Drop]:
        reading, file = opened.first_reading, opened.file
        cutter, shift = reading.cutter, len(reading.opening)
        self._describe(opened, found, compiler)
        if not cutter.functions:
            raise EntryRefusedError("it defines no function with these flags", NO_FUNCTIONS)
        written = written_functions(opened.text, reading.unit.language)
        names: set[str] = set()
        for group in [cutter.functions] if file.is_whole else cutter.groups(self.max_lines):
            span = cutter.span_of(group)
            line = group[0].line - reading.opening.count("\n") - opened.added_lines
            name = file.name if file.is_whole else f"{file.name}:{line}:{group[0].name}"
            while name in names:  # Overloads on one line.
                name += "'"
            names.add(name)
            yield (record := self._program(name, opened, group, span.start - shift))
            share = Share(record.id, len(group), sum(one.lines for one in group))
            if isinstance(record, Program):
                share = share._replace(
                    size=len(record.code),
                    problem=record.problem,
                    keys=[one.key for one in written if one.span[-1] + shift in span],
                    macros=[
                        macro_key(*one) for one in sorted(cutter.macros_called_by(group).items())
                    ],
                )
            found.shares.append(share)

    def _describe(self, opened: OpenFile, found: CutFile, compiler: Compiler) -> None:
        reading = opened.first_reading
        unit, found.notes = reading.command
        system = compiler.driver(unit.language).installation.header_folders
        source, bounds = reading.unit.text.encode(), self.project.bounds
        found.headers = sorted(needed_headers(reading.output, source, unit.flags, bounds, system))
        found.notice = reading.cutter.notice
        if not opened.is_header:
            own = {str(header.path) for header in self.project.snapshot.headers}
            found.includes = {
                path: (one.braces, one.chain[0] != "<stdin>")
                for path, one in inclusions(reading.output).items()
                if path in own
            }
            definitions = reading.cutter.leading_definitions
            path = str(opened.file.path)
            found.as_includer = Includer(path, unit.language, list(unit.flags), definitions, False)

    def _program(
        self, name: str, opened: OpenFile, group: Sequence[Function], start: int
    ) -> Program | Drop:
        reading = opened.first_reading
        if opened.file.is_whole:
            return self._record(name, opened, reading.cutter.whole(), WHOLE_FILE)
        cut = reading.cutter.cut(group, Keep.LEAST)
        lines = sum(cut.code.count("\n", *span) for span in cut.editable)
        if lines > self.max_lines:
            return self._dropped(name, EntryRefusedError(f"{lines} lines", "too_many_lines"))
        return self._record(name, opened, cut, start)

    def _record(self, name: str, opened: OpenFile, cut: Cut, start: int) -> Program | Drop:
        reading, snapshot = opened.first_reading, self.project.snapshot
        licensed = (
            opened.license or self.options.license or snapshot.license_in(opened.file.path.parent)
        )
        fields = {"id": name, "code": cut.code, "language": reading.unit.language}
        found = to_program(
            Record(name, fields | {"license": licensed}), snapshot.name, self.options
        )
        if isinstance(found, Drop):
            return found
        # The cut's own text, because `editable` counts its characters.
        return replace(
            found,
            code=cut.code,
            flags=reading.unit.flags,
            editable=cut.editable,
            cut_from=(self.key, start),
        )

    def _dropped(self, name: str, error: EntryRefusedError | CompilerFailedError) -> Program | Drop:
        message = self.project.bounds.without_absolute_paths(str(error)).removeprefix(f"{name}: ")
        dropped = Drop(name, error.reason, f"{name}: {message}")
        return to_program(dropped, self.project.snapshot.name, self.options)
