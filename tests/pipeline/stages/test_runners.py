import gzip
import json
import shutil
import subprocess
import sys
import time
import tomllib
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import apache_beam as beam
import boto3
import fsspec
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from moto.server import ThreadedMotoServer
from repairforge.compiler import Compiler, Toolchain
from repairforge.compiler.driver import Driver
from repairforge.files.folder import Folder
from repairforge.pipeline import stages
from repairforge.pipeline.build.planner import plan_units
from repairforge.pipeline.build.settings import Settings
from repairforge.pipeline.build.workers import Workers
from repairforge.pipeline.build.workspace import Workspace
from repairforge.pipeline.sources.listing import list_sources
from repairforge.pipeline.stages import pipelines
from repairforge.pipeline.stages.compilers import compiler_versions
from repairforge.pipeline.stages.pipelines import add_probe
from repairforge.pipeline.stages.probe import Probe
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.pipeline.stages.runner import Runner
from repairforge.project.stored_tasks import StoredTasks
from repairforge.schemas import RepairforgeError

SMALL = ("--variants=8", "--split=60/20/20")
DATAFLOW = (
    *("--", "--runner=DataflowRunner", "--dry_run=True", "--no_auth"),
    *("--project=project", "--region=us-central1", "--temp_location=gs://bucket/temp"),
    *("--sdk_location=container", "--sdk_container_image=image"),
)


@pytest.fixture(scope="module")
def bucket():
    monkeypatch = pytest.MonkeyPatch()
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.get_host_and_port()[1]}")
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "testing")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    fsspec.get_filesystem_class("s3").clear_instance_cache()
    client = boto3.client("s3")
    client.create_bucket(Bucket="bucket")
    yield client
    server.stop()
    monkeypatch.undo()


@pytest.fixture(scope="module")
def cluster(bucket):
    """A client of two worker processes, which know the bucket."""
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as workers,
        Client(workers, set_as_default=False) as client,
    ):
        yield client


def on(cluster):
    return "--", "--runner=DaskRunner", f"--dask_client_address={cluster.scheduler.address}"


def test_the_public_stages_give_the_commands_rows(small_corpus, rows_of, tmp_path):
    with beam.Pipeline("FnApiRunner") as pipeline:
        _ = (
            pipeline
            | stages.ReadPrograms([small_corpus.parent / "programs.jsonl"])
            | stages.FilterPrograms()
            | stages.DropDuplicates()
            | stages.DropNearDuplicates()
            | stages.CheckPrograms()
            | stages.CorruptPrograms(variants=8)
            | stages.CompileVariants()
            | stages.WriteExamples(tmp_path, shards=2)
        )
    assert pq.read_table(tmp_path / "data").sort_by("id").to_pylist() == rows_of(small_corpus)


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    (folder / "count.h").write_text("typedef int count;\n")
    (folder / "a.c").write_text('#include "count.h"\ncount step(count n) {\nreturn n * STEP;\n}\n')
    entry = {"directory": str(folder), "file": "a.c", "command": "cc -DSTEP=2 -c a.c"}
    (folder / "compile_commands.json").write_text(json.dumps([entry]))
    return folder


def test_a_dask_cluster_and_a_bucket_give_the_local_rows(
    cli, bucket, cluster, project, small_corpus, rows_of
):
    lines = (small_corpus.parent / "programs.jsonl").read_text().splitlines(keepends=True)[:3]
    bucket.put_object(Body="".join(lines), Bucket="bucket", Key="in/programs.jsonl")
    command = ("corpus", "s3://bucket/in/programs.jsonl", project, *SMALL, "--out")
    result = cli(*command, "s3://bucket/dask", "--workers=1", *on(cluster))
    assert result.status == 0, result.err
    assert cli(*command, "s3://bucket/local", "--workers=2").status == 0
    assert (rows := rows_of("s3://bucket/dask")) == rows_of("s3://bucket/local")
    ids = [json.loads(line)["id"] for line in lines]
    on_disk = [row for row in rows_of(small_corpus) if row["program_id"] in ids]
    assert [row for row in rows if row["source"] != "project"] == on_disk != rows
    names = ["README.md", "context", "data", "dropped", "manifest.json"]
    assert list(Folder("s3://bucket/dask").entries()) == names
    assert cli("audit", "s3://bucket/dask", "--sample=5").status == 0
    assert cli(*command, "s3://bucket/dask").status == 0
    assert "does not exist" in cli("corpus", "s3://bucket/typo", "--out", "s3://bucket/x").err
    assert "nobucket" in cli(*command, "s3://nobucket/out").err


