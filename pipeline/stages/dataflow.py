"""Runs jobs on Dataflow, where a job outlives its launcher and is billed until it ends."""

import logging
import os
import re
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import apache_beam as beam
from apache_beam.options.pipeline_options import GoogleCloudOptions, PipelineOptions
from apache_beam.runners.dataflow.dataflow_runner import DataflowPipelineResult
from apache_beam.runners.dataflow.internal import apiclient
from apache_beam.runners.runner import PipelineState
from google.api_core.exceptions import GoogleAPIError, NotFound
from google.auth.exceptions import GoogleAuthError

from ...files.folder import Folder
from ...schemas import RepairforgeError, content_hash
from .job_record import JobRecord

_log = logging.getLogger("repairforge")
_LONGEST_DEFERRAL_SECONDS = 15
_API_IS_DISABLED = re.compile(r"SERVICE_DISABLED|has not been used in project|API is not enabled")


def job_name(prefix: str | None, out: Folder) -> str:
    """The same for every job that writes `out`, because Dataflow runs only one job of a name."""
    return f"{prefix or 'repairforge'}-{content_hash(out.path())[:12]}"


def require_scratch_outside(out: Folder, options: PipelineOptions) -> None:
    for name in ("temp_location", "staging_location"):
        place = getattr(options.view_as(GoogleCloudOptions), name) or ""
        if f"{place.partition('://')[2]}/".startswith(f"{out.path()}/"):
            raise RepairforgeError(f"--{name} is inside the output, {out}. Name another folder.")


def require_ended(job: JobRecord, out: Folder, options: PipelineOptions) -> None:
    """Raise if the job, which an earlier launcher left, can still write to `out`."""
    cloud = options.view_as(GoogleCloudOptions)
    cloud.project, cloud.region = job.project, job.region
    with _explaining_refusals(job.project):
        try:
            # Beam's own `get_job` retries for hours if Dataflow has forgotten the job.
            found = apiclient.DataflowApplicationClient(options)._jobs_client.get_job(
                {"project_id": job.project, "location": job.region, "job_id": job.id}
            )
        except NotFound:
            return
    state = DataflowPipelineResult.api_jobstate_to_pipeline_state(found.current_state)
    if not PipelineState.is_terminal(state):
        raise RepairforgeError(
            f"The Dataflow job {job.id} is still writing {out} (it is {state.lower()}).\n"
            f"Run this again once it has ended. To end it now: {job.cancel_command}"
        )


def run_job(step: str, pipeline: beam.Pipeline, out: Folder) -> None:
    """Submit the job and wait for it. Whatever ends the wait early cancels the job."""
    cloud = pipeline.options.view_as(GoogleCloudOptions)
    with _catching_signals() as signals:
        # Stopping in the middle of the request would leave a job whose id nobody knows.
        with _explaining_refusals(cloud.project):
            result = pipeline.run()
        if not result.has_job:  # --template_location submits nothing.
            return
        job = JobRecord(result.job_id(), cloud.project, cloud.region)
        try:
            _log.warning(f"Started the Dataflow job {job.id} ({step}): {job.console}")
            job.save(out)
            signals.stop_deferring()
            state = result.wait_until_finish()
        except BaseException:
            if not result.is_in_terminal_state():
                _cancel(job, result.cancel)
            raise
        finally:
            if result.is_in_terminal_state():
                JobRecord.forget(out)
    if state != PipelineState.DONE:
        raise RepairforgeError(f"The Dataflow job {job.id} was {state.lower()}: {job.console}")


def _cancel(job: JobRecord, cancel: Callable[[], object]) -> None:
    is_cancelled = False
    try:
        cancel()
        is_cancelled = True
    except Exception as error:  # What ended the wait is the error to raise.
        _log.warning(f"Dataflow did not take the request to cancel: {error}")
    finally:
        _log.warning(
            f"Cancelled the Dataflow job {job.id}."
            if is_cancelled
            else f"The Dataflow job {job.id} is still running, and billed: {job.cancel_command}"
        )


class _Signals:
    """Turns signals into exceptions. The first waits, for a while, for `stop_deferring`."""

    def __init__(self) -> None:
        self._is_deferring, self._pending = True, 0
        self._repeat: threading.Timer | None = None

    def handle(self, number: int, _frame: object = None) -> None:
        if self._is_deferring and not self._pending:
            self._pending = number
            # Beam retries a failing upload for hours, and a stop must not wait for that.
            self._repeat = threading.Timer(
                _LONGEST_DEFERRAL_SECONDS, os.kill, (os.getpid(), number)
            )
            self._repeat.start()
            return
        if self._repeat:
            self._repeat.cancel()
        self._pending = 0
        raise KeyboardInterrupt if number == signal.SIGINT else SystemExit(128 + number)

    def stop_deferring(self) -> None:
        self._is_deferring = False
        if self._pending:
            self.handle(self._pending)


@contextmanager
def _catching_signals() -> Iterator[_Signals]:
    """Leaves alone a signal that is ignored, as under `nohup`, or has the caller's handler."""
    signals = _Signals()
    previous: dict[int, Any] = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) in (signal.SIG_DFL, signal.default_int_handler):
                previous[number] = signal.signal(number, signals.handle)
    try:
        yield signals
    finally:
        for restored, handler in previous.items():
            signal.signal(restored, handler)
        signals.stop_deferring()


@contextmanager
def _explaining_refusals(project: str) -> Iterator[None]:
    beams_log = logging.getLogger(apiclient.__name__)  # It would print the refusal twice more.
    was_disabled, beams_log.disabled = beams_log.disabled, True
    try:
        yield
    except apiclient.DataflowJobAlreadyExistsError as error:
        raise _already_running(str(error).partition(". If you want")[0]) from None
    except GoogleAuthError as error:
        raise RepairforgeError(
            f"Google Cloud took no credentials: {error}\n"
            "Run `gcloud auth application-default login`."
        ) from None
    except GoogleAPIError as error:
        said = " ".join(str(getattr(error, "message", error)).split())
        said = re.sub(r"^[A-Z]+ http\S+: ", "", said)
        if getattr(error, "code", None) == 409:
            raise _already_running(said) from None
        cure = "Check --project, --region and your account's roles."
        if _API_IS_DISABLED.search(f"{error}"):
            cure = f"Enable it: gcloud services enable dataflow.googleapis.com --project={project}"
        raise RepairforgeError(f"Dataflow refused the request: {said}\n{cure}") from None
    finally:
        beams_log.disabled = was_disabled


def _already_running(said: str) -> RepairforgeError:
    return RepairforgeError(
        f"Another Dataflow job is writing this corpus: {said.rstrip('.')}.\n"
        "Wait for it or cancel it, then run this again."
    )
