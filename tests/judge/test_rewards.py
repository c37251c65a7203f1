"""From `export` to the reward and to `evaluate`, as a trainer or a user goes."""

import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from repairforge.compiler import Compiler, Toolchain
from repairforge.files.corpus import Corpus
from repairforge.judge.verdicts import Judge
from repairforge.perturb import Change, Variant
from repairforge.perturb.variant import Mistake
from repairforge.pipeline.build.labels import Corrupted, check_program, label_variants
from repairforge.pipeline.corpus import export_corpus
from repairforge.pipeline.corpus.export.difficulty import DIFFICULTIES
from repairforge.pipeline.corpus.export.examples import Examiner, Recipe
from repairforge.pipeline.corpus.export.formats import load_template
from repairforge.repair import corpus_reward
from repairforge.schemas import Program, RepairforgeError, replace_line
from repairforge.schemas.columns import to_table

TARGETS = ("line", "diff", "program")


def exported(corpus, out, **options):
    counts = export_corpus(corpus, out, **options)
    text = "".join((out / f"{split}.jsonl").read_text() for split in counts)
    return list(map(json.loads, text.splitlines()))


def as_columns(rows):
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return columns | {"prompts": columns.pop("prompt"), "trainer_state": None}


@pytest.fixture(scope="module")
def rl_rows(small_corpus, tmp_path_factory):
    return exported(
        small_corpus,
        tmp_path_factory.mktemp("rl"),
        format="rl",
        target="program",
        max_per_program=1,
    )


@pytest.mark.parametrize("target", TARGETS)
def test_every_exported_answer_earns_the_full_reward(
    small_corpus, project_corpus, tmp_path, target
):
    corpora, options = [small_corpus, project_corpus.path], {"target": target, "max_per_program": 2}
    rows = exported(corpora, tmp_path, format="rl-chat", **options)
    chats = [
        one["completion"]
        for one in exported(corpora, tmp_path, format="chat-completion", **options)
    ]
    fenced = [f"Here it is:\n````\n{chat[0]['content']}\n````" for chat in chats]
    for completions in (chats, fenced):
        assert corpus_reward(completions=completions, **as_columns(rows)) == [1] * len(rows)


@pytest.mark.parametrize("target", TARGETS)
def test_mending_just_the_reported_errors_is_paid_in_every_form(small_corpus, tmp_path, target):
    rows = exported(small_corpus, tmp_path, format="rl", target=target, max_per_program=1)[:8]
    assert target == "line" or any(row["mistakes"] for row in rows)
    forms = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "judge_forms.py"))
    assert forms["unpaid_forms"](Corpus(small_corpus), rows) == {}


@pytest.mark.parametrize("target", TARGETS)
def test_evaluate_calls_every_exported_answer_equivalent(cli, project_corpus, tmp_path, target):
    export_corpus(project_corpus.path, tmp_path / "sft", target=target, max_per_program=1)
    answers, verdicts = tmp_path / "sft" / "train.jsonl", tmp_path / "verdicts.jsonl"
    rl = tmp_path / "rl"
    export_corpus(project_corpus.path, rl, format="rl", target=target, max_per_program=1)
    result = cli("evaluate", rl / "train.jsonl", "--predictions", answers, "--verdicts", verdicts)
    assert result.status == 0, result.err
    rows = list(map(json.loads, verdicts.read_text().splitlines()))
    assert len(rows) == len(answers.read_text().splitlines())
    assert {(row["compiles"], row["equivalent"], row["passes"]) for row in rows} == {
        (True, True, None)
    }


def test_a_line_is_judged_with_the_rows_other_errors_undone(small_corpus, tmp_path):
    rows = [
        row
        for row in exported(small_corpus, tmp_path, format="rl", max_per_program=1)
        if replace_line(row["broken_code"], row["target_line"], row["target_text"])
        != row["correct_code"]
        and not row["target_text"].startswith("#")
    ][:6]
    answers = [f"{row['target_line']}: {row['target_text']} /* mended */" for row in rows]
    assert corpus_reward(completions=answers, **as_columns(rows)) == [1] * 6
    unchanged = [
        f"{row['target_line']}: {row['broken_code'].splitlines()[row['target_line'] - 1]}"
        for row in rows
    ]
    assert corpus_reward(completions=unchanged, **as_columns(rows)) == [0] * 6


