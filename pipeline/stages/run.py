"""`repairforge corpus` as a function."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from ...compiler.driver import Driver
from ...files.folder import Folder
from ...sandbox import available_cores
from ...schemas import RepairforgeError
from ...schemas.manifest import Manifest
from ..build import lifecycle
from ..build.settings import Settings
from ..build.workspace import Workspace
from ..sources.listing import Listing, Place, describe_headers, list_sources
from ..sources.parts import Part
from .pipelines import add_build, add_plan, exclusion_options
from .runner import Runner

Progress = Callable[[int, int, int], None]
# Below this much input, planning takes less time than worker processes take to start.
_SMALL_INPUT_BYTES = 4 << 20


def build_corpus(
    sources: Sequence[Place],
    out: Place,
    settings: Settings | None = None,
    *,
    exclude: Sequence[Place] = (),
    workers: int | None = None,
    beam_options: Sequence[str] = (),
    overwrite: bool = False,
    progress: Progress = lambda done, total, rows: None,
) -> Manifest | None:
    """Make the corpus `out`, or finish it. Returns None only after a dry run on Dataflow.

    `progress` is told the units that are done, their total, and the rows written so far.
    """
    settings, workspace = settings or Settings(), Workspace(Folder.at(out))
    if workers is not None and workers < 1:
        raise RepairforgeError("--workers must be at least 1.")
    if workspace.folder.url.startswith("hf://"):
        raise RepairforgeError("Build on a disk or in a bucket, then use `repairforge publish`.")
    runner = Runner(beam_options, workers or available_cores())
    if runner.name == "dataflow":
        _require_remote([*sources, *exclude, out])
    if runner.is_dry_run:
        _check_jobs(runner, workspace, settings)
        return None
    drivers = [Driver(settings.toolchain, one) for one in ("c", "cpp") if runner.name == "local"]
    listed = list_sources(sources, settings.reading, workspace.folder)
    excluded = list_sources(exclude, exclusion_options(settings.reading)) if exclude else []
    inputs = {
        "sources": [listing.describe() for listing in listed],
        "exclude": [listing.describe() for listing in excluded],
        "include": [describe_headers(path) for path in settings.toolchain.include_links.values()],
    }
    with workspace.folder.exclusive():
        compilers = [driver.version for driver in drivers]
        described = settings.describe()
        if finished := lifecycle.begin(
            workspace, described, inputs, compilers, overwrite=overwrite
        ):
            return finished
        if workspace.plan() is None:
            _plan(runner, listed, excluded, workspace, settings)
        _build(runner, workspace, settings, progress)
        return lifecycle.finish(workspace)


def _require_remote(places: Sequence[Place]) -> None:
    for folder in map(Folder.at, places):
        if folder.is_local:
            raise RepairforgeError(
                f"{folder} is on this machine, where Dataflow's workers cannot reach it. "
                "Use a gs:// path."
            )


def _check_jobs(runner: Runner, workspace: Workspace, settings: Settings) -> None:
    """Build both jobs over stand-in input, so that a dry run needs no network."""
    listed = list_sources([], settings.reading)
    runner.run(
        "plan", lambda job: add_plan(job, listed, listed, workspace, settings), is_small=False
    )
    runner.run("build", lambda job: add_build(job, ["unit"], workspace, settings), is_small=False)


def _plan(
    runner: Runner,
    listed: Sequence[Listing],
    excluded: Sequence[Listing],
    workspace: Workspace,
    settings: Settings,
) -> None:
    size = sum(_size_to_read(part) for listing in (*listed, *excluded) for part in listing.parts)
    stages = partial(
        add_plan, sources=listed, exclude=excluded, workspace=workspace, settings=settings
    )
    runner.run("plan", stages, is_small=size < _SMALL_INPUT_BYTES)
    workspace.seal_plan()


def _size_to_read(part: Part) -> int:
    return part.size if part.limit is None else min(part.size, 1000 * part.limit)


def _build(runner: Runner, workspace: Workspace, settings: Settings, progress: Progress) -> None:
    units, done = workspace.plan() or [], workspace.done()
    if waiting := [unit for unit in units if unit not in done]:
        stages = partial(add_build, units=waiting, workspace=workspace, settings=settings)
        with _reporting(workspace, set(units), progress):
            runner.run("build", stages, is_small=len(waiting) == 1)


@contextmanager
def _reporting(workspace: Workspace, units: set[str], progress: Progress) -> Iterator[None]:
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
