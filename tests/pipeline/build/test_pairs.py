import csv
import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from repairforge.files.corpus import Corpus
from repairforge.judge.mistakes import keeping, mistakes_of
from repairforge.pipeline.build.pair_edits import edits_of, mended_lines
from repairforge.pipeline.sources import ReadOptions, read_programs
from repairforge.repair import corpus_reward

FIXED = """#include <stdio.h>
int main(void) {
  int n = 3;
  int sum = 0;
  while (n > 0) sum += n--;
  printf("%d", sum);
  return 0;
}"""
NO_SEMICOLON = FIXED.replace("sum);", "sum)")
BROKEN = {
    "two errors": NO_SEMICOLON.replace("  int sum = 0;\n", ""),
    "two errors, later": NO_SEMICOLON,
    "with other spacing": NO_SEMICOLON.replace(" = ", "="),
    "two more": FIXED.replace("= 0;", "= 0").replace("return", "retrun"),
    "an extra line": FIXED + "\n}",
    "renamed too": NO_SEMICOLON.replace(" n ", " k ").replace("(n", "(k").replace("n--", "k--"),
    "a silent mistake too": FIXED.replace("> 0", "> 1").replace("0;\n}", "0\n}"),
    "compiles": FIXED.replace("3", "4"),
    "rewritten": "oops;\n" * 50,
    "renumbered": "#line 9\n" + NO_SEMICOLON,
}
PAIRS = [{"id": name, "code": code, "fixed": FIXED} for name, code in BROKEN.items()]


