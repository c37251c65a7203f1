"""`repairforge corpus` as a function. Beam is loaded only if it is given options."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...compiler import Compiler
from ...files import Place
from ...schemas.manifest import Manifest
from ..build import lifecycle
from ..build.exclusion import read_exclusion
from ..build.folder_problems import with_folder_problems
from ..build.planner import PlanningProgress, plan_units
from ..build.projects import Projects
from ..build.settings import Settings
from ..build.workers import Workers
from ..build.workspace import Workspace
from .launching import BuildProgress, open_run, reporting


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
    settings = settings or Settings()
    with open_run(sources, out, settings, workers, beam_options, planning_progress, exclude) as run:
        if run is None:
            return None
        workspace, cluster = run.workspace, run.cluster
        listed = with_folder_problems(
            run.found.list_others(settings.reading, workspace.folder), settings
        )
        projects = Projects.of(run.found, listed, settings, run.local, run.scratch)
        exclusion = read_exclusion(exclude, settings.reading)
        inputs = {
            "sources": [*(one.describe() for one in listed), *projects.describe()],
            "exclude": exclusion.described,
        }
        if done := run.begin(settings, inputs, [*listed, *exclusion.listings], overwrite):
            return done
        if workspace.plan() is None:
            plan = (
                cluster.plan
                if cluster
                else partial(plan_units, run.local, progress=planning_progress)
            )
            plan(*projects.cut(workspace, run.spread, run.local, exclusion), workspace, settings)
            workspace.seal_plan()
        units, built = workspace.plan() or [], workspace.done()
        if waiting := [unit for unit in units if unit not in built]:
            with reporting(workspace, set(units), progress):
                (cluster.build if cluster else partial(_build_units, run.local))(
                    waiting, workspace, settings
                )
        return lifecycle.finish(workspace, settings)


def _build_units(
    workers: Workers, units: Sequence[str], workspace: Workspace, settings: Settings
) -> None:
    list(workers.map_with_compiler(partial(_build_unit, workspace, settings), units))


def _build_unit(
    workspace: Workspace, settings: Settings, unit: str, compiler: Compiler
) -> Iterator[str]:
    workspace.build_unit(unit, settings, compiler)
    yield unit
