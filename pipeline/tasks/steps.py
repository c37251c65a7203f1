"""The steps that make tasks. Any worker can do any of them, and doing one twice is harmless."""

import functools
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...compiler import Compiler, CompilerFailedError
from ...perturb.breaks.scene import Scene
from ...project.building import Builder
from ...project.codebase import Codebase, Step, with_tuples
from ...project.stored_project import pack_project
from ...project.symbols import Symbols
from ...schemas import Drop, content_hash
from ...schemas.manifest import WORK, context_path
from ...schemas.tasks import Task, tasks_table
from ..build.cut_store import CutStore
from ..build.cutting import CuttingSteps, Given
from ..build.shards import encode_shard
from ..build.units import DROPS, Tally
from ..build.workspace import Workspace
from .assembling import assemble, find_links
from .drawing import Drawer
from .history.units import HistoryUnits, Made
from .labeller import Labeller
from .layout import Layout
from .planning import Outline, TaskUnit
from .settings import TaskSettings
from .survey import Survey, survey_source

SURVEYS = f"{WORK}/surveys"


@dataclass(frozen=True)
class TaskSteps:
    workspace: Workspace
    settings: TaskSettings

    @property
    def store(self) -> CutStore:
        return CutStore(self.workspace.folder)

    @property
    def history(self) -> HistoryUnits:
        return HistoryUnits(self.workspace, self.settings.seed)

    def projects_in(self, given: Given) -> list[str]:
        return CuttingSteps(self.store, self.settings.for_projects()).projects_in(given)

    def survey_jobs(self, given: Given) -> Iterator[tuple[str, int]]:
        for key in self.projects_in(given):
            done = self.workspace.folder.entries(f"{SURVEYS}/{key}")
            numbers = range(len(self.store.snapshot(key).sources))
            yield from ((key, number) for number in numbers if f"{number}.json" not in done)

    def survey(self, job: tuple[str, int], compiler: Compiler) -> Iterator[str]:
        key, number = job
        project, (layout, builder) = self.store.project(key), _surveying(self.store, key, compiler)
        found = survey_source(project.snapshot.sources[number], project, layout, builder)
        if found.step:
            self.workspace.write(_object_path(key, found.step), builder.object_of(found.step))
        self.workspace.write(f"{SURVEYS}/{key}/{number}.json", json.dumps(asdict(found)).encode())
        yield key

    def store_commits(self, key: str, made: Sequence[Made]) -> None:
        """Those that `assemble` is to pack with the project, oldest first."""
        units = {one.task.commit: one.unit for one in sorted(made, key=lambda one: one.time)}
        self.workspace.write_json(_commits_path(key), units)

    def assembly_jobs(self, given: Given) -> Iterator[str]:
        exists = self.workspace.folder.exists
        return (key for key in self.projects_in(given) if not exists(_outline_path(key)))

    def assemble(self, key: str, compiler: Compiler) -> Iterator[str]:
        """Store the project's codebase, why any source is not in it, and last its outline."""
        snapshot, folder = self.store.snapshot(key), self.workspace.folder
        layout = Layout(snapshot, self.store.texts(key))
        files = [] if self.settings.origin == "history" else snapshot.sources
        surveys = [
            _survey(folder.read_json(f"{SURVEYS}/{key}/{at}.json")) for at in range(len(files))
        ]
        names = {"c": compiler.toolchain.name("c"), "cpp": compiler.toolchain.name("cpp")}
        codebase, digest = assemble(snapshot, layout, surveys, names), ""
        codebase.license = self.settings.license or codebase.license
        if codebase.steps:
            targets = {layout.path(file.path): file.targets[0] for file in files if file.targets}
            with suppress(CompilerFailedError):  # It then has no link errors to offer.
                codebase.links = find_links(self.builder(key, codebase, compiler), targets)
        if (commits := list(self._commits(key))) or codebase.steps:
            archive = pack_project(codebase, commits)
            self.workspace.write(context_path(snapshot.name), archive)
            digest = hashlib.sha256(archive).hexdigest()
        drops = [replace(one, source=snapshot.name) for one in snapshot.left_out]
        drops += (
            Drop(file.name, one.refusal[0], f"{file.name}: {one.refusal[1]}", snapshot.name)
            for file, one in zip(files, surveys, strict=True)
            if one.refusal
        )
        tally = Tally()
        tally.counts["files"].update(
            built=len(codebase.steps), **Counter(one.reason for one in drops)
        )
        self.workspace.mark_done(f"{DROPS}-{int(content_hash(key)[:12], 16)}", drops, tally)
        sizes = {path: len(codebase.files[path]) for path in codebase.own}
        outline = Outline(key, snapshot.name, sizes, [step.source for step in codebase.steps])
        about = {"outline": outline, "context": digest, "provenance": snapshot.provenance}
        self.workspace.write_json(_outline_path(key), about)
        yield key

    def _commits(self, key: str) -> Iterator[tuple[str, Codebase]]:
        folder, stored = self.workspace.folder, functools.cache(self.history.codebases)
        units = folder.read_json(_commits_path(key)) if folder.exists(_commits_path(key)) else {}
        for commit, unit in units.items():
            codebase = stored(unit).codebase(commit)
            yield commit, replace(codebase, license=self.settings.license or codebase.license)

    def assembled(self, key: str) -> tuple[Outline, str, dict[str, str]]:
        """Its outline, the SHA-256 of its codebase's archive, and its provenance."""
        about = self.workspace.folder.read_json(_outline_path(key))
        return Outline(*about["outline"]), about["context"], about["provenance"]

    def unit_jobs(self, unit: TaskUnit) -> Iterator[TaskUnit]:
        yield unit

    def make_unit(self, unit: TaskUnit, compiler: Compiler) -> Iterator[str]:
        symbols, builder = _breaking(self, unit.project, compiler)
        codebase, tally, tasks = symbols.codebase, Tally(), list[Task]()
        seed = content_hash(
            str(self.settings.seed), codebase.name, *unit.counts, str(len(unit.earlier))
        )
        drawer = Drawer(self.settings.mix, Random(seed), self._ids_in(unit.earlier))
        for source, count in unit.counts.items():
            labeller = Labeller(_scene(symbols, source, unit.files), builder, list(unit.counts))
            problem = f"{codebase.name}/{source}" if unit.by_file else codebase.name
            tasks += (own := list(drawer.tasks(labeller, count, problem)))
            tally.counts["made"][source] = len(own)
        for (module, fate), count in drawer.outcomes.items():
            tally.counts["breaks"][fate] += count
            tally.counts["tried"][module] += count
        self.finish_unit(unit.name, drawer.with_second_causes(tasks), tally)
        yield unit.name

    def finish_unit(self, name: str, tasks: Sequence[Task], tally: Tally) -> None:
        """Store its shard, and then the mark that it is done."""
        for task in tasks:
            tally.counts["origins"][task.origin] += 1
            tally.counts["kinds"][task.kinds[0]] += 1
            tally.counts["difficulty"][task.difficulty] += 1
            tally.counts["licenses"][task.license or "unknown"] += 1
            tally.compilers.add(task.compiler)
        if tasks:
            shard, content = encode_shard(name, [tasks_table(tasks)])
            self.workspace.write(shard.path, content)
            tally.shards.append(shard)
        self.workspace.mark_done(name, [], tally)

    def _ids_in(self, units: list[str]) -> set[str]:
        shards = (shard for tally in self.workspace.tallies(units) for shard in tally.shards)
        files = (pa.BufferReader(self.workspace.folder.read(shard.path)) for shard in shards)
        return {
            one for file in files for one in pq.ParquetFile(file).read(["id"])["id"].to_pylist()
        }

    def builder(self, key: str, codebase: Codebase, compiler: Compiler) -> Builder:
        return Builder(
            codebase, compiler, lambda step: self.workspace.folder.read(_object_path(key, step))
        )