@pytest.fixture(scope="module")
def corpus(cli, write_jsonl, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    others = [
        {"id": "bad fix", "code": "int main( {", "fixed": "int main( {}"},
        {"id": "plain", "code": "int main(void) {\n  int a = 1;\n  return a;\n}\n"},
    ]
    source = write_jsonl(folder / "pairs.jsonl", PAIRS + others)
    done = cli("corpus", source, "--out", folder / "out", "--workers=1", "--split=1/0/0")
    assert done.status == 0, done.err
    return folder / "out"


def test_pairs_are_real_rows_with_true_labels(cli, corpus, rows_of):
    repairs = defaultdict(list)
    for row in sorted(rows_of(corpus), key=lambda row: row["step"]):
        assert row["origin"] == ("synthetic" if row["program_id"] == "plain" else "real")
        repairs[row["program_id"]].append((row["target_line"], row["target_text"]))
    assert repairs["two errors"] == [(3, "  int n = 3;\n  int sum = 0;")]
    assert repairs["two errors, later"] == [(6, '  printf("%d", sum);')]
    assert repairs["two more"] == [(4, "  int sum = 0;"), (7, "  return 0;")]
    assert repairs["an extra line"] == [(9, "")]
    assert repairs["a silent mistake too"] == [(7, "  return 0;")]
    # Renaming only the declaration would hide the error behind a new one.
    assert repairs["renamed too"][0] == (6, '  printf("%d", sum);')
    assert len({row["id"] for row in rows_of(corpus)}) == len(rows_of(corpus))
    assert cli("audit", corpus).status == 0


def test_each_pair_is_counted_by_its_reason(corpus):
    lines = (line for one in corpus.glob("dropped/*") for line in one.read_text().splitlines())
    assert {one["id"]: one["reason"] for one in map(json.loads, lines)} == {
        "with other spacing": "duplicate",
        "compiles": "compiles",
        "rewritten": "too_many_changes",
        "renumbered": "line_directive",
        "bad fix": "fix_does_not_compile",
    }
    counts = Corpus(corpus).manifest.counts
    assert (sum(counts["pairs"].values()), counts["programs"]["kept"]) == (6, 7)
    assert "from 6 broken programs" in (corpus / "README.md").read_text()


def test_a_reward_does_not_ask_for_what_else_the_author_changed(cli, corpus, tmp_path):
    done = cli("export", corpus, "--format=rl", "--target=program", "--out", tmp_path / "rl")
    assert done.status == 0, done.err
    code = BROKEN["a silent mistake too"]
    rows = [json.loads(one) for one in (tmp_path / "rl/train.jsonl").read_text().splitlines()]
    [row] = [one for one in rows if one["broken_code"] == code]
    answers = [code.replace("0\n}", "0;\n}"), FIXED, code.replace("0\n}", "1;\n}")]
    columns = {name: [value] * 3 for name, value in row.items()}
    assert corpus_reward(completions=[f"```c\n{one}\n```" for one in answers], **columns) == [
        1,
        1,
        0,
    ]


def test_edits_give_back_the_fix_exactly():
    rng, lines = Random(0), ["", " ", "a;", " a ;", "b = a;", "b  = c;", "}", "/* c */"]
    for _ in range(2000):
        texts = [[*rng.choices(lines, k=rng.randrange(7)), "x"] for _ in range(2)]
        broken, fixed = ("\n".join(rng.sample(one, len(one))) for one in texts)
        assert "\n".join(line for own in mended_lines(broken, fixed) for line in own) == fixed
        edits = [one._asdict() for one in edits_of(broken, fixed)]
        mistakes = mistakes_of({"broken_code": broken, "correct_code": fixed, "edits": edits})
        assert keeping(broken, mistakes, ()) == fixed


def test_every_kind_of_table_holds_pairs(tmp_path, write_jsonl):
    names, cells = ["Code", "Fixed Code"], [NO_SEMICOLON, "\ufeff" + FIXED.replace("\n", "\r\n")]
    row = dict(zip(names, cells, strict=True))
    write_jsonl(tmp_path / "a.jsonl", [row])
    pq.write_table(pa.Table.from_pylist([row]), tmp_path / "a.parquet")
    with open(tmp_path / "a.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=";").writerows([names, cells])
    with closing(sqlite3.connect(tmp_path / "a.db")) as database, database:
        database.execute('CREATE TABLE t (Code, "Fixed Code")')
        database.execute("INSERT INTO t VALUES (?, ?)", [one.encode() for one in cells])
    found = [(one.broken, one.code) for one in read_programs([tmp_path])]
    assert found == [(NO_SEMICOLON, FIXED)] * 4
    ignoring = read_programs([tmp_path], ReadOptions(pairs=False))
    assert {(one.broken, one.code) for one in ignoring} == {(None, NO_SEMICOLON)}


@pytest.mark.parametrize("cell", ["yes", "", True, None])
def test_a_cell_that_is_no_program_makes_no_pair(tmp_path, write_jsonl, cell):
    source = write_jsonl(tmp_path / "a.jsonl", [{"code": FIXED, "fixed": cell}])
    assert [(one.broken, one.code) for one in read_programs([source])] == [(None, FIXED)]
    assert [one.reason for one in read_programs([source], ReadOptions(pairs=True))] == ["no_fix"]


def test_both_texts_are_anonymized(tmp_path, write_jsonl):
    pair = {"code": "/* Ann */" + NO_SEMICOLON, "fixed": "/* Ann */" + FIXED}
    [found] = read_programs(
        [write_jsonl(tmp_path / "a.jsonl", [pair])], ReadOptions(anonymize=True)
    )
    assert "Ann" not in found.code + found.broken


@pytest.mark.parametrize("flags", [(), ("--no-near-duplicates",)])
def test_tries_at_one_program_stay_on_one_side(cli, write_jsonl, rows_of, samples, tmp_path, flags):
    program = samples["calculator.c"]
    ends = [at for at, letter in enumerate(program) if letter == ";"][:6]
    pairs = [
        {
            "code": program[:at] + program[at + 1 :],
            "fixed": program + (" " * number if flags else f"int extra = {number};\n"),
            "split": ("train", "test")[number % 2],
        }
        for number, at in enumerate(ends)
    ]
    source = write_jsonl(tmp_path / "a.jsonl", pairs)
    assert cli("corpus", source, "--out", tmp_path / "out", "--workers=1", *flags).status == 0
    assert len({one.split for one in Corpus(tmp_path / "out").shards()}) == 1
    assert len(rows_of(tmp_path / "out")) >= (3 if flags else 1)
