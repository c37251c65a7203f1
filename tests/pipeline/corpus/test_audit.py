import hashlib
import json
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.files.corpus import Corpus
from repairforge.schemas.columns import SCHEMA

FORMAT_1 = Path(__file__).parents[2] / "data" / "corpus-format-1"


@pytest.fixture
def corpus(small_corpus, tmp_path):
    return Path(shutil.copytree(small_corpus, tmp_path / "copy"))


def forge(corpus, change):
    """Keep one changed row, with a checksum to match, as a careful forger would."""
    manifest = json.loads((corpus / "manifest.json").read_text())
    shard, row = manifest["shards"][0], next(Corpus(corpus).rows())
    shutil.rmtree(corpus / "data")
    (path := corpus / shard["path"]).parent.mkdir()
    pq.write_table(pa.Table.from_pylist([row | change(row)], SCHEMA), path)
    shard |= {"rows": 1, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    (corpus / "manifest.json").write_text(json.dumps(manifest | {"shards": [shard]}))


def test_true_labels_pass(cli, small_corpus):
    result = cli("audit", small_corpus, "--sample", 40)
    assert (result.status, "40 of 40 labels are true" in result.out) == (0, True)


@pytest.mark.parametrize(
    "change",
    [
        lambda row: {"error_line": row["error_line"] + 1},
        lambda row: {"error_column": row["error_column"] + 1},
        lambda row: {"error_message": "expected ‘;’"},
        lambda row: {"error_class": "another"},
        lambda row: {"target_line": row["target_line"] - 1},
        lambda row: {"target_line": 999},
        lambda row: {"target_text": "int invented;"},
        lambda row: {"target_text": "}"},
        lambda row: {"target_text": None},
        lambda row: {"compiles_after_fix": not row["compiles_after_fix"]},
        lambda row: {"correct_code": row["correct_code"] + "}\n"},
        lambda row: {"broken_code": row["correct_code"]},
    ],
)
def test_a_falsified_label_is_caught(cli, corpus, change):
    forge(corpus, change)
    result = cli("audit", corpus)
    assert (result.status, "false label" in result.out) == (1, True)


@pytest.mark.skipif(not shutil.which("clang++"), reason="clang is not installed")
def test_clangs_labels_in_cpp_are_true(cli, tmp_path):
    source, out = tmp_path / "a.cpp", tmp_path / "clang"
    source.write_text("int main() {\n  int total = 1, n = 2;\n  return total + n;\n}\n")
    clang = ("--cc", "clang", "--cxx", "clang++")
    assert cli("corpus", source, "--out", out, "--variants", "12", *clang).status == 0
    assert "_ was not declared in this scope" in {row["error_class"] for row in Corpus(out).rows()}
    assert cli("audit", out, *clang).status == 0


def test_another_compiler_is_not_called_a_false_label(cli, corpus):
    forge(corpus, lambda row: {"compiler": "gcc (GCC) 4.9.0"})
    result = cli("audit", corpus)
    assert (result.status, result.out, "another compiler" in result.err) == (1, "", True)


def test_a_strangers_command_is_not_run(cli, corpus, tmp_path):
    forge(corpus, lambda row: {"compile_command": f"touch {tmp_path}/ran -x c -"})
    assert "Refusing to run 'touch'" in cli("audit", corpus).err
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda shard: shard.write_bytes(shard.read_bytes()[:-1]), "does not match its checksum"),
        (lambda shard: shard.unlink(), "is missing"),
        (
            lambda shard: shutil.copy(shard, shard.with_name("test-x.parquet")),
            "not in the manifest",
        ),
    ],
)
def test_damaged_shards_are_named(cli, corpus, damage, message):
    damage(next((corpus / "data").iterdir()))
    result = cli("audit", corpus)
    assert (result.status, message in result.err) == (1, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "Upgrade repairforge"),
        ('"data/', '"../', "damaged"),
        ('"rows": ', '"rows": -', "damaged"),
        ("{", "", "damaged"),
    ],
)
def test_a_bad_manifest_is_refused(cli, corpus, old, new, message):
    manifest = corpus / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new).replace("-{", "{"))
    assert message in cli("show", corpus).err


def test_show_prints_the_message_and_the_repair_as_text(cli, corpus, monkeypatch):
    row = {"broken_code": "int a\n\x1b[2J\n", "target_line": 1, "target_text": "int a;"}
    forge(corpus, lambda _: row | {"error_line": 2, "error_message": "stray"})
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    lines = cli("show", corpus).out.splitlines()[1:]
    assert lines == ["line 2: error: stray", "-   1 int a", "+     int a;", ">   2 \\x1b[2J"]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[32m+     int a;" in cli("show", corpus).out


def test_a_corpus_of_format_1_opens_whole():
    corpus = Corpus(FORMAT_1)
    corpus.verify()
    rows = list(corpus.rows())
    assert len(rows) == corpus.manifest.counts["rows"]["written"] > 0
    assert list(rows[0]) == SCHEMA.names
