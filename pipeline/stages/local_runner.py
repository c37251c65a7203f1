"""Beam's FnApiRunner on this machine's cores, made to stop cleanly and to listen on loopback."""

import shlex
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any
from unittest import mock

import apache_beam as beam
import grpc._server
from apache_beam.options.pipeline_options import DirectOptions, PipelineOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner
from apache_beam.runners.portability.local_job_service import SubprocessSdkWorker
from apache_beam.transforms.environments import SubprocessSDKEnvironment

from ...files.folder import Folder
from ...schemas import RepairforgeError

AddStages = Callable[[beam.Pipeline], None]
_WORKER = Path(__file__).with_name("local_worker.py")
_SECONDS_TO_WIND_DOWN = 1.5
_Endings = SimpleQueue[BaseException | None]


def run_locally(add_stages: AddStages, options: PipelineOptions) -> None:
    with _on_loopback():
        if options.view_as(DirectOptions).direct_num_workers == 1:
            _run(FnApiRunner(), add_stages, options)
        else:
            _run_in_processes(add_stages, options)


def _run(runner: FnApiRunner, add_stages: AddStages, options: PipelineOptions) -> None:
    pipeline = beam.Pipeline(runner, options)
    add_stages(pipeline)
    pipeline.run().wait_until_finish()


def _run_in_processes(add_stages: AddStages, options: PipelineOptions) -> None:
    """Beam would wait for ever on a dead worker, so it gets a thread that can be left behind."""
    endings: _Endings = SimpleQueue()

    def run(run_folder: str) -> None:
        worker = [sys.executable, "-P", str(_WORKER), run_folder]
        command = f"trap '' INT; exec {shlex.join(worker)} 2>>{shlex.quote(log.name)}"
        try:
            environment = SubprocessSDKEnvironment.from_command_string(command)
            _run(FnApiRunner(environment), add_stages, options)
            endings.put(None)
        except BaseException as error:
            endings.put(error)

    scratch = tempfile.TemporaryDirectory(prefix="repairforge-", ignore_cleanup_errors=True)
    launcher = threading.Thread(target=run, args=(scratch.name,), daemon=True)
    with scratch, open(Path(scratch.name, "log"), "w+", errors="replace") as log:
        try:
            with Folder(scratch.name).exclusive(), _reporting_deaths(endings, log):
                launcher.start()
                ending = endings.get()
        finally:
            launcher.join(_SECONDS_TO_WIND_DOWN)
    if ending:
        raise ending


@contextmanager
def _reporting_deaths(endings: _Endings, log: IO[str]) -> Iterator[None]:
    supervise = SubprocessSdkWorker.run

    def supervise_and_report(worker: Any) -> None:
        try:
            supervise(worker)
        except RuntimeError:
            last_words = "".join(log.readlines()[-1:]).strip() or "it was killed"
            advice = "Run the same command to go on, with fewer --workers if memory ran out."
            endings.put(RepairforgeError(f"A worker process died: {last_words}.\n{advice}"))

    with mock.patch.object(SubprocessSdkWorker, "run", supervise_and_report):
        yield


@contextmanager
def _on_loopback() -> Iterator[None]:
    """The runner's servers ask for no credentials, and would listen on every interface."""
    listen = grpc._server._Server.add_insecure_port

    def listen_locally(server: Any, address: str) -> Any:
        return listen(server, address.replace("[::]", "localhost"))

    with mock.patch.object(grpc._server._Server, "add_insecure_port", listen_locally):
        yield
