"""How a file is built, for a command that is given the file and not its project."""

import os
import platform
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from ..compiler import Compiler, Toolchain
from ..schemas import Language, RepairforgeError
from ..syntax.languages import language_of_file
from .arguments import Command
from .bounds import Bounds, EntryRefusedError, real_path
from .commands import Choice, choose_command
from .database import complete_flags, read_database
from .folders import HeaderFinder
from .project import DATABASE, Project, SourceFile, walk
from .roots import holds_unrelated_things, root_of, root_of_file
from .scripts import MAKEFILES, makefile_flags
from .surroundings import Surroundings

_USUAL_BUILD_FOLDERS = ("", "build", "builddir")
# `gcc`, `clang++-18` or `cc`: a compiler for this machine, and not a cross compiler.
_NATIVE_COMPILER = re.compile(
    rf"(?:{platform.machine()}-(?:\w+-)?linux-(?:gnu-)?)?"
    r"(gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(-[\d.]+)?"
)
_MOST_DATABASES, _MOST_DIALECTS = 20, 3
# A file with its commands, and the folders that they may read.
Entry = tuple[SourceFile, tuple[str, ...]]


@dataclass(frozen=True, kw_only=True)
class FileBuild:
    """All that is known of how one file is built.

    If it `is_listed`, its `entries` come from the database of `project`. Else they are guesses.
    It `stands_alone` if nothing suggests a project: no build script, database or header of its own.
    """

    path: Path
    entries: list[Entry]
    surroundings: Surroundings
    bounds: Bounds
    toolchain: Toolchain
    project: Project | None = None
    stands_alone: bool = False

    @property
    def language(self) -> Language:
        return self.entries[0][0].commands[0][0]

    @property
    def is_listed(self) -> bool:
        return self.project is not None

    def choose(self, text: str, compiler: Compiler) -> Choice:
        """Of several build folders, the first in which the file compiles; or else the nearest."""
        choices = []
        for file, headers in self.entries:
            choice = choose_command(file, text, headers, compiler, presume_sound=False)
            if len(self.entries) == 1 or not compiler.first_error(choice.unit, fast=False):
                return choice
            choices.append(choice)
        return choices[0]

    @cached_property
    def gaps(self) -> list[str]:
        """How a listed command differs from the one that is run for it."""
        file = self.entries[0][0]
        is_replaced = _is_chosen(self.toolchain) and _NATIVE_COMPILER.fullmatch(file.compiler)
        is_ours = not self.is_listed or is_replaced or self._runs_its_compiler
        return [*file.gaps, *([] if is_ours else [f"its build runs {file.compiler}"])]

    @cached_property
    def passed_over(self) -> str | None:
        """The compiler that its build names, if that is installed here and is not the one run."""
        program = self.project.programs.get(self.path, "") if self.project else ""
        is_native = _NATIVE_COMPILER.fullmatch(os.path.basename(program))
        is_other = is_native and os.path.isabs(program) and os.path.isfile(program)
        is_passed_over = is_other and not _is_chosen(self.toolchain) and not self._runs_its_compiler
        return program if is_passed_over else None

    @property
    def _runs_its_compiler(self) -> bool:
        file = self.entries[0][0]
        named = self.project.programs.get(self.path, "") if self.project else ""
        program = named if os.path.isabs(named) and os.path.isfile(named) else file.compiler
        return _program(program) in map(_program, (self.toolchain.cc, self.toolchain.cxx))


