import json
import shlex
import shutil
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from repairforge.files.corpus import Corpus

SMALL = ("--variants", 8, "--split", "60/20/20")
ONE = ("--variants", 4, "--workers", 1)
MAIN = "int main(void) { int x = 1; return x; }\n"


def drops(out):
    lines = (line for file in (out / "dropped").iterdir() for line in file.read_text().splitlines())
    return {record["id"]: record["reason"] for record in map(json.loads, lines)}


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_datasets_loads_every_row(small_corpus, tmp_path):
    import datasets

    loaded = datasets.load_dataset(str(small_corpus), cache_dir=tmp_path)
    assert loaded.num_rows == Corpus(small_corpus).manifest.counts["splits"]
    assert sorted(path.name for path in small_corpus.iterdir()) == [
        "README.md",
        "data",
        "manifest.json",
    ]


def test_shards_are_sorted_compressed_and_indexed(small_corpus):
    for path in (small_corpus / "data").iterdir():
        ids, column = (
            pq.read_table(path)["id"].to_pylist(),
            pq.read_metadata(path).row_group(0).column(0),
        )
        assert ids == sorted(set(ids)) != []
        assert (column.compression, column.has_offset_index) == ("ZSTD", True)


def test_rows_depend_on_neither_workers_nor_order_nor_line_ends(
    cli, small_corpus, c_records, write_jsonl, rows_of, tmp_path
):
    saved = [one | {"code": "\ufeff" + one["code"].replace("\n", "\r\n")} for one in c_records[:24]]
    source = write_jsonl(tmp_path / "programs.jsonl", saved[::-1])
    assert cli("corpus", source, "--out", tmp_path / "out", *SMALL, "--workers", 2).status == 0
    assert rows_of(tmp_path / "out") == rows_of(small_corpus)


def test_the_fast_path_changes_no_row_and_the_seed_does(
    cli, rows_of, c_records, write_jsonl, tmp_path
):
    source = write_jsonl(tmp_path / "programs.jsonl", c_records[30:35])
    for name, *options in (["fast"], ["plain", "--no-fast-path"], ["seed", "--seed=1"]):
        cli("corpus", source, "--out", tmp_path / name, *ONE, "--full-diagnostics", *options)
    assert rows_of(tmp_path / "fast") == rows_of(tmp_path / "plain") != rows_of(tmp_path / "seed")
    assert all(row["error_message"] in row["compiler_output"] for row in rows_of(tmp_path / "fast"))
    assert Corpus(tmp_path / "plain").manifest.counts["compile_path"] == {"plain": 5}


def test_every_record_is_accounted_for(cli, c_records, write_jsonl, tmp_path):
    first, second, third = c_records[:3]
    extra = {
        "respaced": first["code"].replace(";", " ; /* again */"),
        "renamed": second["code"].replace("main", "start"),
        "long": "int a;\n" * 101,
        "broken": "int main() { return x; }",
    }
    records = [first, second, third, *({"id": name, "code": code} for name, code in extra.items())]
    source = write_jsonl(tmp_path / "p.jsonl", [*records, {"id": "no code"}])
    benchmark = write_jsonl(tmp_path / "b.jsonl", [{"code": third["code"] + "}"}])
    result = cli("corpus", source, "--out", tmp_path / "out", *ONE, "--exclude", benchmark)
    manifest = Corpus(tmp_path / "out").manifest
    reasons = ["duplicate", "near_duplicate", "excluded"]
    reasons += ["too_many_lines", "does_not_compile", "malformed"]
    assert manifest.counts["programs"] == {"kept": 2} | dict.fromkeys(reasons, 1)
    assert manifest.counts["input"] == {"records": 8}
    assert sum(manifest.counts["variants"].values()) == 2 * 4
    assert manifest.counts["rows"]["written"] == manifest.rows
    assert sorted(drops(tmp_path / "out").values()) == sorted(reasons)
    assert "p.jsonl:8: it has no code" in result.err
    assert "1 near duplicate" in result.out


def test_hostile_programs_cost_only_themselves(cli, write_jsonl, rows_of, tmp_path):
    (private := tmp_path / "private.h").write_text("int top_secret = top_secret_too;\n")
    doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
    hostile = {
        "include": f'#include "{private}"\n',
        "digraph": f'%:include "{private}"\n',
        "trigraph": f'??=include "{private}"\n',
        "split": f'#inc\\\nlude "{private}"\nint b;\n',
        "later": f'int a;\n#include "{private}"\n',
        "zero": "#include </dev/zero>\n",
        "bomb": f"#define M0 1,\n{doubling}int a[] = {{M40}};\n",
    }
    records = [{"id": name, "code": code + MAIN} for name, code in (hostile | {"good": ""}).items()]
    source, out = write_jsonl(tmp_path / "p.jsonl", records), tmp_path / "out"
    result = cli("corpus", source, "--out", out, *ONE, "--timeout", 2, "--no-near-duplicates")
    assert {row["program_id"] for row in rows_of(out)} == {"good"}
    assert drops(out).keys() == hostile.keys()
    assert list(drops(out).values()).count("does_not_compile") == len(hostile) - 1
    assert drops(out)["bomb"] in ("compiler_timeout", "compiler_memory")
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b"top_secret" not in written + result.err.encode()


