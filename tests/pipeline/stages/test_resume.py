import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest


@pytest.fixture(scope="module")
def job(tmp_path_factory, cli, c_records, write_jsonl):
    """The arguments of a run of several units, and the corpus that it gives undisturbed."""
    folder = tmp_path_factory.mktemp("resume")
    source = write_jsonl(folder / "programs.jsonl", c_records[:30])
    arguments = ["corpus", str(source), "--variants=30", "--split=1/1/1"]
    assert cli(*arguments, "--out", folder / "whole", "--workers=1").status == 0
    return arguments, folder / "whole"


@contextmanager
def start(arguments, out, **options):
    command = [sys.executable, "-m", "repairforge.cli", *arguments, "--out", out, "--workers=2"]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, **options) as run:
        try:
            yield run
        finally:
            if run.poll() is None:
                run.kill()


def wait_for_a_shard(run, out):
    while not any(out.glob("_work/done/*-c-*")):
        assert run.poll() is None
        time.sleep(0.01)
    return run.children(recursive=True)


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def press_ctrl_c(run, family):
    for process in (run, *run.children()):
        process.send_signal(signal.SIGINT)
    assert run.wait(30) == 130


def kill_the_launcher(run, family):
    run.kill()
    run.wait()


def kill_the_workers(run, family):
    for worker in run.children():
        worker.kill()
    assert run.wait(30) == 1


@pytest.mark.parametrize("interrupt", [press_ctrl_c, kill_the_launcher, kill_the_workers])
def test_an_interrupted_run_goes_on_to_the_same_corpus(cli, job, tmp_path, interrupt):
    (arguments, whole), out = job, tmp_path / "out"
    with start(arguments, out) as run:
        family = wait_for_a_shard(run, out)
        listening = {one.laddr.ip for one in run.net_connections() if one.status == "LISTEN"}
        interrupt(run, family)
        assert "Traceback" not in run.stderr.read()
    assert listening
    assert listening <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    _, alive = psutil.wait_procs(family, timeout=3)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]

    assert "is unfinished" in cli("show", out).err
    assert "seed was 0" in cli(*arguments, "--out", out, "--seed=1").err
    done = [out / "data" / f"{mark.name}.parquet" for mark in out.glob("_work/done/*-c-*")]
    times = [shard.stat().st_mtime_ns for shard in done]
    assert cli(*arguments, "--out", out, "--workers=1").status == 0
    assert [shard.stat().st_mtime_ns for shard in done] == times
    assert contents(out) == contents(whole)


def test_a_failed_write_is_named_and_leaves_no_partial_shard(cli, job, tmp_path):
    (arguments, whole), out = job, tmp_path / "out"
    full = (30_000, 30_000)
    with start(
        arguments, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, full)
    ) as run:
        complaint, status = run.stderr.read(), run.wait()
    assert (status, "File too large" in complaint, "Traceback" in complaint) == (1, True, False)
    assert not list(out.glob("data/*"))
    assert cli(*arguments, "--out", out, "--workers=1").status == 0
    assert contents(out) == contents(whole)


def test_two_runs_cannot_write_one_folder(cli, job, tmp_path):
    arguments, out = job[0], tmp_path / "out"
    with start(arguments, out) as run:
        while not (out / "README.md").exists():
            assert run.poll() is None
            time.sleep(0.01)
        run.suspend()
        refusal = cli(*arguments, "--out", out).err
        run.kill()
    assert "Another run is writing" in refusal
    import datasets

    with pytest.raises(FileNotFoundError, match="unfinished"):
        datasets.load_dataset(str(out), cache_dir=tmp_path / "cache")
