"""From `export` to the reward and to `evaluate`, as a trainer or a user goes."""

import json

import pytest
from repairforge.compiler import Toolchain
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus import export_corpus
from repairforge.repair import corpus_reward
from repairforge.schemas import RepairforgeError, replace_line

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
    return exported(small_corpus, tmp_path_factory.mktemp("rl"), format="rl", target="program")


@pytest.mark.parametrize("target", TARGETS)
def test_every_exported_answer_earns_the_full_reward(
    small_corpus, project_corpus, tmp_path, target
):
    for number, corpus in enumerate((small_corpus, project_corpus.path)):
        out = tmp_path / str(number)
        rows = exported(corpus, out, format="rl-chat", target=target)
        chats = exported(corpus, out, format="chat-completion", target=target)
        plain = [one["completion"][0]["content"] for one in chats]
        fenced = [f"Here it is:\n````\n{one}\n````" for one in plain]
        for completions in (plain, [one["completion"] for one in chats], fenced):
            assert corpus_reward(completions=completions, **as_columns(rows)) == [1] * len(rows)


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
        for row in exported(small_corpus, tmp_path, format="rl")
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


def test_a_broken_toolchain_raises(rl_rows):
    with pytest.raises(RepairforgeError, match="no-such-compiler"):
        corpus_reward(
            completions=["int main() {}"],
            toolchain=Toolchain(cc="no-such-compiler"),
            **as_columns(rl_rows[:1]),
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
