"""`repairforge tasks` as a function."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

import pyarrow.parquet as pq

from ...files import Place
from ...schemas import SPLITS, RepairforgeError
from ...schemas.manifest import Manifest
from ...schemas.tasks import task_from_row
from .. import tasks
from ..build import lifecycle
from ..build.coverage import PROJECTS, drops_in
from ..build.planner import PlanningProgress
from ..build.projects import Projects
from ..build.workspace import Workspace
from ..sources.archives import is_archive
from ..tasks.card import render_task_card
from ..tasks.history.projects import Histories, store_harvests
from ..tasks.planning import Planner
from ..tasks.settings import TaskSettings
from ..tasks.steps import TaskSteps
from .launching import Run, open_run

SAMPLE_PROJECTS = Path(tasks.__file__).with_name("samples")
_MOST_ROUNDS, _MOST_REASONS = 4, 3


def build_tasks(
    projects: Sequence[Place],
    out: Place,
    settings: TaskSettings | None = None,
    *,
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    overwrite: bool = False,
    progress: PlanningProgress = lambda step, done, total: None,
) -> Manifest | None:
    """Make the tasks `out`, or finish them. Returns None only after a dry run on Dataflow.

    With no project, the embedded ones are used.
    """
    settings = settings or TaskSettings()
    if not projects and settings.from_history:
        raise RepairforgeError("The embedded projects have no history. Name a git repository.")
    if not projects:
        settings = replace(settings, license="Apache-2.0")
    reading = settings.for_projects()
    sources = projects or sorted(SAMPLE_PROJECTS.iterdir())
    with open_run(sources, out, reading, workers, beam_options, progress) as run:
        if run is None:
            return None
        archives = run.found.list_others(reading.reading, run.workspace.folder)
        for listing in archives:
            if not any(is_archive(name) for part in listing.parts for name in part.names):
                raise RepairforgeError(
                    f"{listing.name} is not a project: it has no compile_commands.json, and few "
                    "of its sources include a header of its own."
                )
        found = Projects.of(run.found, archives, reading, run.local, run.scratch)
        described = [one if projects else one | {"argument": ""} for one in found.describe()]
        inputs = {"sources": [*(one.describe() for one in archives), *described]}
        histories = Histories(run.found.projects, found, settings)
        inputs |= histories.describe()
        if done := run.begin(settings, inputs, archives, overwrite):
            return done
        _make_tasks(run, found, histories, TaskSteps(run.workspace, settings))
        return _finish(run.workspace, settings)


def _make_tasks(run: Run, found: Projects, histories: Histories, steps: TaskSteps) -> None:
    workspace, given = run.workspace, found.stored(steps.store)
    harvests = histories.search(given, steps, run.spread, run.progress)
    if steps.settings.origin != "history":
        run.spread("Building projects", given, steps.survey_jobs, steps.survey)
    run.spread("Storing projects", given, steps.assembly_jobs, steps.assemble)
    assembled = [steps.assembled(key) for one in given for key in steps.projects_in(one)]
    assembled.sort(key=lambda one: one[0].name)
    planner = Planner([outline for outline, _, _ in assembled], steps.settings, harvests)
    store_harvests(harvests, steps, planner.from_history)
    way = "date" if steps.settings.origin == "history" else "file"
    way = way if planner.by_file else "project"
    contexts = [{"name": one.name, "sha256": digest} for one, digest, _ in assembled if digest]
    about = [{"name": one.name, "split_by": way, **origin} for one, _, origin in assembled]
    workspace.write_json(PROJECTS, {"context": contexts, "projects": about})
    made: dict[str, dict[str, int]] = {}
    for number in range(_MOST_ROUNDS):
        units, done = planner.next_round(made), workspace.done()
        if waiting := [unit for unit in units if unit.name not in done]:
            step = "Making more tasks" if number else "Making tasks"
            run.spread(step, waiting, steps.unit_jobs, steps.make_unit)
        made |= {one.name: next(workspace.tallies([one.name])).counts["made"] for one in units}


def _finish(workspace: Workspace, settings: TaskSettings) -> Manifest:
    folder, total = workspace.folder, lifecycle.total_tally(workspace)
    if not total.shards:
        reasons = [f"\n{one.message}" for one in islice(drops_in(folder), _MOST_REASONS)]
        cause = (
            "has no code to break"
            if total.counts["files"]["built"]
            else "has no source that builds here"
        )
        if settings.origin == "history":
            tried = ", ".join(
                f"{count:,} {why}" for why, count in (+total.counts["commits"]).items()
            )
            cause = f"has no commit that gives a task ({tried or 'none was worth a compile'})"
        lifecycle.give_up(workspace, f"No tasks were made: the input {cause}.{''.join(reasons)}")
    stages = ("files", "commits", "breaks", "origins", "kinds", "tried", "difficulty")
    counts = {stage: dict((+total.counts[stage]).most_common()) for stage in stages}
    sizes = {split: sum(one.rows for one in total.shards if one.split == split) for split in SPLITS}
    manifest = Manifest(
        **lifecycle.recorded_run(workspace, total),
        records="tasks",
        counts=counts | {"splits": sizes},
        licenses=dict(total.counts["licenses"].most_common()),
        shards=total.shards,
    )
    shard = min(manifest.shards, key=lambda one: one.split != "train")
    with folder.open(shard.path) as stream:
        rows = pq.ParquetFile(stream).read().to_pylist()
    shortest = min(rows, key=lambda row: len(row["build_log"]) + len(row["fix_patch"]))
    return lifecycle.seal(
        workspace, settings, manifest, render_task_card(manifest, task_from_row(shortest))
    )
