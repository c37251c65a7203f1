import os
import socket
import subprocess
import sys
import time
import uuid

import psutil
import pytest
from repairforge.sandbox import Limits, Sandbox

pytestmark = pytest.mark.usefixtures("confinement")


def bash(script, scratch, sandbox=None, **limits):
    return (sandbox or Sandbox()).run(["bash", "-c", script], scratch, limits=Limits(**limits))


def running(mark):
    return [
        p for p in psutil.process_iter(["cmdline"]) if mark in " ".join(p.info["cmdline"] or ())
    ]


def test_gives_input_output_status_and_a_scratch_folder(scratch):
    outcome = Sandbox().run(["sh", "-c", "tee kept; echo no >&2; exit 3"], scratch, stdin=b"in")
    assert (outcome.status, outcome.stdout, outcome.stderr) == (3, b"in", b"no\n")
    assert (scratch / "kept").read_text() == "in"


def test_reads_a_file_only_when_granted(scratch, private):
    assert bash(f"cat {private}", scratch).stdout == b""
    assert bash(f"cat {private}", scratch, Sandbox(readable=(str(private),))).stdout == b"secret"


@pytest.mark.parametrize("harm", ["echo x >>", "rm -f", "truncate -s 0", "chmod 0", "touch -d @0"])
def test_cannot_change_a_file_outside(scratch, private, harm):
    before = private.stat()
    bash(f"{harm} {private}", scratch, Sandbox(readable=(str(private),)))
    assert private.stat() == before


def test_has_no_network(scratch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]}"
        assert bash(connect, scratch, Sandbox(confined=False)).status == 0
        assert bash(connect, scratch).status != 0


def test_sees_no_secrets_in_its_environment(scratch, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_1234")
    assert b"hf_1234" not in bash("env", scratch).stdout


def test_cannot_signal_another_process(scratch):
    with subprocess.Popen(["sleep", "30"]) as other:
        assert bash(f"kill {other.pid}", scratch).status != 0
        assert other.poll() is None
        other.kill()


def test_a_hang_is_ended_with_all_that_it_started(scratch):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    outcome = bash(f"setsid sleep {mark} & (sleep {mark} &); sleep {mark}", scratch, seconds=1)
    assert outcome.exceeded == "time"
    assert not running(mark)


def test_a_flood_is_cut_off(scratch):
    outcome = bash("yes", scratch, output_bytes=5000)
    assert (outcome.exceeded, len(outcome.stdout)) == ("output", 5000)


def test_memory_is_bounded_and_the_bound_cannot_be_raised(scratch):
    script = "ulimit -v unlimited; ulimit -v; head -c 200M <(yes) | tail -c 200M | wc -c"
    assert bash(script, scratch, memory_bytes=64 << 20).stdout.split() == [b"65536", b"0"]


def test_nothing_outlives_a_killed_caller(scratch, confinement):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    run = f"Sandbox(confinement={confinement!r}).run(['sleep', '6' + {mark[1:]!r}], '.')"
    script = f"from repairforge.sandbox import Sandbox; {run}"
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=scratch, env=environment) as caller:
        while len(running(mark)) < 2:
            assert caller.poll() is None
            time.sleep(0.05)
        family = running(mark)
        caller.kill()
    psutil.wait_procs(family, timeout=2)
    assert not running(mark)


def test_files_in_the_scratch_folder_behave_as_usual(scratch):
    script = "umask 077; mkdir -p a/b; echo 1 > a/x; echo 2 >> a/x; mv a/x a/y; rm -d a/b; ls a"
    assert bash(script, scratch).stdout == b"y\n"
    assert (scratch / "a" / "y").read_text() == "1\n2\n"
    assert (scratch / "a" / "y").stat().st_mode & 0o777 == 0o600


def test_a_pipe_that_nobody_writes_cannot_stall_the_launcher(scratch):
    os.mkfifo(scratch / "pipe")
    assert bash("cat pipe", scratch, seconds=1).stdout == b""
