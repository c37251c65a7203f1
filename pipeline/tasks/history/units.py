"""A unit is a few commits that one worker tries. Doing one twice is harmless."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from random import Random
from typing import NamedTuple

from ....compiler import Compiler, CompilerFailedError
from ....project.codebase import Codebase
from ....project.stored_project import StoredProject, pack_project
from ....schemas import content_hash
from ....schemas.tasks import Task, task_from_row
from ...build.workspace import Workspace
from ..labeller import RejectedError
from .candidates import Candidate, unpack_candidates
from .real import DOES_NOT_BUILD, real_break
from .replaying import Replay
from .trial import Found, Trial

_NOTHING = Codebase(name="", files={}, steps=[], links=[], compilers={}, own=[])


class Made(NamedTuple):
    """A task, with its commit's `time`, a hash of each hunk of its fix, and its unit."""

    task: Task
    time: int
    sites: list[str]
    unit: str = ""


@dataclass
class _Results:
    made: list[Made] = field(default_factory=list)
    codebases: dict[str, Codebase] = field(default_factory=dict)
    commits: Counter[str] = field(default_factory=Counter)
    breaks: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class HistoryUnits:
    """A unit's name is the start of its files' paths."""

    workspace: Workspace
    seed: int

    def is_done(self, unit: str) -> bool:
        return self.workspace.folder.exists(f"{unit}.json")

    def store(self, unit: str, packed: bytes) -> None:
        self.workspace.write(f"{unit}.gz", packed)

    def jobs(self, unit: str) -> Iterator[str]:
        yield unit

    def make(self, unit: str, compiler: Compiler) -> Iterator[str]:
        results = _Results()
        for candidate in unpack_candidates(self.workspace.folder.read(f"{unit}.gz")):
            try:
                outcome = (
                    candidate
                    if isinstance(candidate, str)
                    else self._try(candidate, compiler, results)
                )
            except CompilerFailedError as failure:
                outcome = failure.reason
            results.commits[outcome] += 1
        self.workspace.write(f"{unit}.tar.gz", pack_project(_NOTHING, results.codebases.items()))
        made = [[_row(one.task), one.time, one.sites] for one in results.made]
        stored = {"made": made, "counts": {"commits": results.commits, "breaks": results.breaks}}
        self.workspace.write(f"{unit}.json", json.dumps(stored).encode())
        yield unit

    def results(self, unit: str) -> tuple[list[Made], dict[str, dict[str, int]]]:
        stored = self.workspace.folder.read_json(f"{unit}.json")
        made = [Made(task_from_row(row), time, sites, unit) for row, time, sites in stored["made"]]
        return made, stored["counts"]

    def codebases(self, unit: str) -> StoredProject:
        return StoredProject(self.workspace.folder.read(f"{unit}.tar.gz"), unit)

    def _try(self, candidate: Candidate, compiler: Compiler, results: _Results) -> str:
        """A commit has one set of flags, so it gives real tasks or replayed ones, never both."""
        with Trial(candidate, compiler, is_strict=False) as trial:
            try:
                found = real_break(trial) if candidate.may_mend else None
                if found and self._keep(trial, [found], "real", results):
                    return "real"
                outcome = "no_break"
            except RejectedError as error:
                outcome = str(error) if str(error) == DOES_NOT_BUILD else "real_but_left_out"
                results.breaks[str(error)] += outcome != DOES_NOT_BUILD
        with Trial(candidate, compiler, is_strict=True) as trial:
            replay = Replay(trial, results.breaks)
            if self._keep(trial, replay.breaks(), "replayed", results):
                return "replayed"
        return DOES_NOT_BUILD if replay.has_unbuilt_source else outcome

    def _keep(self, trial: Trial, breaks: list[Found], origin: str, results: _Results) -> bool:
        if not breaks:
            return False
        candidate, codebase = trial.candidate, trial.codebase(breaks)
        rng = Random(content_hash(str(self.seed), candidate.commit))
        for found in breaks:
            try:
                task = trial.task(found, codebase, origin, rng)
            except RejectedError as error:
                results.breaks[str(error)] += 1
                continue
            sites = [
                content_hash(one.path.rpartition("/")[2], *one.lost, "\n", *one.added)
                for one in found.sites
            ]
            results.made.append(Made(task, candidate.time, sites))
            results.codebases[candidate.commit] = codebase
        return candidate.commit in results.codebases


def _row(task: Task) -> dict[str, object]:
    return asdict(task) | {"excerpts": [one._asdict() for one in task.excerpts]}