def without_a_compiler(monkeypatch):
    """In this process and those forked from it. The cluster's workers keep theirs."""
    monkeypatch.setattr(Driver, "__init__", lambda *_: pytest.fail("the launcher compiled"))


def test_twenty_projects_are_cut_by_the_cluster(
    cli, bucket, cluster, rows_of, tmp_path, monkeypatch
):
    sources = []
    for number in range(20):
        (root := tmp_path / f"p{number}").mkdir()
        (root / "a.h").write_text(f"static inline int own(int n) {{\n  return n - {number};\n}}\n")
        (root / "a.c").write_text(
            f'#include "a.h"\nint f(int n) {{\n  return own(n) * {number};\n}}\n'
        )
        (root / "compile_commands.json").write_text(
            '[{"directory": ".", "file": "a.c", "command": "cc"}]'
        )
        sources.append(root)
    options = ("--variants=3", "--no-near-duplicates", "--workers=1", "--out")
    assert cli("corpus", *sources, *options, tmp_path / "local").status == 0
    for root in sources[2:]:
        archive = shutil.make_archive(root, "gztar", tmp_path, root.name)
        bucket.upload_file(archive, "bucket", f"projects/{root.name}.tar.gz")
    without_a_compiler(monkeypatch)
    given = (*sources[:2], "s3://bucket/projects")
    result = cli("corpus", *given, *options, "s3://bucket/twenty", *on(cluster))
    assert result.status == 0, result.err
    assert (rows := rows_of("s3://bucket/twenty")) == rows_of(tmp_path / "local")
    assert len({row["program_id"] + row["source"] for row in rows}) == 40


def test_a_cluster_makes_the_local_tasks(cli, bucket, cluster, tmp_path, monkeypatch):
    command = ("tasks", SAMPLE_PROJECTS / "spool", "--count=8", "--workers=1", "--out")
    assert cli(*command, tmp_path).status == 0
    without_a_compiler(monkeypatch)
    result = cli(*command, "s3://bucket/tasks", *on(cluster))
    assert result.status == 0, result.err
    assert list(StoredTasks("s3://bucket/tasks").tasks()) == list(StoredTasks(tmp_path).tasks())


def test_dask_makes_the_local_plan(cluster, c_records, write_jsonl, tmp_path):
    rng, records = Random(0), []
    for _ in range(150):
        code = rng.choice(c_records[:20])["code"]
        code = rng.choice([code, code + "\n", code.replace("0", str(rng.random())), "", None])
        language, problem = rng.choice(["c", "cpp"]), str(rng.randrange(9))
        records.append(
            {"id": rng.randrange(40), "code": code, "language": language, "problem": problem}
        )
    settings = Settings(split=(1, 1, 1))
    files = [write_jsonl(tmp_path / f"{at}.jsonl", records[at::2]) for at in range(2)]
    sources = list_sources(files, settings.reading)
    excluded = list_sources([write_jsonl(tmp_path / "b.jsonl", c_records[:2])], settings.reading)

    def stored_by(plan, out):
        plan(sources, excluded, Workspace(Folder.at(out)), settings)
        files = {file.relative_to(out): file for file in out.rglob("*") if file.is_file()}
        return {
            name: sorted(gzip.open(file)) if "units" in name.parts else file.read_text()
            for name, file in files.items()
        }

    local = stored_by(partial(plan_units, Workers(1, Compiler())), tmp_path / "local")
    assert stored_by(Runner(on(cluster)[1:]).plan, tmp_path / "dask") == local
    reasons = ("duplicate", "near_duplicate", "excluded", "malformed")
    assert all(f'"{reason}"' in local[Path("dropped/input-00000.jsonl")] for reason in reasons)


