import gzip
import json
import runpy
from itertools import islice

import pytest
from repairforge.files.corpus import Corpus
from repairforge.judge.careful.size import judged_tokens, measure_change
from repairforge.repair import Rate, assess_repairs, judge_repairs, repair_rewards, single_step
from repairforge.schemas import replace_line
from repairforge.train.predict import Proposal
from scipy.stats import binomtest

FIXED = "int main() {\n    int n = 1, k = 3;\n    n = n * n + n * 2;\n    return n;\n}\n"
BROKEN = FIXED.replace("n * 2", "m * 2")
OTHER = FIXED.replace("n * 2", "k * 2")


def test_each_verdict():
    answers = {
        FIXED.replace(" = ", "=") + "// done\n": (True, True, True),
        f"It was:\n```c\nm * 2\n```\nNow:\n```C\n{FIXED}```\n```text\nmain()\n```": (
            True,
            True,
            True,
        ),
        f"```\r\n{FIXED}": (True, True, True),
        f"/*\n```\nx\n```\n*/\n{FIXED}": (True, True, True),
        OTHER: (True, True, False),
        "int main() {}": (True, False, False),
        FIXED.replace("n * 2", "twice(n)"): (False, False, False),
        BROKEN: (False, False, False),
        "\ud800": (False, False, False),
        None: (False, False, False),
    }
    count = len(answers)
    verdicts = judge_repairs([BROKEN] * count, list(answers), [FIXED] * count)
    assert [(one.compiles, one.careful, one.exact) for one in verdicts] == [*answers.values()]


def test_only_a_careful_repair_is_rewarded():
    assert repair_rewards([BROKEN] * 3, [OTHER, "int main() {}", BROKEN]) == [1, 0, 0]


@pytest.mark.parametrize("length", [20, 5000])
def test_the_limits_of_care(length):
    words = [f"w{n}" for n in range(length)]
    code = " ".join(words)
    assert measure_change(code, " ".join(words[5:]) + " x" * 15).is_small
    assert not measure_change(code, " ".join(words[6:])).is_small
    assert not measure_change(code, code + " x" * 16).is_small


def test_care_and_tokens_agree_with_the_reference_judge(shared_data):
    reference = runpy.run_path(str(shared_data.parent / "tools" / "judge_repairs.py"))
    with gzip.open(shared_data / "tracer-pairs.jsonl.gz") as lines:
        for row in map(json.loads, islice(lines, 150)):
            code, fixed = row["code"], row["fixed"]
            assert judged_tokens(code) == reference["tokens"](code)
            assert measure_change(code, fixed).is_small == reference["is_careful"](code, fixed)


@pytest.mark.parametrize(("hits", "total"), [(0, 1), (7, 7), (3, 10), (921, 1351)])
def test_intervals_are_wilsons(hits, total):
    expected = binomtest(hits, total).proportion_ci(method="wilson")
    assert Rate(hits, total).interval == pytest.approx(tuple(expected))


@pytest.fixture
def programs(tmp_path, write_jsonl):
    rows = [
        {"id": 1, "code": BROKEN, "fixed": FIXED},
        {"id": 2, "code": BROKEN, "fixed": FIXED},
        {"id": 3, "code": FIXED.replace("2;", "2")},
        {"id": 4, "code": BROKEN},
    ]
    return write_jsonl(tmp_path / "programs.jsonl", rows)


def test_predictions_are_scored_beside_the_baseline(cli, programs, tmp_path, write_jsonl):
    rows = [
        {"id": "2", "repaired": OTHER},
        {"id": 1, "repaired": f"```c\n{FIXED}```"},
        {"id": 3, "repaired": None},
        {"id": 9, "repaired": FIXED},
    ]
    result = cli(
        "evaluate", programs, "--predictions", write_jsonl(tmp_path / "p.jsonl", rows), "--json"
    )
    figures = json.loads(result.out)

    def counts(scores):
        return [
            (scores[name]["hits"], scores[name]["total"])
            for name in ("compiles", "careful", "exact")
        ]

    assert counts(figures) == [(2, 4), (2, 4), (1, 2)]
    assert counts(figures["delete_line"]) == [(4, 4), (0, 4), (0, 2)]
    assert list(figures["by_class"]) == ["_ undeclared", "expected ‘;’"]
    assert counts(figures["by_class"]["_ undeclared"]) == [(2, 3), (2, 3), (1, 2)]
    assert "1 programs have no prediction" in result.err
    assert "1 predictions have the id of no program" in result.err


