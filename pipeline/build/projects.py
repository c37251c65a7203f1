"""Takes a run's projects from their snapshots to records that the plan can read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...files.atomic import open_new
from ...files.folder import Folder
from ...project.project import Project
from ...schemas import content_hash
from ..sources.archives import is_archive
from ..sources.listing import Listing
from ..sources.parts import Part, is_record, read_part
from ..sources.projects.archived import archive_stem
from ..sources.projects.finding import Found, unused_name
from .coverage import NOTES, PROJECTS
from .cut_store import CutStore, pack_snapshot, record_line, records_path
from .cutting import CuttingSteps, Given, failed_project, pack_project
from .exclusion import Exclusion
from .gathering import Gathered, gather
from .placement import Placement, place_pieces
from .settings import Settings
from .workers import Spread, Workers
from .workspace import Workspace

# A larger archive is a data set of programs, and is not read once more to look for a project.
_LARGEST_ARCHIVE = 2 << 30
# With --limit, more and more files are cut until they hold enough records.
_FIRST_ROUND, _GROWTH = 4, 4


class _Snapshot(NamedTuple):
    """A local project's packed snapshot, kept in `files` until the output is ready for it."""

    given: Given
    described: dict[str, str]
    files: tuple[Path, ...]


@dataclass
class Projects:
    """`others` are the run's other sources, among which an archive may turn out to be a project."""

    snapshots: list[_Snapshot]
    others: Sequence[Listing]
    settings: Settings

    @classmethod
    def of(
        cls,
        found: Found,
        others: Sequence[Listing],
        settings: Settings,
        workers: Workers,
        scratch: Path,
    ) -> "Projects":
        taken = workers.map(partial(_take_snapshot, settings, scratch), enumerate(found.projects))
        snapshots = [one for _, one in sorted(taken)]
        for number, dropped in enumerate(found.failed, len(snapshots)):
            failed = failed_project(dropped)
            snapshots.append(
                _kept(number, failed.name, "", failed.digest(), pack_snapshot(failed), scratch)
            )
        return cls(snapshots, others, settings)

    def describe(self) -> list[dict[str, str]]:
        """As the manifest lists them among the sources."""
        return [one.described for one in self.snapshots]

    def stored(self, store: CutStore) -> list[Given]:
        """Every project and archive, once the snapshots are where workers can read them."""
        for given, _, files in self.snapshots:
            if not store.has_project(given.key):
                store.add_project(given.key, [file.read_bytes() for file in files])
        return [*(one.given for one in self.snapshots), *self._archives()]

    def cut(
        self, workspace: Workspace, spread: Spread, workers: Workers, exclusion: Exclusion
    ) -> tuple[list[Listing], list[Listing]]:
        """The listings of all the run's records, and of all that they must not resemble.

        A file that an earlier run has cut is not cut again.
        """
        every = self.stored(store := CutStore(workspace.folder))
        steps, chosen = self._cut_enough(CuttingSteps(store, self.settings), every, spread)
        keys = {given: steps.projects_in(given) for given in chosen}
        others = _without({given.archive for given in chosen if keys[given]}, self.others)
        projects = [key for own in keys.values() for key in own]
        gathered = list(workers.map(partial(gather, steps, workspace), projects))
        excluded, functions = exclusion.stored(store, by_function=bool(gathered))
        if not gathered:
            return others, excluded
        gathered.sort(key=lambda one: one.name)
        way, placements = place_pieces(gathered, self.settings, functions)
        _record(gathered, way, workspace)
        return [*others, *self._listings(gathered, placements, others, store)], excluded

    def _archives(self) -> Iterator[Given]:
        taken, settings = {one.given.name for one in self.snapshots}, self.settings
        for listing in self.others:
            for part in listing.parts:
                for name in filter(is_archive, part.names if part.size <= _LARGEST_ARCHIVE else ()):
                    if not (part.span or name in part.passed_over):
                        made = ascii((listing.digest, name, settings.describe(), len(taken)))
                        stem = unused_name(archive_stem(name), taken)
                        yield Given(content_hash(made), stem, (part.folder, name))

    def _cut_enough(
        self, steps: CuttingSteps, every: Sequence[Given], spread: Spread
    ) -> tuple[CuttingSteps, Sequence[Given]]:
        limit = self.settings.reading.limit
        steps = replace(steps, most=None if limit is None else _FIRST_ROUND)
        while True:
            chosen = every[: steps.most]
            if chosen:
                spread("Cutting sources", chosen, steps.source_tasks, steps.cut)
            if with_projects := [given for given in chosen if steps.projects_in(given)]:
                spread("Cutting headers", with_projects, steps.header_tasks, steps.cut)
            if limit is None or steps.most is None:
                return steps, chosen
            records, is_all = 0, len(chosen) == len(every)
            for key in (key for given in with_projects for key in steps.projects_in(given)):
                sources, headers = steps.numbers(snapshot := steps.store.snapshot(key))
                records += sum(
                    len(one.shares) for one in steps.store.files(key, (*sources, *headers))
                )
                is_all &= len(sources) + len(headers) == len(snapshot.files)
            if records >= limit or is_all:
                return steps, chosen
            steps = replace(steps, most=steps.most * _GROWTH)

    def _listings(
        self,
        gathered: Sequence[Gathered],
        placements: Mapping[str, Placement],
        others: Sequence[Listing],
        store: CutStore,
    ) -> Iterator[Listing]:
        reading = self.settings.reading
        if (remaining := reading.limit) is not None:
            parts = (part for listing in others for part in listing.parts)
            remaining -= sum(is_record(one) for at in parts for one in read_part(at, reading))
        for project in gathered:
            template = Part(source=project.name, folder=store.folder, names=(), stored=True)
            own = []
            for key, (records, size) in project.stored.items():
                if remaining is not None and remaining <= 0:
                    break
                amend, stored = placements.get(key), key
                if remaining is not None and remaining < records:
                    store.add_records(stored := f"{key}-first", store.records(key)[:remaining])
                own.append(replace(template, names=(records_path(stored),), size=size, amend=amend))
                remaining = None if remaining is None else remaining - records
            yield Listing(project.name, "", own, "")


