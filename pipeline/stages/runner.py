"""Checks the user's Beam options, and runs the jobs of a corpus on the cluster that they name."""

import argparse
import importlib
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions

# The one use of a class that Beam calls internal. A test names the versions it is known in.
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator

from ...schemas import RepairforgeError
from ..build.settings import Settings
from ..build.workspace import Workspace
from ..sources.listing import Listing, list_sources
from .pipelines import add_build, add_plan, add_probe
from .probe import Probe, examine_worker
from .quiet import without_beams_warnings

_EXTRAS = {"dataflow": ("gcp", "google.cloud.storage"), "dask": ("dask", "distributed")}
_DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"
_ONE_DATAFLOW_WORKER = ("--num_workers=1", "--max_num_workers=1")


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
        if self.name == "dask":  # Beam does not know it by its short name.
            importlib.import_module(_DASK_RUNNER.rpartition(".")[0])
            self._flags.append(f"--runner={_DASK_RUNNER}")
        self._options = self._checked_options()
        self.is_dry_run = self.name != "local" and bool(self._options.get("dry_run"))
        if self.name != "local":
            _new_pipeline(PipelineOptions(self._flags))  # Beam validates the options here.

    def probe(
        self, listings: Sequence[Listing], workspace: Workspace, settings: Settings
    ) -> list[str]:
        """Raise unless the workers can do the job. Returns the versions of their compilers."""
        probe = Probe.of(settings.toolchain, listings, workspace.folder)
        with probe.posted():
            if not self._examine_dask_workers(probe):
                self._run_probe(probe)
            return probe.agreed_compilers()

    def plan(
        self,
        sources: Sequence[Listing],
        exclude: Sequence[Listing],
        workspace: Workspace,
        settings: Settings,
    ) -> None:
        self._run("plan", lambda job: add_plan(job, sources, exclude, workspace, settings))

    def build(self, units: Sequence[str], workspace: Workspace, settings: Settings) -> None:
        self._run("build", lambda job: add_build(job, units, workspace, settings))

    def check_jobs(self, workspace: Workspace, settings: Settings) -> None:
        """Build each job over stand-in input, so that a dry run needs no network."""
        listed = list_sources([], settings.reading)
        self._run_probe(Probe.of(settings.toolchain, listed, workspace.folder))
        self.plan(listed, listed, workspace, settings)
        self.build(["unit"], workspace, settings)

    def _run_probe(self, probe: Probe) -> None:
        flags = _ONE_DATAFLOW_WORKER if self.name == "dataflow" else ()
        self._run("probe", lambda job: add_probe(job, probe), *flags)

    def _examine_dask_workers(self, probe: Probe) -> bool:
        """A Beam job reaches one worker, but Dask can ask each. False if there is none to ask."""
        given = {name: self._options.get(name) for name in ("address", "scheduler_file")}
        if self.name != "dask" or not any(given.values()):
            return False
        import distributed

        timeout = {"timeout": self._options["timeout"]} if self._options.get("timeout") else {}
        with distributed.Client(set_as_default=False, **given, **timeout) as client:
            faults = client.run(examine_worker, probe, on_error="return")
        for address, fault in sorted(faults.items()):
            if isinstance(fault, RepairforgeError):
                raise fault
            if fault:
                raise RepairforgeError(
                    f"The worker {address} cannot run the probe: {fault}.\n"
                    "Give it the launcher's versions of Python, Beam and repairforge."
                )
        return bool(faults)

    def _run(self, name: str, add_stages: Callable[[beam.Pipeline], None], *flags: str) -> None:
        options = PipelineOptions([*self._flags, *flags])
        cloud = options.view_as(GoogleCloudOptions)
        cloud.job_name = f"{cloud.job_name or 'repairforge'}-{name}-{int(time.time())}"
        pipeline = _new_pipeline(options)
        add_stages(pipeline)
        with _finding_the_users_error():
            result = pipeline.run()
            if not self.is_dry_run:
                result.wait_until_finish()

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
    validator = PipelineOptionsValidator(options, None)
    cloud = options.view_as(GoogleCloudOptions)
    # Given no usable one, Beam would go and make a bucket, even in a dry run.
    if cloud.project and validator.validate_gcs_path(cloud, "temp_location"):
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
        raise


def _names_of_subclasses(base: type) -> Iterator[str]:
    yield base.__name__
    for subclass in base.__subclasses__():
        yield from _names_of_subclasses(subclass)