def _scene(symbols: Symbols, source: str, files: list[str]) -> Scene:
    """No two scenes can give the same task: a header is one's alone, and others come later."""
    codebase = symbols.codebase
    steps = [step for step in codebase.steps if step.source in files]
    step = codebase.step(source)

    def owner(header: str) -> Step:
        stem = header.rpartition("/")[2].partition(".")[0]
        readers = [one for one in steps if header in one.reads]
        return max(
            readers,
            key=lambda one: (f"/{stem}." in f"/{one.source}", len(codebase.files[one.source])),
        )

    headers = [path for path in step.reads if path in files and owner(path) == step]
    later = [
        one.source for one in steps[steps.index(step) + 1 :] if one.source not in codebase.included
    ]
    return Scene(symbols, step, headers, later)


@functools.lru_cache(maxsize=2)
def _surveying(store: CutStore, key: str, compiler: Compiler) -> tuple[Layout, Builder]:
    snapshot = store.snapshot(key)
    layout = Layout(snapshot, store.texts(key))
    unbuilt = Codebase(
        name=snapshot.name, files=layout.files, steps=[], links=[], compilers={}, own=[]
    )
    return layout, Builder(unbuilt, compiler)


_open_projects: dict[tuple[str, str, Compiler], tuple[Symbols, Builder]] = {}


def _breaking(steps: TaskSteps, key: str, compiler: Compiler) -> tuple[Symbols, Builder]:
    """Kept from one unit to the next, since a worker takes neighbouring units."""
    outline, digest, _ = steps.assembled(key)
    if (found := _open_projects.get((key, digest, compiler))) is None:
        name = context_path(outline.name)
        codebase = Codebase.unpack(steps.workspace.folder.read(name), name)
        _open_projects.clear()
        found = _open_projects[key, digest, compiler] = (
            Symbols(codebase),
            steps.builder(key, codebase, compiler),
        )
    return found


def _survey(stored: dict[str, Any]) -> Survey:
    step = stored["step"] and Step(**with_tuples(stored["step"]))
    return Survey(step, stored["refusal"], stored["active"])


def _object_path(key: str, step: Step) -> str:
    return f"{SURVEYS}/{key}/{content_hash(step.source)}.o"


def _outline_path(key: str) -> str:
    return f"{SURVEYS}/{key}/outline.json"


def _commits_path(key: str) -> str:
    return f"{SURVEYS}/{key}/commits.json"