def test_own_headers_and_flags_are_used_and_recorded_without_paths(cli, rows_of, tmp_path):
    for folder in ("lib", "src"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lib" / "mine.h").write_text("typedef int count;\n")
    (tmp_path / "src" / "a.c").write_text(
        '#include "mine.h"\n' + MAIN.replace("int x = 1", "count x = N")
    )
    out, include = tmp_path / "out", ("--include", tmp_path / "lib")
    options = ("--cflags", "-DN=2", "--std", "gnu11", "--cc", shutil.which("gcc"), *include)
    assert cli("corpus", tmp_path / "src", "--out", out, *ONE, *options).status == 0
    assert "-std=gnu11" in rows_of(out)[0]["compile_command"]
    stored = (
        str(rows_of(out)) + (out / "manifest.json").read_text() + (out / "README.md").read_text()
    )
    assert str(tmp_path) not in stored
    assert "/usr/" not in stored
    assert cli("audit", out, *include).status == 0
    assert "pass --include" in cli("audit", out).err


def test_the_cards_command_remakes_the_corpus(
    cli, c_records, write_jsonl, rows_of, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    marked = [one | {"mark": "`|<b>", "license": "<script>|`"} for one in c_records[:3]]
    write_jsonl(tmp_path / "my programs.jsonl", marked)
    options = ("--keep-column=mark", "--column=problem=id", "--split=1/0/0", "--mix=released")
    options += ("--anonymize", "--no-near-duplicates", "--cflags=-DA -O1", "--std=c11", "--limit=2")
    assert cli("corpus", "my programs.jsonl", "--out", "first", *ONE, *options).status == 0
    card = (tmp_path / "first" / "README.md").read_text()
    command = next(line for line in card.splitlines() if line.startswith("repairforge corpus"))
    assert cli(*shlex.split(command)[1:]).status == 0
    assert rows_of("corpus") == rows_of("first")
    assert "| `` <script>\\|` `` | 2 |" in card
    assert "validation" not in card.split("---")[1]


def test_a_finished_corpus_is_replaced_only_when_asked(cli, c_records, write_jsonl, tmp_path):
    source, out = write_jsonl(tmp_path / "p.jsonl", c_records[:2]), tmp_path / "out"
    command = ("corpus", source, "--out", out, *ONE)
    cli(*command)
    before = snapshot(out)
    source.touch()
    assert cli(*command).status == 0
    assert "seed was 0 and is now 1" in cli(*command, "--seed", 1).err
    write_jsonl(source, c_records[:1])
    assert "the input p.jsonl" in cli(*command).err
    assert snapshot(out) == before
    assert cli(*command, "--overwrite").status == 0
    assert Corpus(out).manifest.counts["input"] == {"records": 1}
    Corpus(out).verify()


def test_the_output_may_lie_inside_the_source(cli, tmp_path):
    (tmp_path / "a.c").write_text(MAIN)
    assert [cli("corpus", tmp_path, "--out", tmp_path / "out", *ONE).status for _ in "12"] == [0, 0]


def test_someone_elses_folder_is_never_overwritten(cli, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "not a corpus" in cli("corpus", "--out", tmp_path, "--overwrite").err
    assert (tmp_path / "README.md").read_text() == "mine"


def test_a_run_that_keeps_nothing_says_why_and_can_be_mended(cli, write_jsonl, tmp_path):
    source = write_jsonl(tmp_path / "p.jsonl", [{"id": "a", "code": MAIN.replace("1", "y")}])
    result = cli("corpus", source, "--out", tmp_path / "out", *ONE)
    assert (result.status, "1 does_not_compile" in result.err) == (1, True)
    assert "‘y’ undeclared" in result.err
    assert cli("corpus", source, "--out", tmp_path / "out", *ONE, "--cflags=-Dy=1").status == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["nowhere"], "nowhere does not exist"),
        (["--cxx", "no-such-g++"], "no-such-g++ is not installed"),
        (["--std", "c77"], "Check --std"),
        (["--cflags", "-fplugin=x"], "is not supported"),
        (["--include", "nowhere"], "is not a folder"),
        (["--split", "0/0/0"], "--split takes three"),
        (["--variants", "0"], "above 0"),
        (["--mix", "nothing"], "paper"),
        (["--problem-from", "("], "not a regular expression"),
        (["--", "--no_such_option=1"], "Beam has no option --no_such_option"),
        (["--", "--runner=Nothing"], "Nothing"),
    ],
)
def test_a_mistake_is_named_before_any_work(cli, tmp_path, options, message):
    result = cli("corpus", "--out", tmp_path / "out", *options)
    assert result.status != 0
    assert message in result.err
    assert len(result.err.splitlines()) <= 3
    assert not (tmp_path / "out").exists()


def test_the_estimate_is_close(cli, small_corpus):
    source = small_corpus.parent / "programs.jsonl"
    rows = Corpus(small_corpus).manifest.rows
    assert (
        f"24 records would give about {rows:,} rows"
        in cli("corpus", source, *SMALL, "--estimate").out
    )
    assert f"about {100 * rows:,} rows" in cli("corpus", source, *SMALL, "--estimate", 2400).out


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "repairforge.cli", "--help"]
    ran = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert "argparse" in loaded
    assert not loaded & {"apache_beam", "torch", "pyarrow", "datasets"}
