"""Beam's own Dataflow client against a loopback imitation of the service and of its bucket."""

import base64
import json
import os
import signal
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import google_crc32c
import pytest
from apache_beam.internal.gcp import auth
from apache_beam.runners.dataflow import dataflow_runner
from repairforge.files.folder import Folder
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.stages.runner import Runner
from repairforge.schemas import RepairforgeError

DISABLED = "Dataflow API has not been used in project 7 before or it is disabled."
ALIVE = ("JOB_STATE_RUNNING", "JOB_STATE_CANCELLING")


class Service(BaseHTTPRequestHandler):
    def handle_one(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path, server = urlsplit(self.path).path, self.server
        if "/jobs" not in path:
            checksum = base64.b64encode(google_crc32c.Checksum(body).digest()).decode()
            return self.answer(200, {"name": "bucket", "size": "0", "crc32c": checksum})
        if status := server.refusals.get(self.command):
            return self.answer(status[0], {"error": {"code": status[0], "message": status[1]}})
        if path.endswith("/messages"):
            said = {"messageText": server.failure, "messageImportance": "JOB_MESSAGE_ERROR"}
            return self.answer(200, {"jobMessages": [said] if server.failure else []})
        if self.command == "POST":
            return self.create(json.loads(body))
        if not (job := server.jobs.get(path.rpartition("/")[2])):
            return self.answer(404, {"error": {"code": 404, "message": "no such job"}})
        if self.command == "PUT":
            job["currentState"] = "JOB_STATE_CANCELLING"
        else:
            server.on_poll(job)
        return self.answer(200, job)

    do_GET = do_POST = do_PUT = handle_one  # noqa: N815

    def create(self, asked):
        jobs = self.server.jobs
        if any(j["name"] == asked["name"] and j["currentState"] in ALIVE for j in jobs.values()):
            said = "There is already an active job named that."
            return self.answer(409, {"error": {"code": 409, "message": said}})
        job = {"id": f"job-{len(jobs)}", "name": asked["name"], "currentState": ALIVE[0]}
        jobs[job["id"]] = job
        self.server.on_create(job)
        return self.answer(200, job)

    def answer(self, status, value):
        content = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Location", f"{self.server.url}/upload")
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture
def service(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Service)
    server.url = f"http://localhost:{server.server_port}"  # Beam speaks REST only to this name.
    server.jobs, server.refusals, server.failure = {}, {}, None
    server.on_create = lambda job: None
    server.on_poll = lambda job: None
    server.flags = [
        *("--runner=DataflowRunner", "--no_auth", f"--dataflow_endpoint={server.url}"),
        *("--project=project", "--region=us-central1", "--temp_location=gs://bucket/temp"),
        *("--sdk_location=container", "--sdk_container_image=image"),
        "--experiments=disable_logging_submission_environment",  # It runs `pip freeze`.
    ]
    server.out = Folder.at(tmp_path / "out")
    server.build = lambda: Runner(server.flags).build(["unit"], Workspace(server.out), Settings())
    resolve = socket.getaddrinfo

    def resolve_only_loopback(host, *rest, **named):
        assert host in ("localhost", "127.0.0.1")
        return resolve("127.0.0.1", *rest, **named)

    monkeypatch.setattr(socket, "getaddrinfo", resolve_only_loopback)
    # Even with --no_auth, Beam's check of the bucket would look for this machine's credentials.
    monkeypatch.setattr(auth, "get_service_credentials", lambda _: None)
    monkeypatch.setenv("STORAGE_EMULATOR_HOST", server.url)
    monkeypatch.setenv("no_proxy", "localhost")
    quick = SimpleNamespace(sleep=lambda _: time.sleep(0.02), time=time.time)
    monkeypatch.setattr(dataflow_runner, "time", quick)
    before = set(threading.enumerate())
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.refusals, server.on_poll = {}, ending("JOB_STATE_CANCELLED")
    for thread in set(threading.enumerate()) - before:
        if "poll_for_job" in thread.name:
            thread.join(10)
    server.shutdown()
    server.server_close()


def ending(state):
    return lambda job: job.update(currentState=state)


def signalling_once(number):
    waiting = [number]
    return lambda job: waiting and os.kill(os.getpid(), waiting.pop())


def test_a_job_is_named_and_leaves_no_record_when_it_ends(service, caplog):
    service.on_poll = ending("JOB_STATE_DONE")
    service.build()
    assert "Started the Dataflow job job-0 (build)" in caplog.text
    assert not service.out.entries()


@pytest.mark.parametrize("moment", ["on_create", "on_poll"])
@pytest.mark.parametrize(
    ("number", "raised"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)]
)
def test_a_signal_cancels_the_job(service, caplog, moment, number, raised):
    setattr(service, moment, signalling_once(number))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(raised):
            service.build()
    finally:
        signal.signal(signal.SIGINT, before)
    assert service.jobs["job-0"]["currentState"] == "JOB_STATE_CANCELLING"
    assert "Cancelled the Dataflow job job-0" in caplog.text
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_no_run_starts_beside_a_job_that_could_not_be_cancelled(service, cli, caplog):
    service.refusals["PUT"] = (403, "no")
    service.on_create = signalling_once(signal.SIGTERM)
    with pytest.raises(SystemExit):
        service.build()
    assert "billed: gcloud dataflow jobs cancel job-0" in caplog.text
    elsewhere = Runner([*service.flags, "--region=europe-west1", "--job_name=other"])
    with pytest.raises(RepairforgeError, match="job-0 is still writing"):
        elsewhere.require_only_writer(service.out)
    with pytest.raises(RepairforgeError, match="Another Dataflow job is writing"):
        service.build()
    local = cli("corpus", "--out", service.out.url, "--overwrite", "--workers=1")
    assert "job-0 may still be writing" in local.err
    assert len(service.jobs) == 1
    service.on_poll = ending("JOB_STATE_CANCELLED")
    elsewhere.require_only_writer(service.out)
    assert not service.out.entries()


def test_a_disabled_api_is_named_as_the_cause(service):
    service.refusals["POST"] = (403, DISABLED)
    with pytest.raises(RepairforgeError, match=r"it is disabled.\nEnable it: gcloud") as caught:
        Runner(service.flags).probe([], Workspace(service.out), Settings())
    assert "Beam" not in str(caught.value)


def test_a_failed_job_gives_its_id_and_its_error(service):
    service.on_poll, service.failure = ending("JOB_STATE_FAILED"), "Quota CPUS exceeded."
    with pytest.raises(RepairforgeError, match="job-0 failed: Quota CPUS exceeded"):
        service.build()


def test_a_temp_location_inside_the_output_is_refused(service, cli):
    said = cli("corpus", "--out=gs://bucket/", "--", *service.flags, "--dry_run=True").err
    assert "--temp_location is inside the output" in said


@pytest.mark.parametrize("ending", ["", "/", "//"])
def test_make_puts_the_temp_location_beside_the_output(ending):
    show = "--eval=show: ; @echo $$TEMP_LOCATION"
    command = ["make", "-s", "-C", Path(__file__).parents[3], show, "show"]
    said = subprocess.check_output([*command, f"OUT=gs://b/corpus{ending}"], text=True)
    assert said == "gs://b/corpus-temp\n"
