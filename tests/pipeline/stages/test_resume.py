import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from repairforge.compiler import Toolchain
from repairforge.pipeline.corpus import Settings
from repairforge.pipeline.stages import build_corpus


@pytest.fixture(scope="module")
def job(tmp_path_factory, cli, c_records, write_jsonl):
    """The arguments of a run of several units, and the corpus that it gives undisturbed."""
    folder = tmp_path_factory.mktemp("resume")
    source = write_jsonl(folder / "programs.jsonl", c_records[:30])
    arguments = ["corpus", str(source), "--variants=30", "--split=1/1/1"]
    assert cli(*arguments, "--out", folder / "whole", "--workers=1").status == 0
    return arguments, folder / "whole"


@contextmanager
def start(arguments, out, workers=2, **options):
    command = [sys.executable, "-m", "repairforge.cli", *arguments, "--out", out]
    command.append(f"--workers={workers}")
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
    for process in (*run.children(), run):
        process.send_signal(signal.SIGINT)
    assert run.wait(30) == 130


def kill_the_launcher(run, family):
    run.kill()
    run.wait()


def kill_the_workers(run, family):
    for worker in run.children():
        with suppress(psutil.NoSuchProcess):  # The launcher stops the rest when one has died.
            worker.kill()
    assert run.wait(30) == 1


@pytest.mark.parametrize(
    ("interrupt", "workers", "message"),
    [
        (press_ctrl_c, 1, "interrupted"),
        (press_ctrl_c, 2, "interrupted"),
        (kill_the_launcher, 2, ""),
        (kill_the_workers, 2, "A worker process died (Killed)"),
    ],
)
def test_an_interrupted_run_goes_on_to_the_same_corpus(
    cli, job, tmp_path, interrupt, workers, message
):
    (arguments, whole), out, temporary = job, tmp_path / "out", tmp_path / "temporary"
    temporary.mkdir()
    with start(arguments, out, workers, env=os.environ | {"TMPDIR": str(temporary)}) as run:
        family = wait_for_a_shard(run, out)
        assert not run.net_connections()
        interrupt(run, family)
        complaint = run.stderr.read()
    assert (message in complaint, "Traceback" in complaint) == (True, False)
    _, alive = psutil.wait_procs(family, timeout=3)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    deadline = time.monotonic() + 10
    while any(temporary.glob("*scratch*")) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert sum(file.stat().st_size for file in temporary.rglob("*")) < 100_000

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


def test_turning_the_sandbox_off_keeps_the_plan(c_records, write_jsonl, tmp_path):
    def stop(*_):
        raise InterruptedError

    sources, out = [write_jsonl(tmp_path / "p.jsonl", c_records[:1])], tmp_path / "out"
    with pytest.raises(InterruptedError):
        build_corpus(sources, out, Settings(variants=4), workers=1, progress=stop)
    unconfined = Settings(variants=4, toolchain=Toolchain(sandbox=False))
    manifest = build_corpus(sources, out, unconfined, workers=1, planning_progress=stop)
    assert (manifest.rows > 0, manifest.settings["sandbox"]) == (True, False)
