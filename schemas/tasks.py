"""A task: a whole project whose build fails, and the patch that mends it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from .records import Language

_TEXT, _NUMBER = pa.string(), pa.int32()
_EXCERPT = pa.struct({"path": _TEXT, "first_line": _NUMBER, "last_line": _NUMBER})

TASK_COLUMNS: dict[str, tuple[pa.DataType, str]] = {
    "id": (_TEXT, "A hash of the project's name, the fix and any commit, the same on every run."),
    "project": (_TEXT, "The name of the project's folder. Its files are in `context/`."),
    "language": (_TEXT, "`c` or `cpp`: that of the source that fails first."),
    "license": (_TEXT, "The project's licence, if known."),
    "origin": (_TEXT, "`synthetic`; or, from git history, `replayed` or `real`."),
    "kinds": (pa.list_(_TEXT), "The kind of each cause, in the order that they show."),
    "difficulty": (_TEXT, "`easy`, `medium` or `hard`."),
    "build_log": (_TEXT, "What `make` prints in the checkout, with the project's own paths."),
    "error_path": (_TEXT, "The file of the first error; null for a link error."),
    "error_line": (_NUMBER, "Its line, from 1; null for a link error."),
    "error_message": (_TEXT, "The first error as printed, with any `[-Werror=...]`."),
    "error_class": (_TEXT, "The message less its names, types, numbers and hints."),
    "fix_patch": (_TEXT, "A unified diff that `git apply` takes in the checkout."),
    "change": (_TEXT, "The intended change that broke the build, already applied; or null."),
    "first_source": (_TEXT, "The source that `make` compiles first."),
    "excerpts": (
        pa.list_(_EXCERPT),
        "The lines of the broken project that the fix needs: `path`, `first_line`, `last_line`.",
    ),
    "problem": (_TEXT, "The project, file or commit that is on only one side of the splits."),
    "compiler": (_TEXT, "The compiler and its version."),
    "commit": (_TEXT, "The commit that the fix is from; null for a synthetic task."),
    "date": (_TEXT, "The day of that commit in UTC, as `2024-05-31`; null for a synthetic task."),
}
TASK_SCHEMA = pa.schema({name: kind for name, (kind, _) in TASK_COLUMNS.items()})
# A set of synthetic tasks need not have these.
HISTORY_COLUMNS = ("commit", "date")


class Excerpt(NamedTuple):
    path: str
    first_line: int
    last_line: int


@dataclass(frozen=True, kw_only=True, slots=True)
class Task:
    """`TASK_COLUMNS` says what each field means. With its fix applied, it is the stored project."""

    id: str
    project: str
    language: Language
    license: str | None
    origin: str = "synthetic"
    kinds: Sequence[str]
    difficulty: str
    build_log: str
    error_path: str | None
    error_line: int | None
    error_message: str
    error_class: str
    fix_patch: str
    change: str | None
    first_source: str
    excerpts: Sequence[Excerpt]
    problem: str
    compiler: str
    commit: str | None = None
    date: str | None = None


def tasks_table(tasks: Sequence[Task]) -> pa.Table:
    return pa.Table.from_pylist([asdict(task) for task in tasks], TASK_SCHEMA)


def task_from_row(row: Mapping[str, Any]) -> Task:
    fields: dict[str, Any] = {name: row[name] for name in TASK_COLUMNS}
    fields["excerpts"] = [Excerpt(**one) for one in fields["excerpts"]]
    return Task(**fields)
