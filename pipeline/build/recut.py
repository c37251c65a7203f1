"""Checks a project's program where its rows are made, and keeps more of its file if it fails.

To check each cut while planning would build every file's headers twice.
"""

import gzip
from dataclasses import replace

from ...compiler import Compiler, CompilerFailedError, Unit
from ...compiler.diagnostics import ParsedDiagnostic
from ...files.folder import Folder
from ...project.bounds import EntryRefusedError
from ...schemas import Drop, Program
from ...syntax.cutting import Function
from ..sources.projects.checking import CutChecker, does_not_compile, preprocess_for_cutting
from .coverage import text_path
from .filters import drop
from .labeller import Checked
from .labels import check_program
from .settings import Settings


class Recutter:
    """For the programs of one unit. `folder` is the unfinished corpus."""

    def __init__(self, folder: Folder, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self._files: dict[str, tuple[CutChecker, list[list[Function]]]] = {}

    def check(self, program: Program, compiler: Compiler) -> Checked | Drop:
        """As `check_program`, but the result may be a larger cut of the same functions."""
        if program.cut_from is None:
            return check_program(program, compiler)
        key, number = program.cut_from
        unit = Unit(program.code, program.language, program.flags or (), program.headers)
        try:
            if key not in self._files or not self._files[key][0].fatal:
                compiler.next_program(unit, changed_at=(), in_project=True)
                if compiler.first_error(unit) is None:
                    return Checked(program, unit)
            if key not in self._files:
                self._files[key] = self._open(key, unit, compiler)
            checker, groups = self._files[key]
            cut = checker.smallest_cut(groups[number])
        except (EntryRefusedError, CompilerFailedError) as failure:
            return drop(program, failure.reason, f"{program.id}: {failure}")
        return check_program(replace(program, code=cut.code, editable=cut.editable), compiler)

    def _open(
        self, key: str, cut: Unit, compiler: Compiler
    ) -> tuple[CutChecker, list[list[Function]]]:
        whole = cut.with_text(gzip.decompress(self._folder.read(text_path(key))).decode())
        if isinstance(found := preprocess_for_cutting(whole, compiler), ParsedDiagnostic):
            raise does_not_compile(found)
        cutter, settings = found[0], self._settings
        checker = CutChecker(whole, cutter, compiler, settings.reading.max_bytes)
        return checker, list(cutter.groups(settings.max_lines))
