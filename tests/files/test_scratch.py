import fcntl
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

USER = """
from repairforge.files.scratch import scratch_root
(scratch_root() / "header").write_text("large")
print(scratch_root(), flush=True)
input()
"""


@contextmanager
def using_scratch(temporary):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"TMPDIR": str(temporary)}
    command = [sys.executable, "-c", USER]
    with subprocess.Popen(command, env=environment, start_new_session=True, **pipes) as process:
        yield process, Path(process.stdout.readline().strip())


def test_the_folder_goes_when_the_whole_process_group_is_killed(tmp_path):
    (temporary := tmp_path / "a 'b' $c").mkdir()
    with using_scratch(temporary) as (process, root):
        assert [root] == list(temporary.iterdir())
        os.killpg(process.pid, signal.SIGKILL)
    deadline = time.monotonic() + 20
    while root.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not root.exists()


def test_a_later_run_removes_only_abandoned_folders_and_then_its_own(tmp_path):
    for name in ("repairforge-scratch-abandoned", "repairforge-scratch-in-use", "other"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "file").touch()
    (tmp_path / "repairforge-scratch-link").symlink_to(tmp_path / "other")
    in_use = os.open(tmp_path / "repairforge-scratch-in-use", os.O_RDONLY)
    fcntl.flock(in_use, fcntl.LOCK_SH)
    with using_scratch(tmp_path) as (process, _):
        process.communicate("\n")
    os.close(in_use)
    left = {path.name: os.listdir(path) for path in tmp_path.iterdir()}
    kept = ("other", "repairforge-scratch-in-use", "repairforge-scratch-link")
    assert left == {name: ["file"] for name in kept}
