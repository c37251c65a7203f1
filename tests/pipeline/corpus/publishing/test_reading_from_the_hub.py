import io
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.pipeline.sources import ReadOptions, read_programs
from repairforge.schemas import Program

URL = "hf://datasets/someone/programs"


@pytest.fixture
def programs(hub, c_records):
    """Six programs in the Hub's usual shape: shards under `data/`, beside a card."""
    parquet = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(c_records[:4]), parquet, row_group_size=2)
    lines = "".join(json.dumps(record) + "\n" for record in c_records[4:6]).encode()
    files = {"README.md": b"# Programs", ".gitattributes": b""}
    hub.add(
        "someone/programs", files | {"data/a.parquet": parquet.getvalue(), "data/b c.jsonl": lines}
    )
    return [(record["id"], record["code"], "someone/programs") for record in c_records[:6]]


@pytest.mark.parametrize(
    ("path", "limit", "count"),
    [
        *((path, None, 6) for path in ("", "/", "/data", "@v1", "@v1/data/*")),
        *((path, None, 4) for path in ("/data/a.parquet", "/data/*.parquet", "/**/*.parquet")),
        ("", 3, 3),
    ],
)
def test_a_data_set_is_a_source(programs, path, limit, count):
    found = read_programs([URL + path], ReadOptions(limit=limit))
    read = [(one.id, one.code, one.source) for one in found if isinstance(one, Program)]
    assert read == programs[:count]


def test_a_published_corpus_shows_as_it_does_from_a_disk(cli, small_corpus):
    cli("publish", small_corpus, "someone/errors")
    shown = cli("show", "hf://datasets/someone/errors")
    assert (shown.status, shown.out) == (0, cli("show", small_corpus).out)


@pytest.mark.parametrize(
    ("url", "fault"),
    [
        (URL + "-none", None),
        (URL + " x", None),
        ("hf://datasets/a", None),
        (URL, 403),
        (URL, "hang up"),
    ],
)
def test_a_data_set_that_cannot_be_read_says_why(cli, hub, programs, url, fault):
    hub.faults["info"] = [fault] * 9
    result = cli("show", url)
    assert (result.status, result.err.count("\n")) == (1, 2)
    assert "hf auth login" in result.err


def test_a_gated_data_set_is_called_so(cli, hub, programs, small_corpus, tmp_path):
    cli("publish", small_corpus, "someone/errors")
    for repo in hub.repos.values():
        repo.gated = True
    assert "is gated" in cli("show", "hf://datasets/someone/errors").err
    for source in (URL, f"{URL}/data/b c.jsonl"):
        assert "is gated" in cli("corpus", source, "--out", tmp_path / "out", "--workers", 1).err
