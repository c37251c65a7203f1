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
from ..schemas import Diagnostic, Language, RepairforgeError, normalize_text
from ..syntax.languages import guess_language, language_of_file
from .batch import map_tasks, repairers
from .doubts import Doubts
from .in_projects import NamedFile, ProjectRepair, fix_project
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
    plain = finder(
        root=folder and min(folder, root_of_file(folder / DATABASE), key=lambda one: len(one.parts))
    )
    if folder:
        files = _files_in(folder, os.fspath(paths[0]), plain, encoding)
    else:
        names = {os.path.realpath(path): os.fspath(path) for path in paths}.values()
        files = [_read(name, language, encoding, plain) for name in names]
    patches: list[list[FileRepair]] = []
    alone = list(files) if tests or any(refusal(one.text, any_bytes=True) for one in files) else []
    for root, group in () if alone else _by_project(files):
        if not (folder or _are_a_project(group, options)):
            alone += group
            continue
        own = plain if folder else finder(root=root)
        built = [
            one._replace(build=own.build_of(one.build.path, one.build.language)) for one in group
        ]
        result = fix_project(built, own, options, is_folder=bool(folder), encoding=encoding)
        if not (folder or result.files) and len(group) == 1 and group[0].build.stands_alone:
            alone += group  # A whole program must also have its `main`.
            continue
        alone += (one for one in group if one.name in {each.name for each in result.unaffected})
        patches.append(_with_the_rest(result, group, os.fspath(paths[0]) if folder else None))
    patches += ([one] for one in _each_alone(alone, options, tests, progress, write=write))
    results, failures = [], []
    order = {file.name: at for at, file in enumerate(files)}
    for patch in sorted(
        patches, key=lambda some: min(order.get(one.path, len(order)) for one in some)
    ):
        try:
            changed = (one for one in patch if write and one.repair.steps)
            rewrite_programs(
                [(one.path, one.original, one.repair.repaired or "") for one in changed], encoding
            )
        except (RepairforgeError, OSError) as failure:
            failures.append(str(failure))
            continue
        for one in sorted(patch, key=lambda one: order.get(one.path, len(order))):
            results.append(one)
            on_file(one)
    if failures:
        raise RepairforgeError("\n".join(failures))
    return results


def _folder_among(paths: Sequence[Place]) -> Path | None:
    folder = next((path for path in paths if os.path.isdir(path)), None)
    if folder is not None and len(paths) > 1:
        raise RepairforgeError(f"{folder} is a folder. Name one folder, or only files.")
    return None if folder is None else real_path(os.fspath(folder))


def _files_in(folder: Path, name: str, finder: BuildFinder, encoding: str) -> list[NamedFile]:
    if not (sources := finder.sources_in(folder)):
        raise RepairforgeError(f"{name} is a folder with no C or C++ source.")
    names = ((os.path.normpath(Path(name, path.relative_to(folder))), one) for path, one in sources)
    return [_read(path, language, encoding, finder) for path, language in names]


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
    mains = sum(defines_main(one.text.encode(errors="replace")) for one in files)
    is_one_program = mains <= 1 and (len(files) > 1 or options.has_told_flags)
    return is_one_program or not all(one.build.stands_alone for one in files)


def _with_the_rest(
    result: ProjectRepair, files: Sequence[NamedFile], folder: str | None
) -> list[FileRepair]:
    """Adds the verdict on the files that the patch leaves as they are, or on the whole folder."""
    told = {*(one.path for one in result.files), *(one.name for one in result.unaffected)}
    rest = [(one.name, one.text) for one in files if one.name not in told]
    if folder:
        rest = [] if result.files else [(folder, "")]
    failed = next((one for one in result.files if one.repair.remaining), None)
    error = failed and Diagnostic(None, None, f"the build fails in {failed.path}")
    if not result.files and (
        compiler := next(filter(None, (one.build.passed_over for one in files)), None)
    ):
        flag = "--cxx" if "++" in os.path.basename(compiler) else "--cc"
        error = Diagnostic(
            None, None, f"it builds here, but its own compiler was not run: pass {flag} {compiler}"
        )
    repairs = (
        FileRepair(name, text, Repair(remaining=error) if error else Repair(repaired=text))
        for name, text in rest
    )
    return [*result.files, *repairs]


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
