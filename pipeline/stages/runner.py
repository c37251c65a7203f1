"""Checks the user's Beam options, and runs the jobs of a corpus on the cluster that they name."""

import argparse
import importlib
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions
from apache_beam.runners.dataflow.dataflow_runner import DataflowRuntimeException

from ...files.folder import Folder
from ...schemas import RepairforgeError
from ..build.cut_store import CutStore
from ..build.cutting import CuttingSteps, Given
from ..build.settings import Settings
from ..build.workers import DoJob, ListJobs
from ..build.workspace import Workspace
from ..sources.listing import Listing, list_sources
from .dask_cluster import DaskCluster, runner_flag
from .job_record import JobRecord, require_no_recorded_job
from .pipelines import add_build, add_jobs, add_plan, add_probe
from .probe import Probe
from .quiet import without_beams_warnings

_EXTRAS = {"dataflow": ("gcp", "google.cloud.storage"), "dask": ("dask", "distributed")}
_BUCKET_PATH = re.compile(r"gs://[a-z0-9][-_a-z0-9.]+[a-z0-9]/[^\r\n]*")
_ONE_DATAFLOW_WORKER = ("--num_workers=1", "--max_num_workers=1")
# More tasks even out the end of a build, but each starts its own compilers.
_BUILD_TASKS_PER_THREAD = 4


class _JobFailedError(RepairforgeError):
    pass


class Runner:
    """`name` is "local", or the runner that the options name, such as "dask" or "dataflow"."""

    def __init__(self, beam_options: Sequence[str]) -> None:
        self._flags = list(beam_options)
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--runner", default="direct")
        parser.add_argument("--direct_num_workers", type=int)
        given = parser.parse_known_args(self._flags)[0]
        name = given.runner.rpartition(".")[2].lower().removesuffix("runner")
        self.name = "local" if name in ("direct", "fnapi") else name
        self.local_workers: int | None = given.direct_num_workers or None
        if self.name in _EXTRAS:
            extra, module = _EXTRAS[self.name]
            try:
                importlib.import_module(module)
            except ImportError:
                raise RepairforgeError.missing_extra(f"The {self.name} runner", extra) from None
        if self.name == "dask":
            self._flags.append(runner_flag())
        self._options = self._checked_options()
        self._dask = DaskCluster(self._options) if self.name == "dask" else None
        self.is_dry_run = self.name != "local" and bool(self._options.get("dry_run"))
        if self.name != "local":
            _new_pipeline(PipelineOptions(self._flags))  # Beam validates the options here.

    def require_only_writer(self, out: Folder) -> None:
        """Raise if a job of an earlier launcher can still write to `out`."""
        if self.name != "dataflow":
            require_no_recorded_job(out)
        elif job := JobRecord.find(out):
            from . import dataflow

            dataflow.require_ended(job, out, PipelineOptions(self._flags))
            JobRecord.forget(out)

    def probe(
        self, listings: Sequence[Listing], workspace: Workspace, settings: Settings
    ) -> list[str]:
        """Raise unless the workers can do the job. Returns the versions of their compilers."""
        probe = Probe.of(settings.toolchain, listings, workspace.folder)
        with probe.posted():
            if not (self._dask and self._dask.examine_workers(probe)):
                self._run_probe(probe)
            return probe.agreed_compilers()

    def spread(
        self,
        workspace: Workspace,
        settings: Settings,
        step: str,
        items: Sequence[Any],
        list_jobs: ListJobs,
        do: DoJob,
    ) -> None:
        flags = self._dask.spreading_flags(_BUILD_TASKS_PER_THREAD) if self._dask else []
        stages = partial(add_jobs, items, list_jobs, do, settings.toolchain)
        self._run(step.lower(), stages, workspace.folder, *flags)

    def plan(
        self,
        sources: Sequence[Listing],
        exclude: Sequence[Listing],
        workspace: Workspace,
        settings: Settings,
    ) -> None:
        flags = self._dask.spreading_flags(1) if self._dask else []
        stages = partial(
            add_plan, sources=sources, exclude=exclude, workspace=workspace, settings=settings
        )
        self._run("plan", stages, workspace.folder, *flags)

    def build(self, units: Sequence[str], workspace: Workspace, settings: Settings) -> None:
        flags = self._dask.spreading_flags(_BUILD_TASKS_PER_THREAD) if self._dask else []
        self._run(
            "build",
            lambda job: add_build(job, units, workspace, settings),
            workspace.folder,
            *flags,
        )

    def check_jobs(self, workspace: Workspace, settings: Settings) -> None:
        """Build each job over stand-in input, so that a dry run needs no network."""
        listed = list_sources([], settings.reading)
        self._run_probe(Probe.of(settings.toolchain, listed, workspace.folder))
        steps = CuttingSteps(CutStore(workspace.folder), settings)
        self.spread(
            workspace, settings, "Cutting", [Given("key", "name")], steps.source_tasks, steps.cut
        )
        self.plan(listed, listed, workspace, settings)
        self.build(["unit"], workspace, settings)

    def _run_probe(self, probe: Probe) -> None:
        flags = _ONE_DATAFLOW_WORKER if self.name == "dataflow" else ()
        try:
            self._run("probe", lambda job: add_probe(job, probe), probe.out, *flags)
        except _JobFailedError as error:
            raise RepairforgeError(
                f"{error}\nIf a worker started, check that it has {probe.describe_versions()}."
            ) from None
        except RepairforgeError:
            raise
        except Exception as error:  # A worker of other versions fails before it reaches the probe.
            cause = str(error).strip().rpartition("\n")[2] or type(error).__name__
            raise RepairforgeError(
                f"The job that probes a worker failed: {cause}\n"
                f"The workers need the launcher's {probe.describe_versions()}."
            ) from None

    def _run(
        self, step: str, add_stages: Callable[[beam.Pipeline], None], out: Folder, *flags: str
    ) -> None:
        options = PipelineOptions([*self._flags, *flags])
        if self.name == "dataflow":
            from . import dataflow

            dataflow.require_scratch_outside(out, options)
            cloud = options.view_as(GoogleCloudOptions)
            cloud.job_name = dataflow.job_name(cloud.job_name, out)
        pipeline = _new_pipeline(options)
        add_stages(pipeline)
        with _finding_the_users_error():
            if self.name == "dataflow" and not self.is_dry_run:
                dataflow.run_job(step, pipeline, out)
                return
            result = pipeline.run()
            try:
                if not self.is_dry_run:
                    result.wait_until_finish()
            finally:
                if self._dask:
                    self._dask.disconnect(result)

    def _checked_options(self) -> dict[str, Any]:
        """Beam passes over an option that it does not know, which would hide a typing mistake."""
        with without_beams_warnings():
            known: dict[str, Any] = PipelineOptions(self._flags).get_all_options()
            given = PipelineOptions(self._flags).get_all_options(retain_unknown_options=True)
        for unknown in given.keys() - known.keys():
            raise RepairforgeError(f"Beam has no option --{unknown}.")
        if known.get("s3_endpoint_url"):
            raise RepairforgeError("Set AWS_ENDPOINT_URL in place of --s3_endpoint_url.")
        return known


