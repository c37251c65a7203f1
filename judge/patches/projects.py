"""A task as the judge takes it."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...project.codebase import Codebase, Step
from ...project.stored_tasks import StoredTasks, broken_files, exported_codebase
from ...schemas.tasks import Task

# What the judge needs of a task. An `rl` export has these, and `context`.
TASK_FIELDS = ("fix_patch", "change", "first_source", "error_path", "error_line")
# Each commit that a task is from counts as one.
_MOST_PROJECTS = 1024


class TrueCode(NamedTuple):
    """A source's compressed assembly, and the flags besides its own that gave it."""

    assembly: bytes
    flags: tuple[str, ...]


@dataclass(eq=False)
class TrueProject:
    """What every true fix gives. Its tasks and all threads share `code`, which is a cache."""

    codebase: Codebase
    code: dict[tuple[str, Step], TrueCode | str] = field(default_factory=dict)


class BrokenProject(NamedTuple):
    """It may be a stranger's."""

    project: TrueProject
    fix_patch: str
    change: str | None
    first_source: str
    error_path: str | None = None
    error_line: int | None = None

    @classmethod
    def of_task(cls, task: Task, project: TrueProject) -> "BrokenProject":
        return cls(project, *(getattr(task, name) for name in TASK_FIELDS))

    @classmethod
    def of_stored(cls, stored: StoredTasks, task: Task) -> "BrokenProject":
        return cls.of_task(task, _stored_project(stored, task.project, task.commit))

    @classmethod
    def of_exported(cls, row: Mapping[str, Any], export: str | None = None) -> "BrokenProject":
        """`row` is of an `rl` export, which lies in the folder `export` if that is known."""
        return cls(_exported_project(row["context"], export), *map(row.get, TASK_FIELDS))  # type: ignore[arg-type]

    @property
    def files(self) -> Mapping[str, str]:
        """All of the broken project's."""
        return _files(self.project, self.fix_patch)


def is_exported_task(row: Mapping[str, Any]) -> bool:
    """Whether it has values that `export` could have written for a task."""
    return (
        all(isinstance(row.get(name), str) for name in ("fix_patch", "first_source", "context"))
        and all(isinstance(row.get(name), str | None) for name in ("change", "error_path"))
        and isinstance(row.get("error_line"), int | None)
    )


@functools.lru_cache(maxsize=_MOST_PROJECTS)
def _stored_project(stored: StoredTasks, name: str, commit: str | None) -> TrueProject:
    return TrueProject(stored.project(name).codebase(commit))


@functools.lru_cache(maxsize=_MOST_PROJECTS)
def _exported_project(reference: str, export: str | None) -> TrueProject:
    return TrueProject(exported_codebase(reference, export))


@functools.lru_cache(maxsize=64)
def _files(project: TrueProject, fix_patch: str) -> Mapping[str, str]:
    files = {**project.codebase.files, **broken_files(project.codebase, fix_patch)}
    return {path: text for path, text in files.items() if text is not None}
