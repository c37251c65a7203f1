import json
import re

import pytest
from repairforge.files.corpus import Corpus
from repairforge.judge.execution import ProgramRunner, RunResult
from repairforge.pipeline.sources.layouts import SPOC_PRELUDE
from repairforge.repair.synthesis import attempts as judge


@pytest.fixture(scope="module")
def shared_runner(compiler):
    runner = ProgramRunner(compiler.toolchain, seconds=2, prelude=SPOC_PRELUDE)
    yield runner
    runner.close()


@pytest.fixture(autouse=True)
def built(monkeypatch, shared_runner):
    """The programs given to the compiler. One real runner serves all, as it is slow to start."""

    class Lent:
        programs, interrupt_after = [], None

        def run(self, code, tests):
            if len(self.programs) == self.interrupt_after:
                raise KeyboardInterrupt
            self.programs.append(code)
            return shared_runner.run(code, tests)

        def next_program(self):
            pass

        close = next_program

    monkeypatch.setattr(judge, "ProgramRunner", lambda *_: Lent())
    monkeypatch.setattr("repairforge.compiler.pool.available_cores", lambda: 1)
    return Lent


def rows_in(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_a_search_is_scored_at_every_budget_on_tests_that_it_never_saw(cli, task, built):
    hidden = task.hidden.read_text()
    task.hidden.unlink()
    searched = cli(*task.command, "--no-repair", "--budget", 5)
    assert (searched.status, searched.out) == (0, "")
    assert "no candidates: 1" in searched.err
    rows = rows_in(task.out)
    assert [(row["id"], row["attempts"], bool(row["program"])) for row in rows] == [
        ("1-7A-1", 1, True),
        ("2-7A-1", 3, True),
        ("3-7A-1", 1, False),
        ("4-7A-1", 1, True),
    ]
    assert len(built.programs) == 6
    assert rows[0]["program"].startswith("#include <bits/stdc++.h>\n")
    task.hidden.write_text(hidden)
    score = ("evaluate", task.out, "--testcases", task.tests, "--cache", f"{task.out}.cache")
    assert re.search(r"1 +50.0% .* 25.0% .*\n5 +75.0% .* 50.0% ", cli(*score).out)
    figures = json.loads(cli(*score, "--json", "--budget", 2, "--budget", 3).out)
    assert {b: one["correct"]["hits"] for b, one in figures["by_budget"].items()} == {
        "2": 1,
        "3": 2,
    }
    assert figures["fates"]["4-7A-1"] == "wrong_answer"
    assert "budget of 5" in cli(*score, "--budget", 6).err
    assert "Add --testcases" in cli("evaluate", task.out).err


def test_an_interrupted_search_goes_on_and_only_new_tests_repeat_its_work(cli, task, built):
    command = (*task.command, "--mark-down", "--limit", 2)
    built.interrupt_after = 2
    assert "Run the same command" in cli(*command).err
    assert not task.out.exists()
    built.interrupt_after = None
    assert cli(*command).status == cli(*command).status == 0
    assert len(built.programs) == sum(row["attempts"] for row in rows_in(task.out)) == 4
    task.public.write_text(task.hidden.read_text())
    assert cli(*command, "--budget", 1).status == 0
    assert len(built.programs) == 6


@pytest.mark.parametrize("name", ["mine.h", "deep/library.cpp"])
def test_an_edited_header_ends_the_kept_verdicts(cli, task, built, tmp_path, name):
    (header := tmp_path / "include" / name).parent.mkdir(parents=True)
    command = (*task.command, "--no-repair", "--limit", 1, "--include", tmp_path / "include")
    for text, builds in (("int a;", 1), ("int a;", 1), ("int b;", 2)):
        header.write_text(text)
        assert (cli(*command).status, len(built.programs)) == (0, builds)


@pytest.mark.parametrize("fate", ["time_limit", "compiler_gave_up"])
def test_a_verdict_that_load_can_cause_is_not_kept(cli, task, built, monkeypatch, fate):
    command = (*task.command, "--no-repair", "--limit", 1)
    with monkeypatch.context() as under_load:
        under_load.setattr(built, "run", lambda *_: RunResult(fate))
        assert "0 pass the public tests" in cli(*command).err
    assert "1 pass the public tests" in cli(*command).err


def test_a_candidate_that_misbehaves_costs_one_attempt(cli, task, write_jsonl):
    left = task.table.with_name("left")
    wrong = [
        "for (;;) cout << 123456789;",
        "for (int i = 0; i < 4; i++) fork(); cout << 0;",
        f'ofstream("{left}") << n;',
        f'cout << ifstream("{task.public}").rdbuf();',
    ]
    record = rows_in(task.candidates)[0]
    record["candidates"][3], record["scores"][3] = [*wrong, "cout << n + n;"], [0, 1, 2, 3, 4]
    write_jsonl(task.candidates, [record])
    assert cli(*task.command, "--no-repair").status == 0
    (row,) = rows_in(task.out)
    assert row["fates"] == {"output_limit": 1, "wrong_answer": 3, "passed": 1}
    assert not left.exists()


def test_the_shipped_model_writes_a_line_that_no_candidate_has(cli, task, write_jsonl):
    record = rows_in(task.candidates)[0]
    record["candidates"][2] = ["cin << n ;"]
    write_jsonl(task.candidates, [record])
    for flags, is_found in [(["--mark-down"], False), (["--no-rules"], True), ([], True)]:
        assert cli(*task.command, *flags).status == 0
        assert ("cin >> n;" in (rows_in(task.out)[0]["program"] or "")) == is_found


def test_a_record_of_empty_lists_is_a_program_without_candidates(cli, task, write_jsonl):
    first, second, *_ = rows_in(task.candidates)
    write_jsonl(task.candidates, [first, second | {"candidates": [[]] * 5, "scores": [[]] * 5}])
    assert "no candidates: 4" in cli(*task.command, "--no-repair").err
    assert [row["id"] for row in rows_in(task.out)] == ["1-7A-1"]


def edit(name, old, new):
    def change(task):
        file = getattr(task, name)
        file.write_text(file.read_text().replace(old, new, 1))

    return change


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda task: task.public.unlink(), "7A_testcases_public.txt is missing"),
        (edit("public", "###ENDOUTPUT###", ""), "cut short"),
        (edit("candidates", "4-7A-1", "9-7A-1"), "c.jsonl:4: the id '9-7A-1' is not in"),
        (edit("candidates", "4-7A-1", "1-7A-1"), "appears twice"),
        (edit("candidates", "[[], ", "["), "has 5 lines in the table but 4"),
        (edit("candidates", "[0]", "[-3.5]"), "negative log-probability"),
        (edit("candidates", "}\n", "\n"), "c.jsonl:1: it is not JSON"),
        (edit("table", "\t2\t1\n", "\t3\t1\n"), "expected line 2"),
        (edit("table", "indent", "depth"), "not a SPoC table"),
        (lambda task: task.out.mkdir(parents=True), "is a folder"),
    ],
)
def test_bad_input_is_refused_before_any_search(cli, task, built, spoil, cause):
    spoil(task)
    refused = cli(*task.command, "--no-repair")
    assert (refused.status, built.programs) == (1, [])
    assert cause in refused.err
    assert refused.err.count("\n") <= 2


