"""A folder with no compile_commands.json, where flags are guessed from `#include` lines."""

import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..compiler import Toolchain
from ..schemas import Language
from ..syntax.languages import guess_language, language_of_file
from .bounds import HEADER_SUFFIXES, MOST_FILE_BYTES, Bounds, EntryRefusedError
from .database import complete_flags
from .headers import included_names
from .project import Project, SourceFile

# A folder in which fewer files need its headers is a collection of programs, not one project.
_LEAST_SHARE_OF_A_PROJECT = 0.25
# The default for C programs hides POSIX, which few projects do without.
_DIALECTS = {"c": "gnu17", "cpp": "gnu++17"}


def read_folder(root: Path, paths: Sequence[Path], toolchain: Toolchain, max_lines: int) -> Project:
    """The files that include one of the folder's headers; if those are many, all of its files."""
    bounds = Bounds(root, toolchain.include_links.values())
    finder = HeaderFinder(bounds, paths, list(toolchain.include_links.values()))
    sources = [(path, language) for path in paths if (language := language_of_file(path.name))]
    needs = {path: flags for path, _ in sources if (flags := finder.flags_for(path)) is not None}
    is_one_project = len(needs) >= _LEAST_SHARE_OF_A_PROJECT * len(sources)
    project = Project(name=root.name, bounds=bounds, is_whole_folder=is_one_project)
    for path, language in sources:
        if is_one_project or path in needs:
            guessed = [*guessed_dialect(language, toolchain), *needs.get(path, ())]
            file = SourceFile(
                name=path.relative_to(root).as_posix(),
                path=path,
                commands=[(language, complete_flags(guessed, language, path, bounds, toolchain))],
                is_whole=len(finder.read(path).splitlines()) <= max_lines,
            )
            project.files.append(file)
    return project


def header_commands(
    project: Project, headers: Sequence[Path], paths: Sequence[Path], toolchain: Toolchain
) -> Iterator[SourceFile]:
    """Each header with the commands of the nearest source in its language, or with a guess."""
    bounds = project.bounds
    finder = HeaderFinder(bounds, paths, list(toolchain.include_links.values()))
    by_folder = {(one.path.parent, one.commands[0][0]): one for one in reversed(project.files)}
    for path in headers:
        text = finder.read(path).decode(errors="replace")
        is_cpp = path.suffix.lower() != ".h" or guess_language(text) == "cpp"
        fitting = [
            one for (_, language), one in by_folder.items() if language == "cpp" or not is_cpp
        ]
        nearest = max(fitting, key=lambda one: _nearness(one.path, path), default=None)
        if nearest and project.build_folder:
            language, flags = nearest.commands[0]
            flags = (f"-iquote{bounds.stored_path(path.parent)}", *flags)
        else:
            language = nearest.commands[0][0] if nearest else "cpp" if is_cpp else "c"
            guessed = [*guessed_dialect(language, toolchain), *(finder.flags_for(path) or ())]
            flags = complete_flags(guessed, language, path, bounds, toolchain)
        commands = [(language, tuple(dict.fromkeys(flags)))]
        yield SourceFile(name=bounds.path_in_project(path), path=path, commands=commands)


def _nearness(path: Path, other: Path) -> tuple[int, int]:
    return len(os.path.commonpath([path, other])), -len(path.parts)


def guessed_dialect(language: Language, toolchain: Toolchain) -> list[str]:
    is_default = toolchain.flags(language)[0] == Toolchain().flags(language)[0]
    return [f"-std={_DIALECTS[language]}"] if is_default else []


class HeaderFinder:
    def __init__(self, bounds: Bounds, paths: Sequence[Path], given: Sequence[Path]) -> None:
        self._bounds, self._given = bounds, given
        self._names_in = functools.cache(lambda path: included_names(self.read(path)))
        self._included = functools.cache(self._find_included)
        self._named = defaultdict(list)
        for path in paths:
            if path.suffix.lower() in HEADER_SUFFIXES:
                self._named[path.name].append(path)

    def read(self, path: Path) -> bytes:
        try:
            return self._bounds.read(path, "file", MOST_FILE_BYTES)
        except EntryRefusedError:
            return b""  # Whoever reads it next says why.

    def flags_for(self, source: Path) -> list[str] | None:
        """None if it needs no header of the folder's, or only those that --include gives it."""
        flags: dict[str, None] = {}
        reached, seen, folder = [source], {source}, source.parent
        for path in reached:
            for header, flag in self._included(path, folder):
                flags |= {flag: None} if flag else {}
                if header not in seen:
                    seen.add(header)
                    reached.append(header)
        return list(flags) if len(seen) > 1 else None

    def _find_included(self, path: Path, start: Path) -> list[tuple[Path, str | None]]:
        """What `path` includes for a source in the folder `start`, each with any flag it needs."""
        found: list[tuple[Path, str | None]] = []
        for is_quoted, name in self._names_in(path):
            if any(os.path.isfile(folder / name) for folder in self._given):
                continue
            beside = Path(os.path.normpath(path.parent / name))
            if is_quoted and os.path.isfile(beside) and self._bounds.stored_path(beside):
                found.append((beside, None))
            elif folder := self._nearest_folder(name, start, is_quoted):
                # After the system's, so that a stand-in for <stdint.h> is not taken for it.
                found.append((folder / name, f"-idirafter{self._bounds.stored_path(folder)}"))
        return found

    def _nearest_folder(self, name: str, start: Path, is_quoted: bool) -> Path | None:
        parts = Path(name).parts
        if not parts or (not is_quoted and os.path.exists(Path("/usr/include", name))):
            return None
        folders = [
            path.parents[len(parts) - 1]
            for path in self._named.get(parts[-1], ())
            if path.relative_to(self._bounds.root).parts[-len(parts) :] == parts
        ]
        return max(folders, key=lambda one: _nearness(one, start), default=None)