def _new_pipeline(options: PipelineOptions) -> beam.Pipeline:
    cloud = options.view_as(GoogleCloudOptions)
    # Given no usable one, Beam would go and make a bucket, even in a dry run.
    if cloud.project and not _BUCKET_PATH.fullmatch(cloud.temp_location or ""):
        raise RepairforgeError("Dataflow needs --temp_location=gs://BUCKET/FOLDER.")
    try:
        return beam.Pipeline(options=options)
    except ValueError as error:
        raise RepairforgeError(" ".join(str(error).split())) from None


@contextmanager
def _finding_the_users_error() -> Iterator[None]:
    """A worker's exception arrives as the text of its traceback."""
    try:
        yield
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        ours = "|".join(_names_of_subclasses(RepairforgeError))
        if found := re.search(rf"\b(?:{ours}): (.*?)(?: \[while running|\n\n|\Z)", text, re.DOTALL):
            raise RepairforgeError(found[1].strip()) from None
        if found := re.search(r"(\[Errno \d+\].*?)(?: \[while running|\n|\Z)", text):
            advice = "Mend that, then run the same command to go on."
            raise RepairforgeError(f"{found[1]}\n{advice}") from None
        if isinstance(error, DataflowRuntimeException):
            cause = str(error).strip().rpartition("\n")[2]
            raise _JobFailedError(
                f"The Dataflow job {error.result.job_id()} failed: {cause}"
            ) from None
        raise


def _names_of_subclasses(base: type) -> Iterator[str]:
    yield base.__name__
    subclasses: list[type] = base.__subclasses__()
    for subclass in subclasses:
        yield from _names_of_subclasses(subclass)