def test_a_space_is_a_repair_where_it_parts_two_words(rl_rows):
    fixed = "int main() {\n  int n = 1;\n  n += 2;\n  return 0;\n}\n"
    broken = fixed.replace("return 0", "return0")
    row = rl_rows[0] | {"broken_code": broken, "correct_code": fixed, "mistakes": ""}
    row |= {"target": "line", "target_line": 4, "target_text": "  return 0;"}
    assert corpus_reward(completions=["4: return 0 ;"], **as_columns([row])) == [1]


def test_partial_credit_is_only_for_a_careful_repair(rl_rows):
    fixed = "int main() { int n = 1, m = 2; return n + m * 2; }\n"
    row = rl_rows[0] | {"broken_code": fixed.replace("m *", "k *"), "correct_code": fixed}
    answers = [fixed, fixed.replace("m *", "n *"), "int main() {}", "Sorry.", None]
    columns = as_columns([row] * len(answers))
    assert corpus_reward(completions=answers, **columns) == [1, 0, 0, 0, 0]
    assert corpus_reward(completions=answers, partial_credit=0.25, **columns) == [1, 0.25, 0, 0, 0]
    with pytest.raises(RepairforgeError, match="partial_credit"):
        corpus_reward(completions=answers, partial_credit=0.5, **columns)


def test_an_answer_that_hangs_or_floods_the_compiler_earns_nothing(rl_rows):
    doubling = "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(40))
    answers = [f"#define A0 ;\n{doubling}int main() {{ A40 }}", '#include "/dev/zero"\n;']
    columns = as_columns(rl_rows[:2])
    assert corpus_reward(completions=answers, toolchain=Toolchain(timeout=1), **columns) == [0, 0]


@pytest.mark.parametrize("option", ["cc", "cxx"])
def test_a_broken_toolchain_is_found_at_the_first_call(rl_rows, option):
    """The row is in C and its answer is exact, so that neither compiler has anything to decide."""
    with pytest.raises(RepairforgeError, match="no-such-compiler"):
        corpus_reward(
            completions=[rl_rows[0]["correct_code"]],
            toolchain=Toolchain(**{option: "no-such-compiler"}),
            **as_columns(rl_rows[:1]),
        )


def test_a_row_that_is_foreign_or_cannot_be_judged_here_gets_none(rl_rows, caplog):
    row = rl_rows[0]
    rows = [
        row,
        dict.fromkeys(row) | {"prompt": "What is 2 + 2?"},
        row | {"correct_code": '#include "elsewhere.h"\nint main(void) { return 0; }\n'},
        row | {"compile_command": row["compile_command"].replace("gcc", "gcc-99")},
        row | {"context": f"context/{'0' * 64}.tar.gz"},
    ]
    answers = [one["correct_code"] or "4" for one in rows]
    assert corpus_reward(completions=answers, **as_columns(rows)) == [1, None, None, None, None]
    assert all(cause in caplog.text for cause in ("elsewhere.h", "gcc-99", "REPAIRFORGE_EXPORT"))


def test_an_export_that_this_machine_cannot_judge_is_refused_at_once(rl_rows):
    row = rl_rows[0] | {"compile_command": "gcc-99 -fsyntax-only -x c -"}
    with pytest.raises(RepairforgeError, match="gcc-99"):
        corpus_reward(completions=[""], toolchain=Toolchain(timeout=9), **as_columns([row]))


