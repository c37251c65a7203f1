"""What a run of `corpus` and one of `tasks` share: its machines, its output and its progress."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...compiler import Compiler
from ...files import Place
from ...files.folder import Folder
from ...files.locks import exclusive
from ...sandbox import available_cores, scratch_folder
from ...schemas import RepairforgeError
from ...schemas.manifest import MANIFEST, Manifest
from ..build import lifecycle
from ..build.planner import PlanningProgress
from ..build.settings import Settings
from ..build.workers import DoJob, ListJobs, Workers
from ..build.workspace import Workspace
from ..sources.listing import Listing, describe_headers
from ..sources.projects.finding import Found, find_projects
from .compilers import compiler_versions
from .job_record import require_no_recorded_job
from .quiet import without_beams_warnings

if TYPE_CHECKING:
    from .runner import Runner

BuildProgress = Callable[[int, int, int], None]


@dataclass(frozen=True, kw_only=True)
class Run:
    """`local` are this machine's workers. With a `cluster`, they need no compiler."""

    workspace: Workspace
    settings: Settings
    found: Found
    places: Sequence[Place]
    cluster: "Runner | None"
    local: Workers
    compilers: list[str]
    scratch: Path
    progress: PlanningProgress
    stack: ExitStack

    def begin(
        self,
        recorded: lifecycle.RunSettings,
        inputs: dict[str, list[dict[str, str]]],
        listings: Sequence[Listing],
        overwrite: bool,
    ) -> Manifest | None:
        """Lock the output, probe any cluster, and go on as `lifecycle.begin`."""
        folder, cluster, compilers = self.workspace.folder, self.cluster, self.compilers
        headers = self.settings.toolchain.include_links.values()
        inputs = inputs | {"include": [describe_headers(path) for path in headers]}
        self.stack.enter_context(exclusive(folder))
        (cluster.require_only_writer if cluster else require_no_recorded_job)(folder)
        if cluster and (overwrite or not folder.exists(MANIFEST)):
            compilers = cluster.probe(listings, self.workspace, self.settings)
        return lifecycle.begin(
            self.workspace, recorded, inputs, compilers, overwrite=overwrite, places=self.places
        )

    def spread(self, step: str, items: Sequence[Any], list_jobs: ListJobs, do: DoJob) -> None:
        if self.cluster:
            self.cluster.spread(self.workspace, self.settings, step, items, list_jobs, do)
            return
        jobs = sorted(self.local.map(list_jobs, items))
        for done, _ in enumerate(self.local.map_with_compiler(do, jobs), 1):
            self.progress(step, done, len(jobs))


@contextmanager
def open_run(
    sources: Sequence[Place],
    out: Place,
    settings: Settings,
    workers: int | None,
    beam_options: Sequence[str],
    progress: PlanningProgress,
    exclude: Sequence[Place] = (),
) -> Iterator[Run | None]:
    """Gives None after a dry run on Dataflow."""
    workspace = Workspace(Folder.at(out))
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
        yield None
        return
    with ExitStack() as stack:
        compiler = stack.enter_context(Compiler(settings.toolchain))
        yield Run(
            workspace=workspace,
            settings=settings,
            found=found,
            places=[*sources, *exclude],
            cluster=cluster,
            compilers=[] if cluster else compiler_versions(compiler),
            # Forked before the output is locked, so that the lock ends with this process.
            local=stack.enter_context(Workers(workers, compiler)),
            scratch=stack.enter_context(scratch_folder()),
            progress=progress,
            stack=stack,
        )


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
def reporting(workspace: Workspace, units: set[str], progress: BuildProgress) -> Iterator[None]:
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
