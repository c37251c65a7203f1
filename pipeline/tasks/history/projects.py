"""The histories of a run's projects: which can be read, and how their tasks are stored."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....project.history import History
from ....project.project import Project
from ....schemas import SPLITS, Drop, RepairforgeError, content_hash
from ....schemas.tasks import Task
from ...build.cutting import Given
from ...build.planner import PlanningProgress
from ...build.projects import Projects
from ...build.units import DROPS, Tally
from ...build.workers import Spread
from ..settings import TaskSettings
from ..steps import SURVEYS, TaskSteps
from .search import Harvest, Searcher

NO_HISTORY = "no_history"
_IN_ARCHIVE = "An archive has no history. Name a git repository."


class Histories:
    """One that cannot be read costs no other. Raises `RepairforgeError` if none can."""

    def __init__(
        self, projects: Sequence[Project], found: Projects, settings: TaskSettings
    ) -> None:
        self._open: list[tuple[str, Project, History]] = []
        self._drops: list[Drop] = []
        if not settings.from_history:
            return
        for project, snapshot in zip(projects, found.snapshots, strict=False):
            try:
                history = History(project.bounds.root, settings.revisions)
            except RepairforgeError as error:
                self._drop(project.name, project.bounds.without_absolute_paths(str(error)))
                continue
            self._open.append((snapshot.given.key, project, history))
            for path in history.submodules():
                self._drop(project.name, f"{path} is a submodule, so today's files stand for it.")
        if not self._open:
            raise RepairforgeError(self._drops[0].message if self._drops else _IN_ARCHIVE)

    def describe(self) -> dict[str, list[dict[str, str]]]:
        """For the manifest's inputs, so that a run goes on only with the same commits."""
        listed = [
            {"name": project.name, "digest": content_hash(one.head, *one.tips, *one.proposals)}
            for _, project, one in self._open
        ]
        return {"history": listed} if listed else {}

    def search(
        self, given: Sequence[Given], steps: TaskSteps, spread: Spread, progress: PlanningProgress
    ) -> dict[str, Harvest]:
        """By each project's key."""
        if not self._open:
            return {}
        for one in (one for one in given if one.archive):
            self._drop(one.name, _IN_ARCHIVE)
        steps.workspace.mark_done(f"{DROPS}-0", self._drops, Tally())
        searcher = Searcher(steps.history, steps.store, SURVEYS, steps.settings, spread, progress)
        harvests = searcher.harvests(self._open)
        for key, harvest in harvests.items():
            steps.store_commits(key, harvest.made)
        return harvests

    def _drop(self, name: str, why: str) -> None:
        self._drops.append(Drop(name, NO_HISTORY, why, name))


def store_harvests(
    harvests: Mapping[str, Harvest],
    steps: TaskSteps,
    placed: Mapping[str, Sequence[tuple[str, Task]]],
) -> None:
    """`placed` has the tasks that are kept of each harvest, with their splits."""
    settings = steps.settings
    for number, (key, harvest) in enumerate(harvests.items()):
        tasks, breaks = placed[key], harvest.counts["breaks"]
        breaks["edits_a_held_out_file"], breaks["kept"] = len(harvest.made) - len(tasks), len(tasks)
        for split in SPLITS:
            own = [
                replace(task, license=settings.license or task.license)
                for side, task in tasks
                if side == split
            ]
            tally = Tally()
            if split == SPLITS[0]:
                tally.counts.update(harvest.counts)
            steps.finish_unit(f"{split}-history-{number:05d}", own, tally)
