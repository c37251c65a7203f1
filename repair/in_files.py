"""`fix` for source files, and for a folder."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from ..compiler import CompilerFailedError, Toolchain, Unit
from ..files import Place, Progress
from ..files.encoding import UTF8
from ..files.program_text import read_program, refusal, rewrite_programs
from ..judge.execution import ProgramTest
from ..project.bounds import real_path
from ..project.commands import Choice
from ..project.project import DATABASE
from ..project.roots import holds_unrelated_things, root_of_file
from ..project.single_file import BuildFinder
from ..project.surroundings import defines_main
from ..schemas import Language, RepairforgeError, normalize_text
from ..syntax.languages import guess_language, language_of_file
from .batch import map_tasks, repairers
from .doubts import Doubts
from .in_projects import NamedFile, fix_project
from .linking import NamedFiles, Part, RestOfProgram
from .options import MIN_CONFIDENCE_TO_WRITE, FixOptions
from .repairer import Repairer, Task
from .results import FileRepair, Repair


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
    """Repair the files, which are linked together, or the project in one folder.

    The result also has each header that is changed, or that holds an error. With `write`, a
    project's files are all replaced or none is, and `on_file` is called for each straight after.
    A patch that cannot be written stops no other, and raises at the end.
    """
    options = options or FixOptions()
    if write and options.min_confidence is None:
        options = replace(options, min_confidence=MIN_CONFIDENCE_TO_WRITE)
    database = None if compile_commands is None else Path(compile_commands)
    finder = partial(BuildFinder, options.toolchain, database, any_dialect=options.any_dialect)
    folder = _folder_among(paths)
    if folder is None:
        own, names = finder(), {os.path.realpath(path): os.fspath(path) for path in paths}
        files = [_read(name, language, encoding, own) for name in names.values()]
    else:
        files = _files_in(folder, finder(root=_root_of_folder(folder)), encoding)
        if _are_programs(files):
            own, folder = finder(), None
            files = [_as_found_by(own, one) for one in files]

    patches: list[list[FileRepair]] = []
    # The tests run one file's repair at a time. A file that is no program is refused by itself.
    alone = [one for one in files if tests or (not folder and refusal(one.text, any_bytes=True))]
    for root, group in _by_project([one for one in files if one not in alone]):
        if not (folder or _are_a_project(group, options)):
            alone += group
            continue
        own = finder(root=root)
        built = [_as_found_by(own, one) for one in group]
        result = fix_project(
            built, own, options, folder=folder, encoding=encoding, progress=progress
        )
        if len(group) == 1 and group[0].build.stands_alone and result.is_sound:
            alone += group  # A whole program must also have its `main`.
        else:
            alone += (one for one in group if one.name in result.unaffected)
            patches.append(result.files)
    patches += ([one] for one in _each_alone(alone, options, tests, progress, write=write))
    return _delivered(_in_order(patches, files), encoding if write else None, on_file)


def _delivered(
    patches: Sequence[list[FileRepair]], encoding: str | None, on_file: Callable[[FileRepair], None]
) -> list[FileRepair]:
    """With an `encoding`, each patch is written."""
    results, failures = [], []
    for patch in patches:
        changes = [
            (one.path, one.original, one.repair.repaired or "") for one in patch if one.repair.steps
        ]
        try:
            if encoding:
                rewrite_programs(changes, encoding)
        except (RepairforgeError, OSError) as failure:
            failures.append(str(failure))
            continue
        results += patch
        for one in patch:
            on_file(one)
    if failures:
        raise RepairforgeError("\n".join(failures))
    return results


def _in_order(
    patches: Sequence[list[FileRepair]], files: Sequence[NamedFile]
) -> list[list[FileRepair]]:
    """As the files were named. Any others come last."""
    places = {file.name: at for at, file in enumerate(files)}

    def place(file: FileRepair) -> int:
        return places.get(file.path, len(places))

    return sorted((sorted(one, key=place) for one in patches), key=lambda one: place(one[0]))


def _folder_among(paths: Sequence[Place]) -> str | None:
    folder = next((os.fspath(path) for path in paths if os.path.isdir(path)), None)
    if folder is not None and len(paths) > 1:
        raise RepairforgeError(f"{folder} is a folder. Name one folder, or only files.")
    return folder


def _root_of_folder(name: str) -> Path:
    return root_of_file(real_path(name) / DATABASE)


def _files_in(name: str, finder: BuildFinder, encoding: str) -> list[NamedFile]:
    folder = real_path(name)
    if not (sources := finder.sources_in(folder)):
        raise RepairforgeError(f"{name} is a folder with no C or C++ source.")
    names = ((os.path.normpath(Path(name, path.relative_to(folder))), one) for path, one in sources)
    return [_read(path, language, encoding, finder) for path, language in names]


def _are_programs(files: Sequence[NamedFile]) -> bool:
    """Whether a folder is a collection of programs, such as a class's submissions."""
    around = files[0].build.surroundings
    is_bare = not (around.headers or around.scripts or files[0].build.is_listed)
    return is_bare and _count_of_mains(files) > max(1, len(files) // 2)


def _as_found_by(finder: BuildFinder, file: NamedFile) -> NamedFile:
    return file._replace(build=finder.build_of(file.build.path, file.build.language))


def _count_of_mains(files: Sequence[NamedFile]) -> int:
    return sum(defines_main(one.text.encode(errors="replace")) for one in files)


def _read(name: str, language: Language | None, encoding: str, finder: BuildFinder) -> NamedFile:
    if not os.path.exists(name):
        raise RepairforgeError(f"{name} does not exist.")
    language = language or _language_of(name)
    text = read_program(name, encoding)
    language = language or guess_language(normalize_text(text))
    return NamedFile(name, text, finder.build_of(Path(name), language))


def _by_project(files: Sequence[NamedFile]) -> Iterator[tuple[Path, list[NamedFile]]]:
    """With its root. Folders with no sign of a project, such as `core` and `app`, may be one."""
    bare = [
        one.build.bounds.root
        for one in files
        if not (one.build.is_listed or one.build.surroundings.scripts)
    ]
    common = Path(os.path.commonpath(bare)) if bare else None
    groups = defaultdict[tuple[Path, Toolchain], list[NamedFile]](list)
    for file in files:
        root = file.build.bounds.root
        is_shared = common and root in bare and not holds_unrelated_things(common)
        groups[common if common and is_shared else root, file.build.toolchain].append(file)
    return ((root, group) for (root, _), group in groups.items())


def _are_a_project(files: Sequence[NamedFile], options: FixOptions) -> bool:
    """Or else programs that stand alone. One of those is a project if the user gave its flags."""
    is_one_program = _count_of_mains(files) <= 1 and (len(files) > 1 or options.has_told_flags)
    return is_one_program or not all(one.build.stands_alone for one in files)


def _each_alone(
    files: Sequence[NamedFile],
    options: FixOptions,
    tests: Sequence[ProgramTest],
    progress: Progress | None,
    *,
    write: bool,
) -> list[FileRepair]:
    results: list[FileRepair] = []

    def advance(done: int, _: int) -> None:
        if progress:
            progress(len(results) + done, len(files))

    for toolchain in dict.fromkeys(file.build.toolchain for file in files):
        alike = [file for file in files if file.build.toolchain == toolchain]
        found = _repair(alike, replace(options, toolchain=toolchain), tests, advance)
        for file, repair in zip(alike, found, strict=True):
            results.append(
                FileRepair(file.name, file.text, _if_tested(repair) if write and tests else repair)
            )
    return results


def _language_of(name: str) -> Language | None:
    if (language := language_of_file(name)) is None:
        raise RepairforgeError(
            f"{name} is not named as C (.c) or C++ (.cpp, .cc, .cxx). "
            "If it is one of them, pass --language c or --language cpp."
        )
    # `.C` is C++ to gcc and C to Windows, so there the text decides.
    return None if name.endswith(".C") else language


def _repair(
    files: Sequence[NamedFile],
    options: FixOptions,
    tests: Sequence[ProgramTest],
    progress: Progress,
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


def _choose_command(repairer: Repairer, file: NamedFile) -> Choice:
    text = normalize_text(file.text).removesuffix("\n") + "\n"
    if not refusal(file.text, any_bytes=True):
        with suppress(CompilerFailedError):
            return file.build.choose(text, repairer.checker.compiler)
    source, headers = file.build.entries[0]  # The repairer will say what is wrong.
    return Choice(Unit("", *source.commands[0], headers), [])


def _part(file: NamedFile, unit: Unit) -> Part:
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
