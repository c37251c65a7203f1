"""Gives each file its split, and each source its number of tasks, in units."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress
from statistics import median_high
from typing import NamedTuple

from ...files.patch.reading import read_patch
from ...schemas import SPLITS
from ...schemas.tasks import Task
from ..build.splits import are_enough_projects, assign_splits
from .history.search import Harvest
from .settings import TaskSettings

# A worker keeps three compilers up, and a unit's sources may each need one.
_SOURCES_IN_A_UNIT = 3
# A source costs a plain compile before its first task, so a small run uses only some.
_FEWEST_FOR_A_SOURCE = 6
# One huge file would otherwise give most of a project's tasks.
_MOST_TIMES_THE_MEDIAN = 3


class Outline(NamedTuple):
    """What planning needs of a project: the size of each own file, and which are its sources."""

    key: str
    name: str
    sizes: dict[str, int]
    sources: list[str]


class TaskUnit(NamedTuple):
    """`counts` has each source's number of tasks. They may edit only `files`, which are in `split`.

    `earlier` are the units of earlier rounds that had any of these sources.
    """

    name: str
    project: str
    counts: dict[str, int]
    files: list[str]
    by_file: bool
    earlier: list[str]


class Planner:
    """A source may run out of breaks. The next round asks the others for what is missing."""

    def __init__(
        self, projects: Sequence[Outline], settings: TaskSettings, harvests: Mapping[str, Harvest]
    ) -> None:
        """`harvests` has the tasks from each project's history, by its key."""
        self._settings = settings
        with_history = {key for key, harvest in harvests.items() if harvest.made}
        useful = [one for one in projects if one.sources or one.key in with_history]
        self._projects = sorted((one for one in useful if one.sources), key=lambda one: one.name)
        self.by_file = not are_enough_projects(len(useful), settings.split)
        self.by_project = assign_splits({one.name: 1 for one in useful}, settings.split)
        self._splits = self._assign()
        self.from_history = {key: list(self._placed(key, one)) for key, one in harvests.items()}
        self._units: list[TaskUnit] = []

    def next_round(self, made: Mapping[str, Mapping[str, int]]) -> list[TaskUnit]:
        """`made` has, for each unit so far, the number of tasks that each of its sources gave."""
        start = len(self._units)
        for project in self._projects:
            units = [unit for unit in self._units if unit.project == project.key]
            spent = {
                one
                for unit in units
                for one, count in unit.counts.items()
                if made[unit.name].get(one, 0) < count
            }
            wanted = self._settings.count - len(self.from_history.get(project.key, ()))
            missing = wanted - sum(sum(made[unit.name].values()) for unit in units)
            counts = self._share_out(project, missing, spent)
            for split, sources in self._grouped(project, counts):
                files = [path for path in project.sizes if self._splits[project.key, path] == split]
                earlier = [
                    unit.name for unit in units if not unit.counts.keys().isdisjoint(sources)
                ]
                own = {source: counts[source] for source in sources}
                name = f"{split}-{len(self._units):05d}"
                self._units.append(TaskUnit(name, project.key, own, files, self.by_file, earlier))
        return self._units[start:]

    def _assign(self) -> dict[tuple[str, str], str]:
        shares, splits = self._settings.split, dict[tuple[str, str], str]()
        for project in self._projects:
            headers = {
                path: one for path, one in project.sizes.items() if path not in project.sources
            }
            sources = _weights(project)
            by_file = assign_splits(sources, shares, fills_each=True) | assign_splits(
                headers, shares
            )
            for path in project.sizes:
                splits[project.key, path] = (
                    by_file[path] if self.by_file else self.by_project[project.name]
                )
        return splits

    def _placed(self, key: str, harvest: Harvest) -> Iterator[tuple[str, Task]]:
        """Each task that is kept, with its split."""
        first = next(compress(SPLITS, self._settings.split))
        has_invented = any(one.key == key for one in self._projects)
        for split, (task, *_) in harvest.in_splits(self._settings.split):
            if not self.by_file:
                yield self.by_project[task.project], replace(task, problem=task.project)
            elif not has_invented:
                yield split, task
            # Invented tasks are of today's files, which hold every merged fix. So none is held out.
            elif all(
                self._splits.get((key, one.new_path or ""), first) == first
                for one in read_patch(task.fix_patch)
            ):
                yield first, task

    def _share_out(self, project: Outline, total: int, spent: set[str]) -> dict[str, int]:
        """Among the splits by their shares, and then among a split's sources by their sizes."""
        in_split = defaultdict[str, dict[str, int]](dict)
        for source, weight in _weights(project).items():
            if source not in spent:
                in_split[self._splits[project.key, source]][source] = weight
        shares = self._shares_left(project)
        counts: dict[str, int] = {}
        for split, count in _apportion(total, {one: shares[one] for one in in_split}).items():
            largest = Counter(in_split[split]).most_common(max(1, count // _FEWEST_FOR_A_SOURCE))
            counts |= _apportion(count, dict(largest))
        return counts

    def _shares_left(self, project: Outline) -> dict[str, float]:
        """What each split still lacks, after the tasks from history."""
        asked = dict(zip(SPLITS, self._settings.split, strict=True))
        given = Counter(split for split, _ in self.from_history.get(project.key, ()))
        if not (given and self.by_file):
            return asked
        scale = self._settings.count / sum(asked.values())
        return {
            name: max(share * scale - given[name], share / 100) for name, share in asked.items()
        }

    def _grouped(
        self, project: Outline, counts: Mapping[str, int]
    ) -> Iterator[tuple[str, list[str]]]:
        for split in SPLITS:
            own = [
                one
                for one in project.sources
                if one in counts and self._splits[project.key, one] == split
            ]
            for start in range(0, len(own), _SOURCES_IN_A_UNIT):
                yield split, own[start : start + _SOURCES_IN_A_UNIT]


def _weights(project: Outline) -> dict[str, int]:
    most = _MOST_TIMES_THE_MEDIAN * median_high(project.sizes[one] for one in project.sources)
    return {source: min(project.sizes[source], most) for source in project.sources}


def _apportion(total: int, weights: Mapping[str, float]) -> dict[str, int]:
    """Whole numbers that add up to `total`, by the largest remainders. Zeros are left out."""
    exact = {
        name: total * weight / sum(weights.values()) for name, weight in weights.items() if weight
    }
    counts = {name: int(share) for name, share in exact.items()}
    for name in sorted(exact, key=lambda one: counts[one] - exact[one])[
        : total - sum(counts.values())
    ]:
        counts[name] += 1
    return {name: count for name, count in counts.items() if count > 0}
