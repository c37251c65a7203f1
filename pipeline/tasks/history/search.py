"""Tries a project's commits in rounds, until it has enough tasks. Only this side reads git."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from ....project.history import Commit, History
from ....project.project import Project
from ....schemas import SPLITS
from ...build.cut_store import CutStore
from ...build.planner import PlanningProgress
from ...build.workers import Spread
from ..settings import TaskSettings
from .candidates import SHORT_HISTORY, Chooser, pack_candidates
from .old_files import OldProject
from .units import HistoryUnits, Made

_COMMITS_IN_A_UNIT, _FEWEST_IN_A_ROUND, _MOST_GROWTH = 8, 16, 3
# A history that gives little is not searched to its end, unless it is short.
_MOST_COMMITS_FOR_A_TASK = 10
# Each has two git processes up.
_MOST_OPEN_PROJECTS = 32


@dataclass
class Harvest:
    """A project's tasks from history, and what became of all that was tried."""

    made: list[Made] = field(default_factory=list)
    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def in_splits(self, shares: Sequence[float]) -> Iterator[tuple[str, Made]]:
        """By time, since a later commit's files hold the fixes of all before it."""
        ordered = sorted(self.made, key=lambda one: (one.time, one.task.commit, one.task.id))
        ends = [sum(shares[: at + 1]) / sum(shares) * len(ordered) for at in range(len(SPLITS))]
        done = 0
        for _, of_commit in groupby(ordered, key=lambda one: one.task.commit):
            own = list(of_commit)
            split = next(
                name for name, end in zip(SPLITS, ends, strict=True) if done + len(own) / 2 < end
            )
            yield from ((split, one) for one in own)
            done += len(own)


@dataclass(frozen=True)
class Searcher:
    """Units are stored below the folder `top`, by the key of their project's snapshot."""

    units: HistoryUnits
    store: CutStore
    top: str
    settings: TaskSettings
    spread: Spread
    progress: PlanningProgress

    def harvests(self, projects: Sequence[tuple[str, Project, History]]) -> dict[str, Harvest]:
        found: dict[str, Harvest] = {}
        for start in range(0, len(projects), _MOST_OPEN_PROJECTS):
            with ExitStack() as stack:
                searches: dict[str, _Search] = {}
                for key, project, history in projects[start : start + _MOST_OPEN_PROJECTS]:
                    self.progress("Reading history", start + len(searches), len(projects))
                    searches[key] = self._search(key, project, stack.enter_context(history))
                self.progress("Reading history", start + len(searches), len(projects))
                while self._round(list(searches.values())):
                    pass
            found |= {key: search.harvest() for key, search in searches.items()}
        return found

    def _search(self, key: str, project: Project, history: History) -> "_Search":
        commits, settings = history.commits(), self.settings
        old = OldProject(
            history,
            project.bounds,
            replace(self.store.snapshot(key), texts=self.store.texts(key)),
            {change.path for commit in commits for change in commit.changes},
            project.build_folder,
            vendored=settings.vendored,
        )
        chooser = Chooser(old, commits, settings.max_sources)
        return _Search(f"{self.top}/{key}/history", chooser, settings.from_history)

    def _round(self, searches: Sequence["_Search"]) -> bool:
        planned = [(search, *unit) for search in searches for unit in search.next_units()]
        waiting = [one for one in planned if not self.units.is_done(one[1])]
        for done, (search, unit, commits) in enumerate(waiting, 1):
            self.units.store(unit, pack_candidates(list(map(search.chooser.candidate, commits))))
            self.progress("Reading commits", done, len(waiting))
        if waiting:
            names = [unit for _, unit, _ in waiting]
            self.spread("Trying commits", names, self.units.jobs, self.units.make)
        for search, unit, _ in planned:
            search.add(*self.units.results(unit))
        return bool(planned)


class _Search:
    def __init__(self, folder: str, chooser: Chooser, count: int) -> None:
        self.chooser, self._folder, self._count = chooser, folder, count
        most = max(SHORT_HISTORY, _MOST_COMMITS_FOR_A_TASK * count)
        self._commits = islice(chooser.commits(), most)
        self._tried, self._found, self._sites = 0, Harvest(), dict[str, str | None]()

    def next_units(self) -> Iterator[tuple[str, list[Commit]]]:
        """As many commits as the yield so far says that it needs."""
        if (missing := self._count - len(self._found.made)) <= 0:
            return
        needed = missing * (self._tried + 1) / (len(self._found.made) + 2)
        size = min(needed, _MOST_GROWTH * self._tried) if self._tried else needed
        commits = list(islice(self._commits, max(math.ceil(size), _FEWEST_IN_A_ROUND)))
        commits.sort(key=lambda one: one.time)  # Neighbours share files, and so verdicts.
        for start in range(0, len(commits), _COMMITS_IN_A_UNIT):
            name = f"{self._folder}/{self._tried + start}"
            yield name, commits[start : start + _COMMITS_IN_A_UNIT]

    def add(self, made: Sequence[Made], counts: dict[str, dict[str, int]]) -> None:
        self._tried += sum(counts["commits"].values())
        found = self._found
        for stage, own in counts.items():
            found.counts[stage].update(own)
        for one in made:
            # A pull request's commits come again, reworked, with many of the same hunks.
            if all(self._sites.get(site, one.task.commit) == one.task.commit for site in one.sites):
                self._sites |= dict.fromkeys(one.sites, one.task.commit)
                found.made.append(one)
            else:
                found.counts["breaks"]["duplicate"] += 1

    def harvest(self) -> Harvest:
        found = self._found
        found.made = sorted(found.made, key=lambda one: one.task.origin != "real")[: self._count]
        found.counts["breaks"]["kept"] = len(found.made)
        for stage, own in self.chooser.counts.items():
            found.counts[stage].update(own)
        return found
