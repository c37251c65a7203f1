"""The tasks to evaluate on: those of a set of tasks, or of its `rl` or `agent` export."""

import datetime
import functools
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, NamedTuple

from ...files import Place, Warn, json_lines
from ...files.corpus import Corpus
from ...files.encoding import UTF8
from ...files.folder import Folder
from ...files.json_lines import is_json_lines
from ...judge.patches import BrokenProject
from ...judge.patches.projects import is_exported_task
from ...pipeline.corpus.export.folder import read_record, split_file
from ...pipeline.corpus.export.task_prompts import ASKS_FOR_PATCH
from ...project.stored_tasks import StoredTasks
from ...schemas import Language, RepairforgeError
from ...schemas.tasks import Task
from ..single_step import no_rows
from .problems import exported_rows, is_corpus, sample_in_order


class TaskLabels(NamedTuple):
    """What figures are grouped and tasks are chosen by. `kind` is that of the first cause."""

    id: str
    language: str
    kind: str
    origin: str
    difficulty: str
    date: str | None

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "TaskLabels":
        kinds = row.get("kinds")
        named = {**row, "kind": kinds[0] if isinstance(kinds, list) and kinds else None}
        labels = {name: str(named.get(name) or "unknown") for name in cls._fields[:-1]}
        return cls(**labels, date=str(row.get("date") or "")[:10] or None)


class TaskProblem(NamedTuple):
    """`stored` is a set's task or an export's row. `open` unpacks its project.

    An exported row's prompt is either an agent's, and `needs_tools`, or one that asks for a patch.
    """

    labels: TaskLabels
    stored: Task | Mapping[str, Any]
    open: Callable[[], BrokenProject]
    compiler: str | None
    needs_tools: bool = False

    @property
    def can_use_tools(self) -> bool:
        return self.needs_tools or isinstance(self.stored, Task)


@dataclass(frozen=True, kw_only=True)
class TaskChoice:
    """`after` keeps only the tasks whose commit is from a later day. `limit` samples the rest."""

    split: str = "test"
    language: Language | None = None
    origins: Collection[str] = ()
    after: datetime.date | None = None
    limit: int | None = None
    seed: int = 0
    encoding: str = UTF8


def holds_tasks(source: Place, encoding: str = UTF8) -> bool:
    """Whether it is a set of tasks, an export of one, or a file of an `rl` or `agent` export."""
    if is_corpus(source):
        return Corpus(source, records=None).holds_tasks
    if not is_json_lines(source):
        return (read_record(Folder.at(source)) or {}).get("records") == "tasks"
    first = (row for _, row in islice(json_lines.read_rows(source, encoding), 1))
    return any(isinstance(row, dict) and is_exported_task(row) for row in first)


def choose_tasks(
    source: Place, choice: TaskChoice, warn: Warn
) -> tuple[list[TaskProblem], list[str]]:
    """Those chosen, in the source's order; and the id of every task in the split."""
    every = list((_of_set if is_corpus(source) else _of_export)(source, choice))
    if not every:
        raise no_rows(source, choice.split)
    chosen = [one for one in every if choice.language in (None, one.labels.language)]
    chosen = [one for one in chosen if not choice.origins or one.labels.origin in choice.origins]
    if choice.after:
        if undated := sum(one.labels.date is None for one in chosen):
            warn(f"--after leaves out {undated:,} tasks that come from no commit, and have no date")
        chosen = [one for one in chosen if (one.labels.date or "") > choice.after.isoformat()]
    if not chosen:
        given = {"--language": choice.language, "--origin": choice.origins, "--after": choice.after}
        raise RepairforgeError(
            f"None of the {len(every):,} {choice.split} tasks in {source} matches "
            f"{' and '.join(flag for flag, one in given.items() if one)}."
        )
    return sample_in_order(chosen, choice.limit, choice.seed), [one.labels.id for one in every]


def _of_set(source: Place, choice: TaskChoice) -> Iterator[TaskProblem]:
    stored = StoredTasks(source)
    for task in stored.tasks(choice.split):
        opening = functools.partial(BrokenProject.of_stored, stored, task)
        yield TaskProblem(TaskLabels.of(asdict(task)), task, opening, task.compiler)


def _of_export(source: Place, choice: TaskChoice) -> Iterator[TaskProblem]:
    if not is_json_lines(source):
        if not (folder := Folder.at(source)).exists(split_file(choice.split)):
            return
        source = f"{folder.url}/{split_file(choice.split)}"
    record = read_record(Folder.holding(source)[0])
    for row, export in exported_rows(source, choice.encoding, is_exported_task):
        asks_for_patch = ASKS_FOR_PATCH in str(row.get("prompt"))
        needs_tools = record.get("format") == "agent" if record else not asks_for_patch
        opening = functools.partial(BrokenProject.of_exported, row, export)
        yield TaskProblem(TaskLabels.of(row), row, opening, row.get("compiler"), needs_tools)
