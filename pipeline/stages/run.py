"""`repairforge corpus` as a function. Beam is loaded only if it is given options."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from ...compiler import Compiler
from ...files import Place
from ...files.folder import Folder
from ...sandbox import available_cores, scratch_folder
from ...schemas import RepairforgeError
from ...schemas.manifest import MANIFEST, Manifest
from ..build import lifecycle
from ..build.cutting import Given
from ..build.exclusion import read_exclusion
from ..build.folder_problems import with_folder_problems
from ..build.planner import PlanningProgress, plan_units
from ..build.projects import CutTask, ListTasks, Projects
from ..build.settings import Settings
from ..build.workers import Workers
from ..build.workspace import Workspace
from ..sources.listing import describe_headers
from ..sources.projects.finding import find_projects
from .compilers import compiler_versions
from .job_record import require_no_recorded_job
from .quiet import without_beams_warnings

if TYPE_CHECKING:
    from .runner import Runner

BuildProgress = Callable[[int, int, int], None]


def build_corpus(
    sources: Sequence[Place],
    out: Place,
    settings: Settings | None = None,
    *,
    exclude: Sequence[Place] = (),
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    overwrite: bool = False,
    progress: BuildProgress = lambda done, total, rows: None,
    planning_progress: PlanningProgress = lambda step, done, total: None,
) -> Manifest | None:
    """Make the corpus `out`, or finish it. Returns None only after a dry run on Dataflow.

    `progress` is told the units that are done, their total, and the rows written so far. Before
    that, a local run tells `planning_progress` each step's name and how far it has got.
    """
    settings, workspace = settings or Settings(), Workspace(Folder.at(out))
    if workers is not None and workers < 1:
        raise RepairforgeError("--workers must be at least 1.")
    if workspace.folder.url.startswith("hf://"):
        raise RepairforgeError("Build on a disk or in a bucket, then use `repairforge publish`.")
    runner = _runner_for(beam_options) if beam_options else None
    workers = (runner and runner.local_workers) or workers or available_cores()
    cluster = runner if runner and runner.name != "local" else None
    found = find_projects(sources, settings.toolchain, settings.max_lines)
    if cluster and cluster.name == "dataflow":
        _require_remote([*found.others, *exclude, out])
    if cluster and cluster.is_dry_run:
        cluster.check_jobs(workspace, settings)
        return None
    with ExitStack() as stack:
        compiler = stack.enter_context(Compiler(settings.toolchain))
        compilers = [] if cluster else compiler_versions(compiler)
        # Forked before the output is locked, so that the lock ends with this process.
        local = stack.enter_context(Workers(workers, compiler))
        if cluster:
            spread, plan, build = (
                partial(cluster.cut, workspace, settings),
                cluster.plan,
                cluster.build,
            )
        else:
            spread = partial(_cut_files, local, planning_progress)
            plan = partial(plan_units, local, progress=planning_progress)
            build = partial(_build_units, local)
        listed = with_folder_problems(
            found.list_others(settings.reading, workspace.folder), settings
        )
        projects = Projects.of(
            found, listed, settings, local, stack.enter_context(scratch_folder())
        )
        exclusion = read_exclusion(exclude, settings.reading)
        headers = settings.toolchain.include_links.values()
        inputs = {
            "sources": [*(one.describe() for one in listed), *projects.describe()],
            "exclude": exclusion.described,
            "include": [describe_headers(path) for path in headers],
        }
        stack.enter_context(workspace.folder.exclusive())
        (cluster.require_only_writer if cluster else require_no_recorded_job)(workspace.folder)
        if cluster and (overwrite or not workspace.folder.exists(MANIFEST)):
            compilers = cluster.probe([*listed, *exclusion.listings], workspace, settings)
        places = [*sources, *exclude]
        if done := lifecycle.begin(
            workspace, settings, inputs, compilers, overwrite=overwrite, places=places
        ):
            return done
        if workspace.plan() is None:
            plan(*projects.cut(workspace, spread, local, exclusion), workspace, settings)
            workspace.seal_plan()
        units, built = workspace.plan() or [], workspace.done()
        if waiting := [unit for unit in units if unit not in built]:
            with _reporting(workspace, set(units), progress):
                build(waiting, workspace, settings)
        return lifecycle.finish(workspace, settings)


def _cut_files(
    workers: Workers,
    progress: PlanningProgress,
    step: str,
    projects: Sequence[Given],
    list_tasks: ListTasks,
    cut: CutTask,
) -> None:
    tasks = sorted(workers.map(list_tasks, projects))
    for done, _ in enumerate(workers.map_with_compiler(cut, tasks), 1):
        progress(f"Cutting {step}", done, len(tasks))


def _build_units(
    workers: Workers, units: Sequence[str], workspace: Workspace, settings: Settings
) -> None:
    list(workers.map_with_compiler(partial(_build_unit, workspace, settings), units))


def _build_unit(
    workspace: Workspace, settings: Settings, unit: str, compiler: Compiler
) -> Iterator[str]:
    workspace.build_unit(unit, settings, compiler)
    yield unit


def _runner_for(beam_options: Sequence[str]) -> "Runner":
    with without_beams_warnings():  # On import, Beam warns that it cannot reach BigQuery.
        from .runner import Runner
    return Runner(beam_options)


def _require_remote(places: Sequence[Place]) -> None:
    for folder in map(Folder.at, places):
        if folder.is_local:
            raise RepairforgeError(
                f"{folder} is on this machine, where Dataflow's workers cannot reach it. "
                "Use a gs:// path."
            )


@contextmanager
def _reporting(workspace: Workspace, units: set[str], progress: BuildProgress) -> Iterator[None]:
    """Progress comes from the units' marks, because Beam's metrics arrive only at the end."""
    seen: set[str] = set()
    rows, is_over = 0, threading.Event()

    def report() -> None:
        nonlocal rows
        fresh = (workspace.done() & units) - seen
        rows += sum(shard.rows for tally in workspace.tallies(fresh) for shard in tally.shards)
        seen.update(fresh)
        progress(len(seen), len(units), rows)

    def keep_reporting() -> None:
        while not is_over.wait(1 if workspace.folder.is_local else 10):
            with suppress(OSError):
                report()

    report()
    reporter = threading.Thread(target=keep_reporting, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        is_over.set()
        reporter.join()
    report()