def test_our_own_repairs_of_a_folder_are_scored(cli, tmp_path, script):
    script({"totla * 2": [("total * 2", -1)]})
    fixed = FIXED.replace("k = 3", "total = 3")
    (tmp_path / "a.c").write_text(fixed.replace("n * 2", "totla * 2"))
    (tmp_path / "b.c").write_text(fixed.replace("n * 2", "other * 2"))
    lines = cli("evaluate", tmp_path, "--no-rules").out.splitlines()
    assert lines[0].startswith("2 programs")
    assert lines[3].split() == ["compiles", "2", "50.0%", "(9.5-90.5)", "100.0%", "(34.2-100.0)"]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": 1, "repaired": None}] * 2, ":2 repeats the id 1"),
        ([{"id": 1, "answer": FIXED}], "needs an `id`, and a `repaired`"),
        ([{"id": 1, "repaired": [FIXED]}], "text or null"),
        ([{"id": "x", "repaired": FIXED}], "Theirs look like '1'"),
    ],
)
def test_faulty_predictions_are_named(cli, programs, tmp_path, write_jsonl, rows, message):
    result = cli("evaluate", programs, "--predictions", write_jsonl(tmp_path / "p.jsonl", rows))
    assert result.status == 1
    assert message in result.err


def test_single_step_accuracy_counts_line_and_text(cli, small_corpus, monkeypatch):
    rows = list(Corpus(small_corpus).rows("test"))
    answers = {}
    for number, row in enumerate(rows):
        line, text = row["target_line"], row["target_text"]
        kinds = [
            [Proposal(line, f" {text}", 0)],
            [Proposal(line, "@", 0)],
            [Proposal(0, text, 0)],
            [],
        ]
        answers[row["broken_code"]] = kinds[number % 4]

    class Oracle:
        def propose(self, queries, beam):
            return [answers[query.code] for query in queries]

    monkeypatch.setattr(single_step, "load_predictor", lambda run: Oracle())
    figures = json.loads(cli("evaluate", small_corpus, "--json").out)
    assert figures["repair"]["total"] == len(rows)
    assert figures["repair"]["hits"] == len(rows[0::4])
    assert figures["localise"]["hits"] == len(rows[0::4]) + len(rows[1::4])
    on_the_line = sum(row["error_line"] == row["target_line"] for row in rows)
    assert figures["localise_baseline"]["hits"] == on_the_line
    assert cli("evaluate", small_corpus, "--limit", 5).out.startswith("5 examples")
    assert "no such rows" in cli("evaluate", small_corpus, "--language", "cpp").err


def test_predictions_for_a_corpus(cli, small_corpus, tmp_path, write_jsonl):
    rows = [
        {"id": r["id"], "repaired": r["correct_code"]} for r in Corpus(small_corpus).rows("test")
    ]
    file = write_jsonl(tmp_path / "p.jsonl", rows)
    result = cli("evaluate", small_corpus, "--predictions", file, "--limit", 3, "--json")
    assert json.loads(result.out)["exact"]["hits"] == 3


@pytest.mark.parametrize("option", ["--verdicts", "--answers"])
def test_no_input_and_no_file_of_the_users_is_replaced(
    cli, small_corpus, tmp_path, write_jsonl, option
):
    cli("export", small_corpus, "--format", "rl", "--out", tmp_path / "rl")
    row = next(Corpus(small_corpus).rows("test"))
    given = write_jsonl(tmp_path / "p.jsonl", [{"id": row["id"], "repaired": None}])
    command = ("evaluate", tmp_path / "rl", "--predictions", given, "--limit", 1, option)
    for file in (given, tmp_path / "rl" / "test.jsonl", write_jsonl(tmp_path / "mine", [{}])):
        before = file.read_bytes()
        assert (cli(*command, file).status, file.read_bytes()) == (1, before)
    assert [cli(*command, tmp_path / "new.jsonl").status for _ in range(2)] == [0, 0]


def test_mending_the_first_error_does_not_answer_for_the_whole_program(
    cli, small_corpus, tmp_path, write_jsonl
):
    cli("export", small_corpus, "--format", "rl", "--target", "program", "--out", tmp_path / "rl")
    rows = [row for row in Corpus(small_corpus).rows("test") if not row["compiles_after_fix"]][:4]
    exported = map(json.loads, (tmp_path / "rl" / "test.jsonl").read_text().splitlines())
    ids = {row["id"] for row in rows}
    source = write_jsonl(tmp_path / "some.jsonl", [row for row in exported if row["id"] in ids])
    lines = [{"id": r["id"], "completion": f"{r['target_line']}: {r['target_text']}"} for r in rows]
    result = cli("evaluate", source, "--predictions", write_jsonl(tmp_path / "p", lines), "--json")
    right = json.loads(result.out)["right"]
    assert (right["hits"], right["total"] > 0) == (0, True)


def test_on_a_corpus_only_a_numbered_line_answers_for_the_first_error_alone(
    small_corpus, tmp_path, write_jsonl
):
    rows = [row for row in Corpus(small_corpus).rows("test") if not row["compiles_after_fix"]]
    line, whole = rows[:2]
    answers = {
        line["id"]: f"{line['target_line']}: {line['target_text']}",
        whole["id"]: replace_line(whole["broken_code"], whole["target_line"], whole["target_text"]),
    }
    file = write_jsonl(tmp_path / "p", [{"id": k, "completion": v} for k, v in answers.items()])
    found = assess_repairs(small_corpus, predictions=file)
    right = {name for name, one in zip(found.ids, found.verdicts, strict=True) if one.is_right}
    assert right == {line["id"]}
