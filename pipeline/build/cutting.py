"""The steps that cut projects. Any worker can do any of them, and doing one twice is harmless.

Sources are cut first. They show which source includes each header, and then headers are cut.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...compiler import Compiler
from ...files.folder import Folder
from ...project.project import Project
from ...project.snapshot import Snapshot, take_snapshot
from ...schemas import Drop, RepairforgeError
from ..sources.projects.archived import unpacked
from ..sources.projects.cuts import CutFile, Cutting
from ..sources.projects.finding import BAD_PROJECT, find_projects
from ..sources.projects.opening import Target
from .cut_store import SNAPSHOTS, CutStore, pack_snapshot
from .settings import Settings


class Given(NamedTuple):
    """A project whose snapshot is stored, or an `archive` that may hold projects."""

    key: str
    name: str
    archive: tuple[Folder, str] | None = None


class FileJob(NamedTuple):
    project: str
    target: Target


@dataclass(frozen=True)
class CuttingSteps:
    """With `most`, only so many of each project's sources and of its headers are cut."""

    store: CutStore
    settings: Settings
    most: int | None = None

    def source_tasks(self, given: Given) -> Iterator[FileJob]:
        for key in self.projects_in(given):
            numbers, _ = self.numbers(self.store.snapshot(key))
            done = self.store.numbers_done(key)
            yield from (FileJob(key, Target(number)) for number in numbers if number not in done)

    def header_tasks(self, given: Given) -> Iterator[FileJob]:
        for key in self.projects_in(given):
            snapshot, done = self.store.snapshot(key), self.store.numbers_done(key)
            sources, headers = self.numbers(snapshot)
            if waiting := [number for number in headers if number not in done]:
                cut, files = self.store.files(key, sources), snapshot.files
                yield from (
                    FileJob(key, _with_includer(at, str(files[at].path), cut)) for at in waiting
                )

    def cut(self, task: FileJob, compiler: Compiler) -> Iterator[str]:
        key, settings = f"{task.project}/{task.target.number}", self.settings
        project = self.store.project(task.project)
        cutting = Cutting(project, settings.reading, settings.max_lines, key)
        file, records = cutting.cut(task.target, compiler)
        self.store.add_records(key, records)
        self.store.add_file(key, file)
        yield key

    def numbers(self, snapshot: Snapshot) -> tuple[range, range]:
        """Those of the sources, and those of the headers."""
        every = range(len(snapshot.files))
        return every[: len(snapshot.sources)][: self.most], every[len(snapshot.sources) :][
            : self.most
        ]

    def projects_in(self, given: Given) -> list[str]:
        """Their keys. An archive of separate programs has none."""
        if given.archive is None:
            return [given.key]
        folder, mark = self.store.folder, f"{SNAPSHOTS}/{given.key}.keys"
        if not folder.exists(mark):
            packed = list(self._open_archive(given.name, *given.archive))
            keys = [f"{given.key}-{number}" for number in range(len(packed))]
            for key, one in zip(keys, packed, strict=True):
                self.store.add_project(key, one)
            self.store.write(mark, " ".join(keys).encode())
        return folder.read(mark).decode().split()

    def _open_archive(self, name: str, folder: Folder, file: str) -> Iterator[tuple[bytes, bytes]]:
        settings = self.settings
        try:
            with unpacked(folder, file, settings.reading) as top:
                found = find_projects([top] if top else [], settings.toolchain, settings.max_lines)
                for project in () if found.others else found.projects:
                    is_alone = len(found.projects) == 1
                    project.name = name if is_alone else f"{name}-{project.name}"
                    yield pack_project(project, settings)[1]
                yield from (pack_snapshot(failed_project(one)) for one in found.failed)
        except (RepairforgeError, NotADirectoryError, FileExistsError) as error:
            yield pack_snapshot(failed_project(Drop(name, BAD_PROJECT, f"{file}: {error}", name)))


def pack_project(project: Project, settings: Settings) -> tuple[str, tuple[bytes, bytes]]:
    """Its snapshot's digest, and what `CutStore.add_project` takes."""
    try:
        snapshot = take_snapshot(project, settings.toolchain, vendored=settings.vendored)
        return snapshot.digest(), pack_snapshot(snapshot)
    except (RepairforgeError, PermissionError) as error:
        message = project.bounds.without_absolute_paths(f"{project.name}: {error}")
        snapshot = failed_project(Drop(project.name, BAD_PROJECT, message, project.name))
        return snapshot.digest(), pack_snapshot(snapshot)


def failed_project(dropped: Drop) -> Snapshot:
    """One project that cannot be read costs no other: it is a single drop."""
    left_out = [replace(dropped, source="")]
    return Snapshot(
        name=dropped.source, texts={}, folders=[], sources=[], headers=[], left_out=left_out
    )


def _with_includer(number: int, path: str, sources: Sequence[CutFile]) -> Target:
    """The source in which most of the header is active: only one may define `X_IMPLEMENTATION`."""
    including = [one for one in sources if one.as_includer and path in one.includes]
    best = max(including, key=lambda one: one.includes[path][0], default=None)
    if best is None or best.as_includer is None:
        return Target(number)
    return Target(number, best.as_includer._replace(is_forced=best.includes[path][1]))
