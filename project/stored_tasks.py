"""A finished set of tasks, with the projects that they break."""

import functools
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..files import Place
from ..files.corpus import Corpus
from ..files.patch import PatchError, apply_patch
from ..schemas import RepairforgeError
from ..schemas.manifest import context_path
from ..schemas.tasks import Task, task_from_row
from .codebase import Codebase
from .context_references import archive_of, context_reference
from .stored_project import StoredProject


class ExportedContext(NamedTuple):
    """`reference` is a row's `context`. The export holds `archive` once, at `path`."""

    reference: str
    path: str
    archive: bytes


class StoredTasks:
    """They may be a stranger's."""

    def __init__(self, place: Place) -> None:
        self.corpus = Corpus(place, records="tasks")
        self._projects: dict[str, StoredProject] = {}
        self._exported: dict[str, str] = {}

    def tasks(self, split: str | None = None) -> Iterator[Task]:
        return map(task_from_row, self.corpus.rows(split))

    def task(self, task_id: str) -> Task:
        """By its id, or by a start of it that no other has."""
        found = []
        for shard in self.corpus.shards():
            ids = self.corpus.read(shard, ["id"])["id"].to_pylist()
            found += [(shard, at) for at, one in enumerate(ids) if one.startswith(task_id)]
        if len(found) != 1:
            count = "several tasks whose id begins with" if found else "no task with the id"
            raise RepairforgeError(f"{self.corpus.folder} has {count} {task_id!r}.")
        shard, at = found[0]
        return task_from_row(self.corpus.read(shard).slice(at, 1).to_pylist()[0])

    def codebase_of(self, task: Task) -> Codebase:
        """The task's project when it is mended. Tasks that share one get the same object."""
        return self.project(task.project).codebase(task.commit)

    def context_of(self, task: Task) -> ExportedContext:
        """What an export needs so that `exported_codebase` can give the same."""
        archive = self.project(task.project).archive
        if task.project not in self._exported:
            self._exported[task.project] = context_reference(archive)
        path = self._exported[task.project]
        return ExportedContext(f"{path}#{task.commit}" if task.commit else path, path, archive)

    def project(self, name: str) -> StoredProject:
        if name not in self._projects:
            if (archive := self.corpus.context(name)) is None:
                raise RepairforgeError(f"{self.corpus.folder} lacks the project {name!r}.")
            self._projects[name] = StoredProject(archive, context_path(name))
        return self._projects[name]


def exported_codebase(reference: str, export: str | None = None) -> Codebase:
    """`reference` is a row's `context`. Its export lies in the folder `export`, if known."""
    path, _, commit = reference.partition("#")
    return _exported_project(path, export).codebase(commit or None)


@functools.lru_cache(maxsize=64)
def _exported_project(path: str, export: str | None) -> StoredProject:
    return StoredProject(archive_of(path, export), path)


def broken_files(codebase: Codebase, fix_patch: str) -> Mapping[str, str | None]:
    """The files in which a task differs from its stored project, which is the task mended."""
    try:
        changed = apply_patch(codebase.files, reversed_patch(fix_patch))
    except PatchError as error:
        raise RepairforgeError(f"A task's fix does not fit {codebase.name}: {error}") from None
    if not changed.keys() <= codebase.files.keys():
        raise RepairforgeError(f"A task's fix names a file that {codebase.name} does not have.")
    return changed


def reversed_patch(patch: str) -> str:
    """For one that `make_patch` wrote, and that changes files in place."""
    lines, is_in_hunk = [], False
    for line in patch.split("\n"):
        is_in_hunk = line.startswith("@@") or (is_in_hunk and not line.startswith("diff --git"))
        if line.startswith("@@"):
            line = re.sub(r"^@@ -(\S+) \+(\S+)", r"@@ -\2 +\1", line)
        elif is_in_hunk and line.startswith(("+", "-")):
            line = {"+": "-", "-": "+"}[line[0]] + line[1:]
        lines.append(line)
    return "\n".join(lines)
