"""Checks a project's program where its rows are made, and keeps more of its file if it fails.

To check each cut while planning would build every file's headers twice.
"""

from dataclasses import replace

from ...compiler import Compiler, CompilerFailedError, Unit
from ...project.bounds import EntryRefusedError
from ...project.usage import WORD
from ...schemas import Drop, Program
from ..sources.projects.opening import OpenFile
from .cut_store import CutStore
from .filters import drop
from .labeller import Checked
from .labels import check_program
from .private_flags import PRIVATE_VALUE, WHY_PRIVATE_VALUE, check_without_private_values
from .settings import Settings


class Recutter:
    """For the programs of one unit."""

    def __init__(self, store: CutStore, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._files: dict[str, OpenFile] = {}

    def check(self, program: Program, compiler: Compiler) -> Checked | Drop:
        """As `check_program`, but the result may be a larger cut of the same functions."""
        if program.cut_from is None:
            return check_without_private_values(program, compiler)
        key, start = program.cut_from
        unit = Unit(program.code, program.language, program.flags or (), program.headers)
        try:
            if key not in self._files or not self._files[key].is_known_to_fail(program.code):
                compiler.next_program(unit, changed_at=(), in_project=True)
                if compiler.first_error(unit) is None:
                    return Checked(program, unit)
            if key not in self._files:
                self._files[key] = self._open(key, program, compiler)
            cut, unit = self._files[key].smallest_cut(start, self._settings.max_lines)
        except (EntryRefusedError, CompilerFailedError) as failure:
            if isinstance(failure, EntryRefusedError) and self._lacks_a_value(key, program):
                return drop(program, PRIVATE_VALUE, f"{program.id}: {WHY_PRIVATE_VALUE}")
            return drop(program, failure.reason, f"{program.id}: {failure}")
        larger = replace(program, code=cut.code, editable=cut.editable, flags=unit.flags)
        return check_program(larger, compiler)

    def _open(self, key: str, program: Program, compiler: Compiler) -> OpenFile:
        file, project = self._store.file(key), self._store.project(key.partition("/")[0])
        target = file.target._replace(includer=file.target.includer or file.as_includer)
        return OpenFile(project, target, self._settings.reading, compiler, program.headers)

    def _lacks_a_value(self, key: str, program: Program) -> bool:
        redacted = self._store.project(key.partition("/")[0]).snapshot.redacted
        return not set(WORD.findall(program.code)).isdisjoint(redacted)
