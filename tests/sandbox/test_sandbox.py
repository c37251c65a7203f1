import os
import socket
import subprocess
import sys
import time
import uuid

import psutil
import pytest
from repairforge.sandbox import Limits, Sandbox

NO_LANDLOCK = r"""
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(int argc, char **argv) {
    struct sock_filter filter[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, 444, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog program = {4, filter};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
    return execv(argv[1], argv + 1);
}
"""
# The checkout may be unreadable to that user, so the helpers are built before root is given up.
AS_NOBODY = """
import os
from repairforge.compiler import Compiler
from repairforge.sandbox import native
with Compiler() as compiler:
    compiler.first_error(compiler.toolchain.unit("int x;", "c"))
if os.getuid() == 0:
    os.chown(native._folder().name, 65534, 65534)
    os.setuid(65534)
with Compiler() as compiler:
    error = compiler.first_error(compiler.toolchain.unit("int x = y;", "c"))
    print(error.line, compiler.plain_compiles)
"""


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def private(tmp_path):
    (tmp_path / "private").write_text("secret")
    return tmp_path / "private"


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


def test_nothing_outlives_a_killed_caller(scratch):
    mark = f"600.{uuid.uuid4().int % 10**9}"
    script = f"from repairforge.sandbox import *; Sandbox().run(['sleep', '6' + {mark[1:]!r}], '.')"
    environment = os.environ | {"TMPDIR": str(scratch)}
    with subprocess.Popen([sys.executable, "-c", script], cwd=scratch, env=environment) as caller:
        while len(running(mark)) < 2:
            assert caller.poll() is None
            time.sleep(0.05)
        family = running(mark)
        caller.kill()
    psutil.wait_procs(family, timeout=2)
    assert not running(mark)


def test_works_for_an_ordinary_user():
    ran = subprocess.run([sys.executable, "-c", AS_NOBODY], cwd="/", capture_output=True, text=True)
    assert ran.stdout == "1 0\n", ran.stderr


def test_without_landlock_the_command_stops_and_names_the_way_on(tmp_path):
    old_kernel = tmp_path / "old-kernel"
    subprocess.run(["gcc", "-xc", "-", "-o", old_kernel], input=NO_LANDLOCK.encode(), check=True)
    out = tmp_path / "out"
    command = [old_kernel, sys.executable, "-m", "repairforge.cli", "corpus", "--out", out]
    refused = subprocess.run(command, capture_output=True, text=True)
    assert refused.returncode == 1
    assert "Landlock" in refused.stderr
    assert "--no-sandbox" in refused.stderr
    assert not out.exists()
    subprocess.run([*command, "--no-sandbox", "--limit=1", "--variants=3"], check=True)
    assert '"sandbox": false' in (out / "manifest.json").read_text()