class BuildFinder:
    """Reads each project once, however many of its files are asked about.

    `database` is a compile_commands.json, or its folder, to use in place of any that is found.
    With `any_dialect`, a C program need only compile in the compiler's default dialect.
    With a `root`, the files are known to be of one project that lies there, and none stands alone.
    """

    def __init__(
        self,
        toolchain: Toolchain,
        database: Path | None = None,
        *,
        any_dialect: bool = True,
        root: Path | None = None,
    ) -> None:
        self._toolchain, self._any_dialect, self._root = toolchain, any_dialect, root
        self._named = database / DATABASE if database and database.is_dir() else database
        self._surroundings: dict[Path, Surroundings] = {}
        self._databases = cache(_databases)
        self._root_of = cache(lambda folder: root_of(real_path(folder)))
        self._finders: dict[Path, tuple[Bounds, HeaderFinder]] = {}
        self._projects: dict[tuple[Path, Path], tuple[Project, dict[Path, SourceFile]] | None] = {}

    def build_of(self, path: Path, language: Language) -> FileBuild:
        path = real_path(path)
        root = self._root or root_of_file(path)
        around = self._surroundings.setdefault(root, Surroundings(root))
        projects = list(self._projects_around(path, around))
        listed = [(files[path], one.bounds.headers) for one, files in projects if path in files]
        if listed:
            project = next(one for one, files in projects if path in files)
            return FileBuild(
                path=path,
                entries=listed,
                surroundings=around,
                bounds=project.bounds,
                toolchain=self._toolchain_for(listed[0][0]),
                project=project,
            )
        guessed, is_of_project = self._guessed(path, language, around)
        borrowed = [entry for one, _ in projects[:1] for entry in _borrowed(path, language, one)]
        return FileBuild(
            path=path,
            entries=[*borrowed, guessed],
            surroundings=around,
            bounds=projects[0][0].bounds if projects else self._finders[root][0],
            toolchain=self._toolchain,
            stands_alone=not (projects or is_of_project),
        )

    def sources_in(self, folder: Path) -> list[tuple[Path, Language]]:
        """Those that the nearest database lists below the folder; with none, all that are there."""
        root = self._root or root_of_file(folder / DATABASE)
        around = self._surroundings.setdefault(root, Surroundings(root))
        for project, files in self._projects_around(folder / DATABASE, around):
            # One that only another source includes has no command of its own.
            built = {path: one for path, one in files.items() if path in project.programs}
            if listed := [
                (path, one.commands[0][0])
                for path, one in built.items()
                if path.is_relative_to(folder)
            ]:
                return listed
        named = ((path, language_of_file(path.name)) for path in walk(folder))
        return [
            (path, language)
            for path, language in named
            if language
            and path.name not in around.included_sources
            and "CMakeFiles" not in path.parts
        ]

    def _projects_around(
        self, path: Path, around: Surroundings
    ) -> Iterator[tuple[Project, dict[Path, SourceFile]]]:
        for database in [self._named] if self._named else self._databases(path.parent, around):
            root = self._root_of(database.parent)
            if not path.is_relative_to(root):
                root = around.root  # The database lies in a folder that is not named as a build's.
            if (database, root) not in self._projects:
                self._projects[database, root] = self._read(database, root)
            found = self._projects[database, root]
            is_own = self._named or database.is_relative_to(around.root)
            if found and (is_own or path in found[1]):
                yield found

    def _read(self, database: Path, root: Path) -> tuple[Project, dict[Path, SourceFile]] | None:
        try:
            project = read_database(database, self._toolchain, root)
        except RepairforgeError:
            if self._named or database.parent == root:
                raise
            return None  # It may be a test's fixture, or left by a build that was stopped.
        return project, {real_path(file.path): file for file in project.files}

    def _toolchain_for(self, file: SourceFile) -> Toolchain:
        """A build with clang, or with such as gcc-15, gets those on PATH, unless the user chose."""
        found = _NATIVE_COMPILER.fullmatch(file.compiler)
        version = (found and found[2]) or ""
        is_clang = "clang" in os.path.basename(_program(file.compiler))
        names = ("clang", "clang++") if is_clang else ("gcc", "g++")
        for cc, cxx in ([f"{name}{ending}" for name in names] for ending in (version, "")):
            if not _is_chosen(self._toolchain) and shutil.which(cc) and shutil.which(cxx):
                return replace(self._toolchain, cc=cc, cxx=cxx)
        return self._toolchain

    def _guessed(self, path: Path, language: Language, around: Surroundings) -> tuple[Entry, bool]:
        """The commands that may build an unlisted file, and whether it seems to be of a project."""
        toolchain = self._toolchain
        if around.root not in self._finders:
            given = list(toolchain.include_links.values())
            bounds = Bounds(around.root, given)
            self._finders[around.root] = bounds, HeaderFinder(bounds, around.paths, given)
        bounds, finder = self._finders[around.root]
        folders = finder.flags_for(path)
        if folders is None and not (around.scripts or self._root):
            # A lone program is tried first as a batch's is, and may read none of its neighbours.
            unit = toolchain.unit("", language)
            plain = tuple(one for one in unit.flags if not one.startswith(("-std=", "-pedantic")))
            is_free = language == "c" and self._may_guess_dialect(language)
            commands = [unit.flags, plain] if is_free else [unit.flags]
            return _entry(path, language, commands, unit.headers), False
        own = _makefile_flags(path, language, around, bounds)
        guesses = [[*one, *(folders or ())] for one in self._dialects(language, own, around)]
        if folders:  # A header such as "error.h" may have to be found before the system's.
            guesses.append([flag.replace("-idirafter", "-I", 1) for flag in guesses[0]])
        commands = [
            complete_flags([*own, *guess], language, path, bounds, toolchain) for guess in guesses
        ]
        return _entry(path, language, commands, bounds.headers), True

    def _may_guess_dialect(self, language: Language) -> bool:
        is_default = self._toolchain.flags(language)[0] == Toolchain().flags(language)[0]
        return self._any_dialect and is_default

    def _dialects(
        self, language: Language, own: list[str], around: Surroundings
    ) -> list[list[str]]:
        """The `-std` flag of each command to try. No flag means the Makefile's, or the default."""
        chosen = [self._toolchain.flags(language)[0]]
        if not self._may_guess_dialect(language):
            return [chosen]
        if any(flag.startswith("-std=") for flag in (*own, *self._toolchain.cflags)):
            return [[]]
        scripted = around.script_dialects[language][:_MOST_DIALECTS]
        if _is_chosen(self._toolchain) and not scripted:
            return [[]]  # A build that names a compiler and no dialect gets that one's default.
        return [*([one] for one in scripted), *([[]] if language == "c" else []), chosen]