def test_each_zero_has_a_reason_that_a_trainer_can_log(rl_rows):
    row, metrics, extras = rl_rows[0], {}, {}
    answers = [row["correct_code"], "Sorry.", row["broken_code"], f"{row['correct_code']}int more;"]
    logs = {"log_metric": metrics.__setitem__, "log_extra": extras.__setitem__}
    assert corpus_reward(completions=answers, **logs, **as_columns([row] * 4)) == [1, 0, 0, 0]
    assert extras["reason"] == [
        *("", "unreadable", extras["reason"][2]),
        "not the same: it adds the declaration of more",
    ]
    assert extras["reason"][2].startswith("does not build: ")
    shares = dict.fromkeys(("unreadable", "does_not_build", "not_the_same"), 0.25)
    shares["cannot_be_judged_here"] = 0
    assert metrics == {f"corpus_reward/{name}": share for name, share in shares.items()}


def test_a_reply_to_a_prompt_that_opened_its_reasoning_must_close_it(rl_rows):
    row = rl_rows[0] | {"prompt": "Repair it.\n<think>\n"}
    answers = [row["correct_code"], f"</think>\n{row['correct_code']}"]
    assert corpus_reward(completions=answers, **as_columns([row] * 2)) == [0, 1]


def test_an_export_that_is_moved_to_another_machine_finds_its_headers(
    project_corpus, tmp_path, monkeypatch
):
    exported(project_corpus.path, tmp_path / "rl", format="rl", max_per_program=1)
    shutil.move(tmp_path / "rl", tmp_path / "job" / "data" / "rl")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    script = """import json
from repairforge.repair import corpus_reward
row = json.loads(open("data/rl/train.jsonl").readline())
print(corpus_reward(completions=[row["correct_code"]], **{k: [v] for k, v in row.items()}))"""
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "job") == b"[1.0]\n"
    )


@pytest.fixture
def evaluate_endpoint(cli, small_corpus, tmp_path):
    def run(server):
        asking = ("--endpoint", server.url, "--llm", "tiny", "--llm-cache", tmp_path)
        return cli("evaluate", small_corpus, *asking, "--limit", 4, "--requests", 1, "--json")

    return run


@pytest.fixture
def right_answer(small_corpus):
    rows = list(Corpus(small_corpus).rows("test"))

    def answer(handler):
        prompt = handler.body["messages"][-1]["content"]
        row = next(row for row in rows if f"```c\n{row['broken_code']}```" in prompt)
        handler.say(f"```c\n{row['correct_code']}```")

    return answer


def test_a_retrained_model_gets_its_own_score(evaluate_endpoint, serve_chat, right_answer):
    server = serve_chat(*["I cannot say."] * 4, right_answer)
    before, after = (json.loads(evaluate_endpoint(server).out) for _ in range(2))
    assert (before["right"]["hits"], before["unreadable"], after["right"]["hits"]) == (0, 4, 4)


def test_an_unfinished_run_resumes_and_says_so(evaluate_endpoint, serve_chat, right_answer, caplog):
    server = serve_chat(right_answer, right_answer, (401, "no"), right_answer)
    assert evaluate_endpoint(server).status == 1
    resumed = evaluate_endpoint(server)
    assert (json.loads(resumed.out)["right"]["hits"], len(server.asked)) == (4, 5)
    assert "resum" in (resumed.err + caplog.text).lower()


def test_a_row_whose_mistakes_cancel_is_not_asked_for_whole():
    fixed = "template <class T> T f(T a, T b);\nint g() {\n  int a = 1;\n  int b = 2;\n"
    fixed += "  return f(a, b);\n}\n"
    widened = [("int a = 1", "long a = 1"), ("int b = 2", "long b = 2")]
    recipe = Recipe("rl", "program", load_template(None), None, DIFFICULTIES)

    def example(mistakes):
        changes = [Change(at := fixed.index(old), at + len(old), new) for old, new in mistakes]
        variant = Variant(fixed, tuple(Mistake(one, "syntax", "replace") for one in changes))
        checked = check_program(Program(id="p", code=fixed, language="cpp"), compiler)
        rows = label_variants(Corrupted(checked, [variant], ""), compiler).examples
        first = to_table(rows).to_pylist()[0]
        return Examiner(judge, first, (), recipe).example(first)

    with Judge() as judge, Compiler() as compiler:
        assert "prompt" in example([widened[0], ("b);\n}", "b)\n}")])
        assert example([*widened, ("b);\n}", "b)\n}")]) == "silent_mistake"