def _take_snapshot(
    settings: Settings, scratch: Path, numbered: tuple[int, Project]
) -> Iterator[tuple[int, _Snapshot]]:
    number, project = numbered
    digest, packed = pack_project(project, settings)
    yield number, _kept(number, project.name, project.argument, digest, packed, scratch)


def _kept(
    number: int, name: str, argument: str, digest: str, packed: Sequence[bytes], scratch: Path
) -> _Snapshot:
    files = tuple(scratch / f"{number}.{part}" for part in range(len(packed)))
    for file, content in zip(files, packed, strict=True):
        with open_new(file) as stream:
            stream.write(content)
    described = {"name": name, "argument": argument, "digest": digest}
    return _Snapshot(Given(digest, name), described, files)


def _without(
    archives: set[tuple[Folder, str] | None], listings: Sequence[Listing]
) -> list[Listing]:
    def rest(part: Part) -> Part:
        return replace(
            part, names=tuple(one for one in part.names if (part.folder, one) not in archives)
        )

    return [
        replace(one, parts=[part for part in map(rest, one.parts) if part.names])
        for one in listings
    ]


def _record(gathered: Sequence[Gathered], way: str, workspace: Workspace) -> None:
    """What the manifest will say of the projects, and the notes on their flags."""
    contexts = [{"name": one.name, "sha256": one.context} for one in gathered if one.context]
    projects = [{"name": one.name, "split_by": way, **one.provenance} for one in gathered]
    workspace.write_json(PROJECTS, {"context": contexts, "projects": projects})
    if notes := [note for one in gathered for note in one.notes]:
        workspace.write(f"dropped/{NOTES}", b"".join(map(record_line, notes)))
