"""A CPU quota or a busy machine slows a program down, and is no verdict on it."""

import os
import subprocess
import sys
from contextlib import contextmanager

import pytest
from repairforge.sandbox import Limits, Sandbox, available_cores, cores

V1 = "30 20 0:9 {root} {at}/cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
V2 = "31 20 0:8 {root} {at}/cpu rw shared:4 - cgroup2 cgroup2 rw\n"


def v1(group, quota):
    return {f"{group}cpu.cfs_quota_us": quota, f"{group}cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("mount", "root", "membership", "files", "expected"),
    [
        (V2, "/", "0::/", {"cpu.max": "200000 100000"}, 2),
        (V2, "/", "0::/", {"cpu.max": "max 100000"}, 64),
        (V2, "/", "0::/", {"cpu.max": "5000 100000"}, 1),
        (V2, "/", "0::/a/b", {"a/cpu.max": "250000 100000", "a/b/cpu.max": "max 100000"}, 3),
        (V2, "/", "0::/a/b", {"a/cpu.max": "900000 100000", "a/b/cpu.max": "20000 10000"}, 2),
        (V1, "/", "4:cpu,cpuacct:/a\n3:cpuset:/b", v1("", "-1") | v1("a/", "400000"), 4),
        (V1, "/docker/x", "4:cpu,cpuacct:/docker/x", v1("", "300000"), 3),
        (V1, "/docker/x", "4:cpu,cpuacct:/", v1("", "300000"), 3),
        (V1, "/", "4:cpu:/", v1("", "-1"), 64),
        ("", "/", "", {}, 64),
    ],
)
def test_workers_fit_the_quota(tmp_path, monkeypatch, mount, root, membership, files, expected):
    (tmp_path / "mountinfo").write_text(mount.format(root=root, at=tmp_path))
    (tmp_path / "cgroup").write_text(membership)
    for name, text in files.items():
        (tmp_path / "cpu" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "cpu" / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "_PROCESS", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    assert available_cores() == expected


@contextmanager
def crowded(rivals):
    """What this process starts shares one core with processes that never rest."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [min(before)])
    started = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(rivals)]
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
        for process in started:
            process.kill()
            process.wait()


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_program_that_waits_for_a_processor_gets_its_time(confinement, scratch):
    source = "#include <time.h>\nint main(void) { while (clock() < CLOCKS_PER_SEC / 3) {} }"
    subprocess.run(["gcc", "-xc", "-", "-o", scratch / "a"], input=source, text=True, check=True)
    with crowded(4):
        outcome = Sandbox().run(["./a"], scratch, limits=Limits(seconds=1))
    assert (outcome.status, outcome.exceeded) == (0, None)
