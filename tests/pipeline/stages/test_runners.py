import subprocess
import sys
from dataclasses import replace

import apache_beam as beam
import boto3
import fsspec
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from moto.server import ThreadedMotoServer
from repairforge.compiler import Compiler, Toolchain
from repairforge.files.folder import Folder
from repairforge.pipeline import stages
from repairforge.pipeline.stages.compilers import compiler_versions
from repairforge.pipeline.stages.pipelines import add_probe
from repairforge.pipeline.stages.probe import Probe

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


def test_a_dask_cluster_and_a_bucket_give_the_local_rows(
    cli, bucket, cluster, small_corpus, rows_of
):
    bucket.upload_file(small_corpus.parent / "programs.jsonl", "bucket", "in/programs.jsonl")
    command = ("corpus", "s3://bucket/in/programs.jsonl", *SMALL, "--out")
    result = cli(*command, "s3://bucket/dask", *on(cluster))
    assert result.status == 0, result.err
    assert cli(*command, "s3://bucket/local", "--workers=2").status == 0
    assert rows_of("s3://bucket/dask") == rows_of("s3://bucket/local") == rows_of(small_corpus)
    assert list(Folder("s3://bucket/dask").entries()) == ["README.md", "data", "manifest.json"]
    assert cli("audit", "s3://bucket/dask", "--sample=5").status == 0
    assert cli(*command, "s3://bucket/dask").status == 0
    assert "does not exist" in cli("corpus", "s3://bucket/typo", "--out", "s3://bucket/x").err
    assert "nobucket" in cli(*command, "s3://nobucket/out").err


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda patch: patch.setenv("PATH", ""), "gcc is not installed"),
        (
            lambda patch: patch.setattr("apache_beam.__version__", "2.50.0"),
            f"it has Beam 2.50.0, and the launcher has Beam {beam.__version__}",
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


def test_beams_internal_validator_is_one_that_was_tested():
    """Before widening this, check that `runner._new_pipeline` still refuses a bad bucket."""
    assert beam.__version__.startswith("2.78.")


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
    assert (result.status, "both jobs are valid" in result.out) == (0, True), result.err


def test_dataflow_makes_no_bucket_of_its_own(cli):
    result = cli("corpus", "--out=gs://bucket/out", *DATAFLOW, "--temp_location=/here")
    assert "needs --temp_location" in result.err


@pytest.mark.parametrize(
    "places", [("here.jsonl", "--out=gs://bucket/out"), ("gs://bucket/in", "--out=here")]
)
def test_dataflow_refuses_local_places(cli, places):
    assert "workers cannot reach it" in cli("corpus", *places, *DATAFLOW).err
