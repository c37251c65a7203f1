"""Tells the sources that are projects from the others."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ....compiler import Toolchain
from ....files import Place
from ....files.encoding import with_escapes
from ....files.folder import Folder
from ....project.bounds import HEADER_SUFFIXES, real_path
from ....project.database import read_database
from ....project.folders import read_folder
from ....project.project import DATABASE, Project, walk
from ....project.roots import root_of
from ....schemas import Drop, RepairforgeError
from ....syntax.languages import language_of_file
from ..archives import is_archive
from ..files import table_reader
from ..listing import Listing, list_sources
from ..options import ReadOptions

BAD_PROJECT = "bad_project"
# A data set of millions of programs is not searched to its end for a header.
MOST_FILES_TO_SEARCH = 100_000


@dataclass
class Found:
    """`others` are for the ordinary readers, which pass over the `claimed` files in them.

    `failed` has a drop for each project that cannot be read.
    """

    projects: list[Project] = field(default_factory=list)
    failed: list[Drop] = field(default_factory=list)
    others: list[Place] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)

    def list_others(self, options: ReadOptions, skip: Folder | None = None) -> list[Listing]:
        if self.projects and not self.others:  # No source at all would mean the samples.
            return []
        return list_sources(self.others, options, skip, self.claimed)


def find_projects(sources: Sequence[Place], toolchain: Toolchain, max_lines: int) -> Found:
    """A project that cannot be read stops the run only if there is nothing else to read."""
    found = Found()
    for source in sources:
        place = Folder.at(source)
        path = Path(place.url)
        if path.name == DATABASE and not place.is_local:
            raise RepairforgeError(f"{place}: give a project in a bucket as one archive.")
        if path.name == DATABASE:
            if not path.is_file():
                raise RepairforgeError(f"{path} does not exist.")
            for project in _read_databases([path], found, toolchain):
                project.argument = _argument(path, project)
        elif place.is_local and path.is_dir():
            _search_folder(path, found, toolchain, max_lines)
        else:
            found.others.append(source)
    if found.failed and not (found.projects or found.others):
        raise RepairforgeError(found.failed[0].message)
    _name_apart(found.projects)
    return found


def is_sign_of_project(name: str) -> bool:
    return os.path.basename(name) == DATABASE or name.lower().endswith(HEADER_SUFFIXES)


def unused_name(name: str, taken: set[str]) -> str:
    """It joins `taken`. A project's name is its rows' `source`, and so the name of its context."""
    plain = with_escapes(name).lstrip(".") or "project"
    numbered = (f"{plain}-{number}" for number in range(2, len(taken) + 3))
    taken.add(unused := next(one for one in (plain, *numbered) if one not in taken))
    return unused


def _read_databases(paths: Sequence[Path], found: Found, toolchain: Toolchain) -> list[Project]:
    projects = []
    for path in paths:
        try:
            projects.append(read_database(path, toolchain))
            projects[-1].build_folder = real_path(path.parent)
        except (RepairforgeError, PermissionError) as error:
            root = root_of(real_path(path.parent))
            message = str(error).replace(str(path), f"{root.name}/{os.path.relpath(path, root)}")
            found.failed.append(Drop(root.name, BAD_PROJECT, message, root.name))
            found.claimed.update(map(str, walk(root)))
    found.projects += projects
    return projects


def _search_folder(given: Path, found: Found, toolchain: Toolchain, max_lines: int) -> None:
    folder = real_path(given)
    if not any(is_sign_of_project(one.name) for one in islice(walk(folder), MOST_FILES_TO_SEARCH)):
        found.others.append(given)
        return
    paths = list(walk(folder))
    projects = _read_databases(list(_databases(folder, paths)), found, toolchain)
    if (projects and folder.is_relative_to(projects[0].bounds.root)) or folder / DATABASE in paths:
        for project in projects[:1]:
            project.argument = given.name
        return
    taken = [one for project in projects for one in project.bounds.folders.values()]
    taken = [one for one in taken if one not in toolchain.include_links.values()]
    outside = (path for path in paths if {*path.parents}.isdisjoint(taken))
    free = [path for path in outside if str(path) not in found.claimed]
    loose = read_folder(folder, free, toolchain, max_lines)
    is_library = _is_header_only_library(free)
    if loose.files or is_library:
        loose.name = given.name
        found.projects.append(loose)
        projects.insert(0, loose)
    has_archives = not loose.files and any(is_archive(path.name) for path in free)
    if loose.is_whole_folder and projects and not has_archives:
        projects[0].argument = given.name
        return
    claimed = {*paths} - {*free} | {file.path for file in loose.files}
    found.claimed.update(str(given / path.relative_to(folder)) for path in claimed)
    if free:
        found.others.append(given)


def _is_header_only_library(paths: Sequence[Path]) -> bool:
    """Libraries have `.json` files too, but no other kind of table."""
    names = [path.name for path in paths if path.suffix != ".json"]
    has_programs = any(
        language_of_file(one) or table_reader(one) or is_archive(one) for one in names
    )
    return not has_programs and any(map(is_sign_of_project, names))


def _databases(folder: Path, paths: Sequence[Path]) -> Iterator[Path]:
    """The nearest one for each project in the folder."""
    roots: list[Path] = []
    for path in sorted(
        (one for one in paths if one.name == DATABASE), key=lambda one: len(one.parts)
    ):
        root = root_of(path.parent)
        is_inside = root.is_relative_to(folder) or path.parent == folder
        if is_inside and not any(map(root.is_relative_to, roots)):
            roots.append(root)
            yield path


def _argument(database: Path, project: Project) -> str:
    """How the card's command names it, from the folder that holds the project."""
    return os.path.relpath(real_path(database.parent) / DATABASE, project.bounds.root.parent)


def _name_apart(projects: Sequence[Project]) -> None:
    """By number, since the name of a folder above a project may be a user's."""
    taken: set[str] = set()
    for project in sorted(projects, key=lambda one: one.bounds.root):
        project.name = unused_name(project.name, taken)
