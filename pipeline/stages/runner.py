"""Runs a pipeline on this machine's cores, or wherever the user's Beam options say."""

import argparse
import importlib
import logging
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from unittest import mock

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions
from apache_beam.options.pipeline_options_validator import PipelineOptionsValidator

from ...schemas import RepairforgeError
from .local_runner import AddStages, run_locally

_EXTRAS = {"dataflow": ("gcp", "google.cloud.storage"), "dask": ("dask", "distributed")}
_DASK_RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"
_USERS_ERROR = re.compile(
    r"(?:RepairforgeError|NoCodeColumnError|NotJsonLinesError): (.*?)(?: \[while running|\n\n|\Z)"
    r"|(\[Errno \d+\].*?)(?: \[while running|\n|\Z)",
    re.DOTALL,
)


class Runner:
    """`name` is "local", or the runner that the options name, such as "dask" or "dataflow"."""

    def __init__(self, beam_options: Sequence[str], workers: int) -> None:
        self._flags, self._workers = list(beam_options), workers
        parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
        parser.add_argument("--runner", default="direct")
        name = parser.parse_known_args(self._flags)[0].runner
        name = name.rpartition(".")[2].lower().removesuffix("runner")
        self.name = "local" if name in ("direct", "fnapi") else name
        if self.name in _EXTRAS:
            extra, module = _EXTRAS[self.name]
            try:
                importlib.import_module(module)
            except ImportError:
                raise RepairforgeError.missing_extra(f"The {self.name} runner", extra) from None
        if self.name == "dask":  # Beam does not know it by its short name.
            importlib.import_module(_DASK_RUNNER.rpartition(".")[0])
            self._flags.append(f"--runner={_DASK_RUNNER}")
        self.is_dry_run = bool(self._checked_options().get("dry_run"))
        if self.name != "local":
            _new_pipeline(PipelineOptions(self._flags))  # Beam validates the options here.

    def run(self, name: str, add_stages: AddStages, *, is_small: bool) -> None:
        """Run to the end. A pipeline that `is_small` is not worth starting processes for."""
        try:
            if self.name == "local":
                workers = f"--direct_num_workers={1 if is_small else self._workers}"
                with _quiet():
                    run_locally(add_stages, PipelineOptions([workers, *self._flags]))
            else:
                self._run_elsewhere(name, add_stages)
        except RepairforgeError:
            raise
        except Exception as error:
            # A worker's exception arrives as the text of its traceback.
            text = f"{type(error).__name__}: {error}"
            if found := _USERS_ERROR.findall(text):
                cause, fault = found[0]
                raise RepairforgeError(
                    cause.strip() or f"{fault}\nMend that, then run the same command to go on."
                ) from None
            raise

    def _checked_options(self) -> dict[str, Any]:
        """Beam passes over an option that it does not know, which would hide a typing mistake."""
        with _quiet():
            known: dict[str, Any] = PipelineOptions(self._flags).get_all_options()
            given = PipelineOptions(self._flags).get_all_options(retain_unknown_options=True)
        for unknown in given.keys() - known.keys():
            raise RepairforgeError(f"Beam has no option --{unknown}.")
        if known.get("s3_endpoint_url"):
            raise RepairforgeError("Set AWS_ENDPOINT_URL in place of --s3_endpoint_url.")
        return known

    def _run_elsewhere(self, name: str, add_stages: AddStages) -> None:
        options = PipelineOptions(self._flags)
        cloud = options.view_as(GoogleCloudOptions)
        cloud.job_name = f"{cloud.job_name or 'repairforge'}-{name}-{int(time.time())}"
        pipeline = _new_pipeline(options)
        add_stages(pipeline)
        result = pipeline.run()
        if not self.is_dry_run:
            result.wait_until_finish()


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
def _quiet() -> Iterator[None]:
    """Beam's loggers and threads print each failure as several tracebacks before it is raised."""
    previous = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with mock.patch("threading.excepthook"):
            yield
    finally:
        logging.disable(previous)
