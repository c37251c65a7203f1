import apache_beam as beam
import boto3
import fsspec
import pyarrow.parquet as pq
import pytest
from distributed import LocalCluster
from moto.server import ThreadedMotoServer
from repairforge.pipeline import stages

SMALL = ("--variants=8", "--split=60/20/20")
DATAFLOW = (
    *("--", "--runner=DataflowRunner", "--dry_run=True", "--no_auth"),
    *("--project=project", "--region=us-central1", "--temp_location=gs://bucket/temp"),
    *("--sdk_location=container", "--sdk_container_image=image"),
)


@pytest.fixture
def bucket(monkeypatch):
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


def test_a_dask_cluster_and_a_bucket_give_the_local_rows(cli, bucket, small_corpus, rows_of):
    bucket.upload_file(small_corpus.parent / "programs.jsonl", "bucket", "in/programs.jsonl")
    command = ("corpus", "s3://bucket/in/programs.jsonl", *SMALL, "--out")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster:
        dask = ("--runner=DaskRunner", f"--dask_client_address={cluster.scheduler_address}")
        result = cli(*command, "s3://bucket/dask", "--", *dask)
    assert result.status == 0, result.err
    assert cli(*command, "s3://bucket/local", "--workers=2").status == 0
    assert rows_of("s3://bucket/dask") == rows_of("s3://bucket/local") == rows_of(small_corpus)
    assert cli("audit", "s3://bucket/dask", "--sample=5").status == 0
    assert cli(*command, "s3://bucket/dask").status == 0
    assert "does not exist" in cli("corpus", "s3://bucket/typo", "--out", "s3://bucket/x").err
    assert "nobucket" in cli(*command, "s3://nobucket/out").err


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
