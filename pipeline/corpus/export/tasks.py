"""Writes sets of tasks as single prompts, whose answer is a patch."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ....files import Progress
from ....judge.patches import BrokenProject, TrueProject
from ....judge.patches.projects import TASK_FIELDS
from ....project.codebase import TOP
from ....project.context_references import context_reference
from ....project.stored_tasks import StoredTasks
from ....schemas import SPLITS
from ....schemas.tasks import Task
from .examples import Recipe
from .folder import NOTICES, ExportWriter, notices_in, split_file
from .formats import FORMATS, REWARDED_FORMATS
from .task_prompts import task_prompts


class TaskExport:
    """`most_per_source` bounds the tasks that fail first in one source file."""

    def __init__(
        self,
        sets: Sequence[StoredTasks],
        recipe: Recipe,
        most_per_source: int | None,
        writer: ExportWriter,
    ) -> None:
        self._sets, self._recipe, self._most, self._writer = sets, recipe, most_per_source, writer
        self.counts, self.left_out = Counter[str](), Counter[str]()
        self.faults: set[str] = set()
        self._taken = Counter[tuple[str, str]]()
        self._projects: dict[tuple[StoredTasks, str], tuple[TrueProject, str]] = {}
        self._notices: dict[str, str] = {}
        self._split_of: dict[tuple[str, str], str] = {}
        self._ids: set[str] = set()

    def write(self, progress: Progress) -> None:
        parts = [(split, one) for split in SPLITS for one in self._sets if one.corpus.shards(split)]
        for split, _ in parts:
            self._writer.claim(split_file(split))
        total = sum(one.corpus.manifest.rows for one in self._sets)
        tasks = ((split, one, task) for split, one in parts for task in one.tasks(split))
        for done, (split, stored, task) in enumerate(tasks, 1):
            source = task.project, task.first_source
            if self._most is None or self._taken[source] < self._most:
                if isinstance(example := self._example(stored, task, split), str):
                    self.left_out[example] += 1
                else:
                    self._writer.append(split_file(split), (json.dumps(example) + "\n").encode())
                    self.counts[split] += 1
                    self._taken[source] += 1
            progress(done, total)
        if notices := "".join(self._notices.values()):
            self._writer.append(NOTICES, notices.encode())

    def _example(self, stored: StoredTasks, task: Task, split: str) -> dict[str, Any] | str:
        """Or the reason why it is left out."""
        recipe = self._recipe
        if task.difficulty not in recipe.difficulties:
            return "other_difficulty"
        if len(self._sets) > 1 and self._is_repeated(task, split):
            return "repeated"
        project, context = self._project(stored, task.project)
        prompts = task_prompts(task, BrokenProject.of_task(task, project).files, recipe.template)
        if limit := recipe.limit:
            room = limit.most - limit.chat_template - limit.count(task.fix_patch)
            prompts = (one for one in prompts if limit.count(one) <= room)
        if (prompt := next(prompts, None)) is None:
            return "too_long"
        example = {"id": task.id, **FORMATS[recipe.format](prompt, task.fix_patch)}
        example |= {"difficulty": task.difficulty, "license": task.license or ""}
        if recipe.format in REWARDED_FORMATS:
            example |= {name: getattr(task, name) for name in ("language", "kinds", *TASK_FIELDS)}
            # `datasets` cannot give a type to a column whose first rows are all null.
            empty = {"change": "", "error_path": "", "error_line": 0}
            example |= {name: example[name] or one for name, one in empty.items()}
            example["context"] = context
        return example

    def _is_repeated(self, task: Task, split: str) -> bool:
        """Each set was split by itself, so two may hold one file on different sides."""
        edited = (line[6:] for line in task.fix_patch.split("\n") if line.startswith("+++ b/"))
        sides = {self._split_of.setdefault((task.project, path), split) for path in edited}
        is_new = task.id not in self._ids and sides <= {split}
        self._ids.add(task.id)
        return not is_new

    def _project(self, stored: StoredTasks, name: str) -> tuple[TrueProject, str]:
        """With its name in the export, where it is stored once if a reward needs it."""
        if (stored, name) not in self._projects:
            project, context = TrueProject(stored.codebase(name)), ""
            if self._recipe.format in REWARDED_FORMATS:
                context = context_reference(archive := stored.corpus.context(name) or b"")
                if all(context != known for _, known in self._projects.values()):
                    self._writer.append(context, archive)
            top = Path(stored.corpus.headers(name)[0]).with_name(TOP)
            self._notices.setdefault(name, notices_in(top, name))
            self._projects[stored, name] = project, context
        return self._projects[stored, name]