@pytest.mark.parametrize("option", ["--out", "--cache"])
def test_an_input_is_never_written_over(cli, task, option):
    before = task.candidates.read_bytes()
    assert cli(*task.command, "--no-repair", option, task.candidates).status == 1
    assert task.candidates.read_bytes() == before


def test_files_as_people_save_them_give_the_same_results(cli, task, built):
    command = (*task.command, "--no-repair", "--limit", 1)
    cli(*command)
    clean = task.out.read_text()
    task.out.unlink()
    task.table.write_text(task.table.read_text().replace("\t1\n", "\t1.0\n").replace(" ", "\xa0"))
    for file in (task.table, task.candidates, task.public):
        file.write_text(file.read_text() + "\n", encoding="utf-8-sig", newline="\r\n")
    assert cli(*command).status == 0
    assert (task.out.read_text(), len(built.programs)) == (clean, 1)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([{"id": "1-7A-1", "attempts": 1}], "needs an `id`"),
        ([{"id": "1-7A-1", "attempts": 1, "program": None}] * 2, "repeats the id"),
        ([{"id": "one", "attempts": 1, "program": None}], "needs a `problem`"),
        ([{"id": "1-8B-1", "attempts": 1, "program": None}], "8B_testcases_hidden.txt is missing"),
    ],
)
def test_bad_results_are_refused(cli, task, write_jsonl, rows, cause):
    refused = cli("evaluate", write_jsonl(task.out, rows), "--testcases", task.tests)
    assert (refused.status, cause in refused.err) == (1, True)


def test_a_translators_mistakes_become_rows_with_true_labels(cli, task, compiler):
    corpus = task.out.parent
    made = cli("translator-corpus", task.table, "--candidates", task.candidates, "--out", corpus)
    assert "1 no_candidates" in made.out
    rows = list(Corpus(corpus).rows())
    assert sorted(row["program_id"] for row in rows) == ["2-7A-1", "3-7A-1"]
    for row in rows:
        error = compiler.first_error(compiler.toolchain.unit(row["broken_code"], "cpp"))
        assert (error.line, error.message) == (row["error_line"], row["error_message"])
        assert error.column == row["error_column"]
        assert (row["target_text"], row["origin"]) == ("    cout << 2 * n;", "translator")
        assert row["pseudocode"][row["target_line"] - 1] == "print twice n"
