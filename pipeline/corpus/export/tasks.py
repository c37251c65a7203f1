"""Chooses the tasks to export, and hands each to a format."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ....files import Progress
from ....project.codebase import TOP
from ....project.stored_tasks import StoredTasks
from ....schemas import SPLITS
from ....schemas.tasks import Task
from .folder import NOTICES, notices_in
from .harbor.folders import HarborFormat
from .task_formats import AgentFormat, TaskFormat

# The formats that only tasks have. Their prompts are an agent's.
TASK_FORMATS: dict[str, type[TaskFormat]] = {"agent": AgentFormat, "harbor": HarborFormat}


class TaskExport:
    """`most_per_source` bounds the tasks that fail first in one source file.

    With `outcomes`, which are those of each task's attempts, only tasks that had both are kept.
    """

    def __init__(
        self,
        sets: Sequence[StoredTasks],
        format: TaskFormat,
        most_per_source: int | None,
        outcomes: Mapping[str, Collection[bool]] | None = None,
    ) -> None:
        self._sets, self._format, self._most = sets, format, most_per_source
        self._outcomes = outcomes
        self.counts, self.left_out = Counter[str](), Counter[str]()
        self.faults: set[str] = set()
        self._taken = Counter[tuple[str, str]]()
        self._notices: dict[str, str] = {}
        self._split_of: dict[tuple[str, str], str] = {}
        self._ids: set[str] = set()

    def write(self, progress: Progress) -> None:
        parts = [(split, one) for split in SPLITS for one in self._sets if one.corpus.shards(split)]
        for split, _ in parts:
            self._format.claim(split)
        total = sum(one.corpus.manifest.rows for one in self._sets)
        tasks = ((split, one, task) for split, one in parts for task in one.tasks(split))
        for done, (split, stored, task) in enumerate(tasks, 1):
            source = task.project, task.first_source
            if self._most is None or self._taken[source] < self._most:
                if reason := self._unwanted(task, split) or self._format.add(task, stored, split):
                    self.left_out[reason] += 1
                else:
                    self._note_licence(stored, task.project)
                    self.counts[split] += self._format.rows_for(task)
                    self._taken[source] += 1
            progress(done, total)
        self._format.finish()
        if notices := "".join(self._notices.values()):
            self._format.writer.append(NOTICES, notices.encode())

    def _unwanted(self, task: Task, split: str) -> str | None:
        """A key of `LEFT_OUT`, if it is to be left out."""
        if task.difficulty not in self._format.recipe.difficulties:
            return "other_difficulty"
        if len(self._sets) > 1 and self._is_repeated(task, split):
            return "repeated"
        if self._outcomes is None:
            return None
        if not (outcomes := self._outcomes.get(task.id)):
            return "not_played"
        return "always_solved" if all(outcomes) else None if any(outcomes) else "never_solved"

    def _is_repeated(self, task: Task, split: str) -> bool:
        """Each set was split by itself, so two may hold one file or commit on different sides."""
        edited = (line[6:] for line in task.fix_patch.split("\n") if line.startswith("+++ b/"))
        keys = [task.problem] if task.commit else edited
        sides = {self._split_of.setdefault((task.project, key), split) for key in keys}
        is_new = task.id not in self._ids and sides <= {split}
        self._ids.add(task.id)
        return not is_new

    def _note_licence(self, stored: StoredTasks, name: str) -> None:
        if name not in self._notices:
            top = Path(stored.corpus.headers(name)[0]).with_name(TOP)
            self._notices[name] = notices_in(top, name)
