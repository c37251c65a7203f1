"""What a format of export makes of each task."""

from collections.abc import Iterator
from typing import Any

from ....judge.patches import BrokenProject
from ....judge.patches.projects import TASK_FIELDS
from ....project.stored_tasks import ExportedContext, StoredTasks
from ....schemas.tasks import Task
from .examples import Recipe
from .folder import ExportWriter
from .formats import FORMATS, REWARDED_FORMATS, user_turn
from .splits import split_files
from .task_prompts import agent_prompts, task_prompts

_DESCRIBING = ("project", "language", "origin", "kinds", "date", "compiler")
# `datasets` cannot give a type to a column whose first rows are all null.
_FOR_NULL = {"change": "", "date": "", "error_path": "", "error_line": 0}


class TaskFormat:
    """It gets each task that the options have chosen. This one writes a prompt and a patch."""

    def __init__(self, recipe: Recipe, writer: ExportWriter) -> None:
        self.recipe, self.writer = recipe, writer
        self._files = split_files(recipe.format, writer)
        self._archives: set[str] = set()

    def claim(self, split: str) -> None:
        """Called before any work, for each split that has tasks."""
        self._files.claim(split)

    def add(self, task: Task, stored: StoredTasks, split: str) -> str | None:
        """Returns a key of `LEFT_OUT` if the task is not written."""
        files = BrokenProject.of_stored(stored, task).files
        prompts = task_prompts(task, files, self.recipe.template)
        if (prompt := self.first_that_fits(prompts, task.fix_patch)) is None:
            return "too_long"
        columns = FORMATS[self.recipe.format](prompt, task.fix_patch)
        if self.recipe.format in REWARDED_FORMATS:
            columns |= self.for_reward(task, stored.context_of(task))
        self.write(task, split, columns)
        return None

    def rows_for(self, task: Task) -> int:
        """How many rows `add` wrote for a task that it did not leave out."""
        return 1

    def finish(self) -> None:
        """Called after the last task."""
        self._files.finish()

    def write(self, task: Task, split: str, columns: dict[str, Any]) -> None:
        more = {"difficulty": task.difficulty, "license": task.license or ""}
        self._files.add(split, {"id": task.id, **columns, **more})

    def first_that_fits(self, prompts: Iterator[str], answer: str = "") -> str | None:
        if limit := self.recipe.limit:
            room = limit.most - limit.chat_template - limit.count(answer)
            prompts = (one for one in prompts if limit.count(one) <= room)
        return next(prompts, None)

    def for_reward(self, task: Task, context: ExportedContext) -> dict[str, Any]:
        """The columns that a judge needs. The project is stored once, beside the rows."""
        if context.path not in self._archives:
            self._archives.add(context.path)
            self.writer.append(context.path, context.archive)
        columns = {name: getattr(task, name) for name in (*_DESCRIBING, *TASK_FIELDS)}
        columns |= {name: columns[name] or one for name, one in _FOR_NULL.items()}
        return columns | {"context": context.reference}


class AgentFormat(TaskFormat):
    """Rows for `BuildRepair`. A prompt has no excerpts: to find the place is part of the task."""

    def add(self, task: Task, stored: StoredTasks, split: str) -> str | None:
        if (prompt := self.first_that_fits(agent_prompts(task, self.recipe.template))) is None:
            return "too_long"
        for_reward = self.for_reward(task, stored.context_of(task))
        self.write(task, split, {"prompt": user_turn(prompt), **for_reward})
        return None