def test_a_small_build_uses_every_dask_worker_and_leaves_no_client(cluster, tmp_path):
    class Meeting(Workspace):
        """A workspace whose units wait for each other, and so need a worker each."""

        def build_unit(self, unit, settings, compiler):
            (tmp_path / unit).touch()
            deadline = time.monotonic() + 30
            while len(list(tmp_path.iterdir())) < 2:
                assert time.monotonic() < deadline
                time.sleep(0.01)

    Runner(on(cluster)[1:]).build(["first", "second"], Meeting(Folder.at(tmp_path)), Settings())
    with pytest.raises(ValueError, match="No clients found"):
        Client.current()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda patch: patch.setenv("PATH", ""), "gcc is not installed"),
        (
            lambda patch: patch.setattr("apache_beam.__version__", "2.50.0"),
            f"it has Beam 2.50.0, and the launcher has Beam {beam.__version__}",
        ),
        (
            lambda patch: patch.setattr(
                "repairforge.pipeline.stages.probe._code_digest", lambda: "older"
            ),
            "(code older), and the launcher has repairforge",
        ),
        (
            lambda patch: patch.setitem(sys.modules, "repairforge.pipeline.stages.probe", None),
            "cannot run the probe: ModuleNotFoundError",
        ),
        (
            lambda patch: patch.setattr(
                "repairforge.pipeline.stages.probe.compiler_versions", lambda _: ["gcc 9", "g++ 9"]
            ),
            "has gcc 9",
        ),
    ],
)
def test_one_unfit_worker_stops_the_job_before_planning(cli, cluster, tmp_path, spoil, cause):
    def apply(dask_worker):
        dask_worker.patch = pytest.MonkeyPatch()
        spoil(dask_worker.patch)

    unfit = max(cluster.nthreads())
    cluster.run(apply, workers=[unfit])
    try:
        result = cli("corpus", "--out", tmp_path, *on(cluster))
    finally:
        cluster.run(lambda dask_worker: dask_worker.patch.undo(), workers=[unfit])
    assert (result.status, unfit in result.err, cause in result.err) == (1, True, True), result.err
    assert not list(tmp_path.iterdir())


def test_the_probe_job_reports_compilers_and_a_place_that_workers_cannot_see(tmp_path):
    def run(probe):
        with probe.posted():
            with beam.Pipeline("FnApiRunner") as pipeline:
                add_probe(pipeline, probe)
            return probe.agreed_compilers()

    probe = Probe.of(Toolchain(), [], Folder.at(tmp_path))
    assert run(probe) == compiler_versions(Compiler())
    with pytest.raises(Exception, match="does not see the launcher's /elsewhere"):
        run(replace(probe, inputs=[(Folder("/elsewhere"), "programs.jsonl")]))


def test_the_beam_that_is_installed_and_allowed_is_one_that_was_tested():
    """Before widening this, check what `dask_cluster.py` and `_BUCKET_PATH` assume of Beam."""
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())["project"]
    assert "apache-beam>=2.78,<2.79" in project["dependencies"]
    assert beam.__version__.startswith("2.78.")


def test_a_probe_job_that_cannot_start_names_the_versions_that_are_needed(tmp_path, monkeypatch):
    def fail(probe):
        raise RuntimeError("Traceback:\nThe environments are not compatible.")

    monkeypatch.setattr(pipelines, "examine_worker", fail)
    runner = Runner(["--runner=BundleBasedDirectRunner"])
    with pytest.raises(RepairforgeError, match=rf"not compatible.*\n.*Beam {beam.__version__}"):
        runner.probe([], Workspace(Folder.at(tmp_path)), Settings())
    assert not list(tmp_path.iterdir())


def test_a_local_run_loads_no_beam(c_records, write_jsonl, tmp_path):
    source = write_jsonl(tmp_path / "p.jsonl", c_records[:1])
    command = ["-X", "importtime", "-m", "repairforge.cli", "corpus", source, "--variants=2"]
    ran = subprocess.run(
        [sys.executable, *command, "--out", tmp_path / "out"], capture_output=True, text=True
    )
    loaded = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert (ran.returncode, "pyarrow" in loaded) == (0, True)
    assert not loaded & {"apache_beam", "scipy", "torch"}


def test_the_dataflow_dry_run_needs_no_compiler(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = cli("corpus", "gs://bucket/in", "--out=gs://bucket/out", *DATAFLOW)
    assert (result.status, "jobs are valid" in result.out) == (0, True), result.err


@pytest.mark.parametrize("place", ["/here", "gs://bucket", "gs://Bucket/temp", "s3://bucket/temp"])
def test_dataflow_makes_no_bucket_of_its_own(cli, place):
    result = cli("corpus", "--out=gs://bucket/out", *DATAFLOW, f"--temp_location={place}")
    assert "needs --temp_location" in result.err


@pytest.mark.parametrize(
    "places", [("here.jsonl", "--out=gs://bucket/out"), ("gs://bucket/in", "--out=here")]
)
def test_dataflow_refuses_local_places(cli, places):
    assert "workers cannot reach it" in cli("corpus", *places, *DATAFLOW).err
