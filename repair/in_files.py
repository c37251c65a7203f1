"""`fix` for source files."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..compiler import CompilerFailedError, Unit
from ..files import Place, Progress
from ..files.encoding import UTF8
from ..files.patch import file_patch
from ..files.program_text import read_program, refusal, rewrite_program
from ..judge.execution import ProgramTest
from ..project.commands import Choice
from ..project.single_file import BuildFinder, FileBuild
from ..project.surroundings import defines_main
from ..schemas import Language, RepairforgeError, normalize_text
from ..syntax.languages import guess_language, language_of_file
from .batch import map_tasks, repairers
from .doubts import Doubts
from .linking import NamedFiles, Part, RestOfProgram
from .options import MIN_CONFIDENCE_TO_WRITE, FixOptions
from .repairer import Repairer, Task
from .results import Repair


@dataclass(frozen=True)
class FileRepair:
    path: str
    original: str
    repair: Repair

    @property
    def diff(self) -> str:
        """Empty if the file needs no repair or got none."""
        repaired = self.repair.repaired or self.original
        return file_patch(self.path, self.original, repaired, prefixed=False)


@dataclass(frozen=True)
class _File:
    name: str
    text: str
    build: FileBuild


def fix_files(
    paths: Sequence[Place],
    options: FixOptions | None = None,
    *,
    write: bool = False,
    language: Language | None = None,
    progress: Progress | None = None,
    tests: Sequence[ProgramTest] = (),
    encoding: str = UTF8,
    compile_commands: Place | None = None,
    on_file: Callable[[FileRepair], None] = lambda _: None,
) -> list[FileRepair]:
    """Repair the files, which are linked together. With `write`, each is replaced atomically.

    `on_file` is called for each in turn, straight after it is written. A file that cannot be
    written stops no other, and raises at the end.
    """
    options = options or FixOptions()
    if write and options.min_confidence is None:
        options = replace(options, min_confidence=MIN_CONFIDENCE_TO_WRITE)
    database = None if compile_commands is None else Path(compile_commands)
    finder = BuildFinder(options.toolchain, database, any_dialect=options.any_dialect)
    names = {os.path.realpath(path): os.fspath(path) for path in paths}.values()
    files = [_read(name, language, encoding, finder) for name in names]
    repairs: dict[str, Repair] = {}

    def advance(done: int, _: int) -> None:
        if progress:
            progress(len(repairs) + done, len(files))

    for toolchain in dict.fromkeys(file.build.toolchain for file in files):
        alike = [file for file in files if file.build.toolchain == toolchain]
        found = _repair(alike, replace(options, toolchain=toolchain), tests, advance)
        repairs.update(zip((file.name for file in alike), found, strict=True))

    results, failures = [], []
    for file in files:
        repair = _if_tested(repairs[file.name]) if write and tests else repairs[file.name]
        try:
            if write and repair.steps and repair.repaired:
                rewrite_program(file.name, file.text, repair.repaired, encoding)
        except (RepairforgeError, OSError) as failure:
            failures.append(str(failure))
            continue
        results.append(FileRepair(file.name, file.text, repair))
        on_file(results[-1])
    if failures:
        raise RepairforgeError("\n".join(failures))
    return results


def _read(name: str, language: Language | None, encoding: str, finder: BuildFinder) -> _File:
    if os.path.isdir(name):
        raise RepairforgeError(f"{name} is a folder. Name its files, as in {Path(name, '*.c')}.")
    if not os.path.exists(name):
        raise RepairforgeError(f"{name} does not exist.")
    language = language or _language_of(name)
    text = read_program(name, encoding)
    language = language or guess_language(normalize_text(text))
    return _File(name, text, finder.build_of(Path(name), language))


def _language_of(name: str) -> Language | None:
    if (language := language_of_file(name)) is None:
        raise RepairforgeError(
            f"{name} is not named as C (.c) or C++ (.cpp, .cc, .cxx). "
            "If it is one of them, pass --language c or --language cpp."
        )
    # `.C` is C++ to gcc and C to Windows, so there the text decides.
    return None if name.endswith(".C") else language


def _repair(
    files: Sequence[_File], options: FixOptions, tests: Sequence[ProgramTest], progress: Progress
) -> list[Repair]:
    with repairers(options, run=[file.text for file in files]) as pool:
        choices = list(zip(files, pool.map(_choose_command, files), strict=True))
        named = NamedFiles([_part(file, choice.unit) for file, choice in choices])
        tasks = [
            Task(
                choice.unit.with_text(file.text),
                # A listed file's own command only compiles it.
                options.link and (bool(tests) or not file.build.is_listed),
                tests,
                RestOfProgram(file.build, named),
                Doubts(file.build, choice.notes),
            )
            for file, choice in choices
        ]
        return map_tasks(pool, Repairer.repair, tasks, progress)


def _choose_command(repairer: Repairer, file: _File) -> Choice:
    text = normalize_text(file.text).removesuffix("\n") + "\n"
    if not refusal(file.text, any_bytes=True):
        with suppress(CompilerFailedError):
            return file.build.choose(text, repairer.checker.compiler)
    source, headers = file.build.entries[0]  # The repairer will say what is wrong.
    return Choice(Unit("", *source.commands[0], headers), [])


def _part(file: _File, unit: Unit) -> Part:
    return Part(file.build.path, unit, defines_main(unit.text.encode(errors="replace")))


def _if_tested(repair: Repair) -> Repair:
    """Withdraw a repair that was not seen to pass the tests."""
    if not repair.steps or (passes := repair.guesses[0].passes):
        return repair
    advice = (
        "The best repair fails a test, so it was not written."
        if passes is False
        else "The tests could not be run, so nothing was written. Name all of the program's files."
    )
    return Repair(remaining=repair.steps[0].error, guesses=repair.guesses, advice=advice)
