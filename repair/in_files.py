"""`fix` for source files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..files import Place, Progress
from ..files.encoding import UTF8
from ..files.patch import file_patch
from ..files.program_text import read_program, rewrite_program
from ..judge.execution import ProgramTest
from ..project.single_file import unit_of_file
from ..schemas import Language, RepairforgeError
from ..syntax.languages import language_of_file
from .batch import fix_tasks, task_for
from .options import FixOptions
from .repairer import Task
from .results import Repair


class FileRepair(NamedTuple):
    path: str
    original: str
    repair: Repair

    @property
    def diff(self) -> str:
        """Empty if the file needs no repair or got none."""
        repaired = self.repair.repaired or self.original
        return file_patch(self.path, self.original, repaired, prefixed=False)


def fix_files(
    paths: Sequence[Place],
    options: FixOptions | None = None,
    *,
    write: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
    tests: Sequence[ProgramTest] = (),
    encoding: str = UTF8,
) -> list[FileRepair]:
    """Repair each file on its own. With `write`, each is replaced atomically."""
    options = options or FixOptions()
    names = list({os.path.realpath(path): os.fspath(path) for path in paths}.values())
    tasks = [_task(name, language, tests, encoding, options) for name in names]
    repairs = fix_tasks(tasks, options, progress)
    files = list(map(FileRepair, names, (task.unit.text for task in tasks), repairs))
    for file in files if write else ():
        if file.repair.steps and file.repair.repaired:
            rewrite_program(file.path, file.original, file.repair.repaired, encoding)
    return files


def _task(
    name: str,
    language: Language | None,
    tests: Sequence[ProgramTest],
    encoding: str,
    options: FixOptions,
) -> Task:
    if os.path.isdir(name):
        raise RepairforgeError(f"{name} is a folder. Name its files, as in {Path(name, '*.c')}.")
    if not os.path.exists(name):
        raise RepairforgeError(f"{name} does not exist.")
    language = language or _language_of(name)
    alone = task_for(read_program(name, encoding), language, tests, options)
    unit = unit_of_file(name, alone.unit.text, alone.unit.language, options.toolchain)
    # A file with headers or flags of its own is one part of a program, unless it is to be run.
    return alone if unit is None else Task(unit, alone.link and bool(tests), tests)


def _language_of(name: str) -> Language | None:
    if (language := language_of_file(name)) is None:
        raise RepairforgeError(
            f"{name} is not named as C (.c) or C++ (.cpp, .cc, .cxx). "
            "If it is one of them, pass --language c or --language cpp."
        )
    # `.C` is C++ to gcc and C to Windows, so there the text decides.
    return None if name.endswith(".C") else language
