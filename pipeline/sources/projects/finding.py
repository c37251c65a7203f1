"""Tells the sources that are projects from the others."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ....compiler import Toolchain
from ....files import Place
from ....files.folder import Folder
from ....project.bounds import HEADER_SUFFIXES, real_path
from ....project.database import read_database
from ....project.folders import read_folder
from ....project.project import DATABASE, Project, walk
from ....project.roots import root_of
from ....schemas import RepairforgeError
from ..listing import Listing, list_sources
from ..options import ReadOptions

# A data set of millions of programs is not searched to its end for a header.
_MOST_FILES_TO_SEARCH = 100_000


@dataclass
class Found:
    """`others` are for the ordinary readers, which pass over the `claimed` files in them."""

    projects: list[Project] = field(default_factory=list)
    others: list[Place] = field(default_factory=list)
    claimed: set[str] = field(default_factory=set)

    def list_others(self, options: ReadOptions, skip: Folder | None = None) -> list[Listing]:
        if self.projects and not self.others:  # No source at all would mean the samples.
            return []
        return list_sources(self.others, options, skip, self.claimed)


def find_projects(sources: Sequence[Place], toolchain: Toolchain, max_lines: int) -> Found:
    found = Found()
    for source in sources:
        place = Folder.at(source)
        path = Path(place.url)
        if path.name == DATABASE and not place.is_local:
            raise RepairforgeError(f"{place}: a project must be on this machine's disk.")
        if path.name == DATABASE:
            project = read_database(path, toolchain)
            project.argument = _argument(path, project)
            found.projects.append(project)
        elif place.is_local and path.is_dir():
            _search_folder(path, found, toolchain, max_lines)
        else:
            found.others.append(source)
    _name_apart(found.projects)
    return found


def _search_folder(given: Path, found: Found, toolchain: Toolchain, max_lines: int) -> None:
    folder = real_path(given)
    first = islice(walk(folder), _MOST_FILES_TO_SEARCH)
    if not any(path.name == DATABASE or path.suffix.lower() in HEADER_SUFFIXES for path in first):
        found.others.append(given)
        return
    paths = list(walk(folder))
    projects = [read_database(one, toolchain) for one in _databases(folder, paths)]
    found.projects += projects
    if (projects and folder.is_relative_to(projects[0].bounds.root)) or folder / DATABASE in paths:
        projects[0].argument = given.name
        return
    taken = [one for project in projects for one in project.bounds.folders.values()]
    taken = [one for one in taken if one not in toolchain.include_links.values()]
    free = [path for path in paths if not any(map(path.is_relative_to, taken))]
    loose = read_folder(folder, free, toolchain, max_lines)
    if loose.files:
        loose.name = given.name
        found.projects.append(loose)
    if loose.is_whole_folder and (loose.files or projects):
        (loose if loose.files else projects[0]).argument = given.name
        return
    claimed = {*paths} - {*free} | {file.path for file in loose.files}
    found.claimed.update(str(given / path.relative_to(folder)) for path in claimed)
    found.others.append(given)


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
    """A project's name is its rows' `source`, and so the name of its context."""
    repeated = Counter(project.name for project in projects)
    for project in projects:
        if repeated[project.name] > 1:
            project.name = f"{project.bounds.root.parent.name}-{project.name}"
        project.name = project.name.encode(errors="replace").decode() or "project"
    for name, count in Counter(project.name for project in projects).items():
        if count > 1:
            raise RepairforgeError(f"The project {name} is given twice. Give one build of it.")
