"""Scores a model's patches to tasks: those of a set of tasks, or of its `rl` export."""

import functools
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from ...compiler import Toolchain
from ...files import Place, Progress, Warn, json_lines
from ...files.corpus import Corpus
from ...files.encoding import UTF8
from ...files.folder import Folder
from ...files.json_lines import is_json_lines
from ...judge.patches import BrokenProject, TrueProject, judge_patches, patch_judges
from ...judge.patches.projects import is_exported_task
from ...judge.verdicts import Verdict
from ...llm.client import Message
from ...pipeline.corpus.export.folder import read_record, split_file
from ...pipeline.corpus.export.task_prompts import load_task_template, task_prompts
from ...project.stored_tasks import StoredTasks
from ...schemas import Language, RepairforgeError
from ...schemas.tasks import Task
from ..single_step import no_rows
from .predictions import ask_model, read_predictions
from .problems import exported_rows, is_corpus, sample_in_order

if TYPE_CHECKING:
    from ...llm.client import Endpoint


class PatchAssessment(NamedTuple):
    """Each list has one entry for each task. `kinds` are those of their first causes."""

    ids: list[str]
    answers: list[str | None]
    verdicts: list[Verdict]
    kinds: list[str]
    difficulties: list[str]


class _Problem(NamedTuple):
    """`asked` is an exported row's own prompt, or else the task to write one for."""

    id: str
    broken: BrokenProject
    language: str
    kinds: Sequence[str]
    difficulty: str
    asked: Task | str | list[Message]


def holds_tasks(source: Place, encoding: str = UTF8) -> bool:
    """Whether it is a set of tasks, an export of one, or a file of an `rl` export of one."""
    if is_corpus(source):
        return Corpus(source, records=None).holds_tasks
    if not is_json_lines(source):
        return (read_record(Folder.at(source)) or {}).get("records") == "tasks"
    first = (row for _, row in islice(json_lines.read_rows(source, encoding), 1))
    return any(isinstance(row, dict) and is_exported_task(row) for row in first)


def assess_patches(
    source: Place,
    *,
    predictions: Place | None = None,
    endpoint: "Endpoint | None" = None,
    requests: int = 4,
    encoding: str = UTF8,
    split: str = "test",
    language: Language | None = None,
    limit: int | None = None,
    seed: int = 0,
    toolchain: Toolchain | None = None,
    workers: int | None = None,
    progress: Progress = lambda done, total: None,
    warn: Warn = lambda _: None,
) -> PatchAssessment:
    """The verdicts on `predictions`, or on the answers of `endpoint`, `requests` at a time."""
    if bool(predictions) == bool(endpoint):
        raise RepairforgeError(
            f"{source} holds tasks. Give their answers by either --predictions or --endpoint."
        )
    every = list(
        _of_set(source, split) if is_corpus(source) else _of_export(source, split, encoding)
    )
    chosen = [one for one in every if language in (None, one.language)]
    if not (problems := sample_in_order(chosen, limit, seed)):
        raise no_rows(source, split)
    ids, tasks = [one.id for one in problems], [one.broken for one in problems]
    with patch_judges(toolchain, workers) as pool:
        # A missing compiler is found before any answer is paid for.
        pool.map(lambda judge, one: judge.prepare(one), list({task.project for task in tasks}))
        if endpoint:
            answers = ask_model(endpoint, list(map(_question, problems)), requests, progress, warn)
        else:
            every_id = [one.id for one in every]
            answers = read_predictions(predictions or "", ids, every_id, encoding, warn)
        verdicts = judge_patches(pool, tasks, answers, progress=progress)
    if unjudged := [one.reason for one in verdicts if one.equivalent is None]:
        warn(f"{len(unjudged):,} answers are left out of the figures. The first {unjudged[0]}")
    kinds = [one.kinds[0] if one.kinds else "unknown" for one in problems]
    return PatchAssessment(ids, answers, verdicts, kinds, [one.difficulty for one in problems])


def _of_set(source: Place, split: str) -> Iterator[_Problem]:
    stored = StoredTasks(source)
    project = functools.cache(lambda name: TrueProject(stored.codebase(name)))
    for task in stored.tasks(split):
        broken = BrokenProject.of_task(task, project(task.project))
        yield _Problem(task.id, broken, task.language, task.kinds, task.difficulty, task)


def _of_export(source: Place, split: str, encoding: str) -> Iterator[_Problem]:
    if not is_json_lines(source):
        if not (folder := Folder.at(source)).exists(split_file(split)):
            return
        source = f"{folder.url}/{split_file(split)}"
    for row, export in exported_rows(source, encoding, is_exported_task):
        kinds = row.get("kinds")
        yield _Problem(
            row["id"],
            BrokenProject.of_exported(row, export),
            str(row.get("language")),
            list(map(str, kinds)) if isinstance(kinds, list) else [],
            str(row.get("difficulty") or "unknown"),
            row.get("prompt") or "",
        )


def _question(problem: _Problem) -> list[Message]:
    if isinstance(asked := problem.asked, Task):
        asked = next(task_prompts(asked, problem.broken.files, _default_template()))
    return asked if isinstance(asked, list) else [{"role": "user", "content": str(asked)}]


_default_template = functools.cache(lambda: load_task_template(None))