def _entry(
    path: Path, language: Language, commands: list[tuple[str, ...]], headers: tuple[str, ...]
) -> Entry:
    listed = [(language, flags) for flags in commands]
    return SourceFile(name=path.name, path=path, commands=listed), headers


def _databases(folder: Path, around: Surroundings) -> list[Path]:
    """Those at or above the folder, then its builds beside the project, then all in the project."""
    upward = (folder, *folder.parents)
    above = (one / name / DATABASE for one in upward for name in _USUAL_BUILD_FOLDERS)
    outer = around.root.parent
    beside = () if holds_unrelated_things(outer) else sorted(outer.glob(f"*/{DATABASE}"))
    own = [
        one
        for one in (*above, *beside)
        if os.path.isfile(one) and folder.is_relative_to(root_of(real_path(one.parent)))
    ]
    distinct: dict[Path, Path] = {}
    for one in (*own, *around.databases):
        distinct.setdefault(real_path(one), one)
    return list(distinct.values())[:_MOST_DATABASES]


def _borrowed(path: Path, language: Language, project: Project) -> Iterator[Entry]:
    """An unlisted file, such as a new one, with the flags of the nearest listed file."""
    alike = [file for file in project.files if file.commands[0][0] == language]
    if alike and (folder := project.bounds.stored_path(path.parent)):
        nearest = max(alike, key=lambda one: len(os.path.commonpath([real_path(one.path), path])))
        flags = (f"-iquote{folder}", *nearest.commands[0][1])
        yield _entry(path, language, [flags], project.bounds.headers)


def _makefile_flags(
    path: Path, language: Language, around: Surroundings, bounds: Bounds
) -> list[str]:
    """Those of the nearest Makefile at or above the file."""
    folders = (one for one in path.parents if one.is_relative_to(around.root))
    for makefile in (folder / name for folder in folders for name in MAKEFILES):
        if content := around.read(makefile):
            words = ["cc", *makefile_flags(content.decode(errors="replace"), language)]
            words += ["-x", "c" if language == "c" else "c++"]
            with suppress(EntryRefusedError):
                return Command(words, makefile.parent, path, bounds, {}).flags
    return []


def _program(name: str) -> str:
    """Where a compiler's name leads on this machine, so that `cc` and `gcc` compare equal."""
    found = shutil.which(name) if name else None
    return os.path.realpath(found) if found else name


def _is_chosen(toolchain: Toolchain) -> bool:
    return (toolchain.cc, toolchain.cxx) != (Toolchain.cc, Toolchain.cxx)
