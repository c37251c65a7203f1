"""`evaluate`, `export`, `corpus_reward`, `show`, `report` and `publish` on a set of tasks."""

import hashlib
import json
import shutil
from dataclasses import replace

import pytest
from repairforge.judge.patches.projects import _exported_project
from repairforge.judge.verdicts import Verdict
from repairforge.pipeline.corpus.export.token_limit import estimate_tokens
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.project import stored_tasks
from repairforge.project.stored_tasks import StoredTasks
from repairforge.repair import corpus_reward
from repairforge.schemas import RepairforgeError

COUNT = 20


@pytest.fixture(scope="module")
def made(tmp_path_factory, cli):
    out = tmp_path_factory.mktemp("tasks") / "out"
    options = ("--count", COUNT, "--split", "0/0/1", "--workers", 1)
    result = cli("tasks", SAMPLE_PROJECTS / "spool", "--out", out, *options)
    assert result.status == 0, result.err
    return out


@pytest.fixture(scope="module")
def tasks(made):
    return list(StoredTasks(made).tasks())


@pytest.fixture
def export(cli, made, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def run(*options):
        result = cli("export", made, "--out", tmp_path / "export", *options)
        assert result.status == 0, result.err
        return lines_of(tmp_path / "export/test.jsonl")

    return run


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def columns_of(rows):
    return {name: [row.get(name) for row in rows] for name in {key for row in rows for key in row}}


def test_evaluate_judges_predictions(cli, made, tasks, tmp_path, write_jsonl):
    answers = [f"```diff\n{task.fix_patch}```" for task in tasks[:-2]] + ["I cannot tell."]
    rows = [{"id": task.id, "completion": one} for task, one in zip(tasks, answers, strict=False)]
    options = ("--predictions", write_jsonl(tmp_path / "in.jsonl", rows), "--workers", 1)
    result = cli("evaluate", made, *options, "--verdicts", tmp_path / "out.jsonl", "--json")
    verdicts, figures = lines_of(tmp_path / "out.jsonl"), json.loads(result.out)
    assert [one["equivalent"] for one in verdicts] == [True] * (COUNT - 2) + [False] * 2
    assert list(verdicts[0]) == ["id", *Verdict._fields]
    assert figures["reasons"] == {"unreadable": 1, "unanswered": 1}
    assert figures["by_kind"].keys() == {task.kinds[0] for task in tasks}
    assert sum(one["right"]["hits"] for one in figures["by_difficulty"].values()) == COUNT - 2
    assert "90.0%" in cli("evaluate", made, *options).out
    ours = json.loads(
        cli("evaluate", made, "--limit", 3, "--no-model", "--workers", 1, "--json").out
    )
    assert (ours["tasks"], ours["wrong"]["hits"]) == (3, 0)
    assert ours["right"]["hits"]
    assert "--split" in cli("evaluate", made, *options, "--split", "train").err


def test_an_endpoint_is_asked_what_an_export_asks(cli, made, tasks, export, serve_chat, tmp_path):
    prompts = [row["prompt"] for row in export("--format", "rl")]
    for source in (made, tmp_path / "export", tmp_path / "export/test.jsonl"):
        server = serve_chat(*(task.fix_patch for task in tasks))
        options = ("--requests", 1, "--workers", 1, "--json", *["--no-tools"] * (source == made))
        result = cli("evaluate", source, *server.flags, *options)
        assert json.loads(result.out)["right"]["hits"] == COUNT
        assert server.prompts == prompts


def test_a_prompt_shows_what_is_needed_and_not_the_fix(export, tasks):
    for row, task in zip(export(), tasks, strict=True):
        assert row["completion"] == task.fix_patch
        assert task.build_log in row["prompt"]
        assert (task.change or "") in row["prompt"]
        lines = task.fix_patch.splitlines()
        assert all(one[1:] in row["prompt"] for one in lines if one[0] == "-" and one[:3] != "---")
        assert task.fix_patch.partition("@@")[2] not in row["prompt"]
        assert row.keys() == {"id", "prompt", "completion", "difficulty", "license"}


def test_an_export_chooses_by_length_and_difficulty(export, tasks):
    sizes = sorted(estimate_tokens(row["prompt"] + row["completion"]) for row in export())
    rows = export("--format", "chat", "--max-tokens", most := sizes[COUNT // 2] + 40)
    assert COUNT // 2 <= len(rows) < COUNT
    assert all(sum(estimate_tokens(m["content"]) for m in row["messages"]) < most for row in rows)
    level = tasks[0].difficulty
    chosen = [row["id"] for row in export("--difficulty", level)]
    assert chosen == [task.id for task in tasks if task.difficulty == level]
    assert len(export("--max-per-program", 1)) == len({task.first_source for task in tasks})


def test_a_template_cannot_show_the_fix(cli, made, tmp_path):
    for text, message in (("{{ fix_patch }}", "no 'fix_patch'"), ("{{ log }}", "{{ change }}")):
        (tmp_path / "prompt.j2").write_text(text)
        result = cli(
            "export", made, "--out", tmp_path / "out", "--template", tmp_path / "prompt.j2"
        )
        assert message in result.err


def test_the_reward_takes_an_export_that_was_moved(export, tasks, tmp_path, monkeypatch):
    rows = export("--format", "rl-chat")
    assert len(list((tmp_path / "export/context").iterdir())) == 1
    shutil.move(tmp_path / "export", tmp_path / "elsewhere")
    shutil.rmtree(tmp_path / "cache")
    monkeypatch.setenv("REPAIRFORGE_EXPORT", str(tmp_path / "elsewhere"))
    _exported_project.cache_clear()
    stored_tasks._exported_project.cache_clear()
    answers = [task.fix_patch for task in tasks[:3]] + [tasks[0].fix_patch, "42"]
    logged = {}
    rewards = corpus_reward(
        completions=[[{"role": "assistant", "content": one}] for one in answers],
        log_extra=logged.__setitem__,
        partial_credit=0.2,
        **columns_of([*rows[:4], {"prompt": "What is 6 times 7?"}]),
    )
    assert rewards == [1, 1, 1, 0, None]
    assert logged["reason"][3]
    with pytest.raises(RepairforgeError, match="needs the column 'context'"):
        corpus_reward(completions=[""], **{k: [v] for k, v in rows[0].items() if k != "context"})


def test_rows_and_tasks_are_not_exported_together(cli, made, small_corpus, tmp_path):
    assert "holds rows" in cli("export", made, small_corpus, "--out", tmp_path / "out").err


def test_show_and_report_have_the_fix(cli, made, tasks, tmp_path):
    shown = cli("show", made, "-n", COUNT).out
    assert all(task.fix_patch.rpartition("@@\n")[2] in shown for task in tasks)
    assert cli("report", made, "--out", tmp_path / "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    assert all(task.id in page for task in tasks)
    assert "From projects to tasks" in page


def test_publish_reads_the_stored_project(cli, made, tmp_path):
    listed = cli("publish", made, "me/tasks", "--dry-run")
    assert listed.status == 0
    assert "project/src/queue.c" in listed.out
    codebase = (
        StoredTasks(copy := shutil.copytree(made, tmp_path / "copy")).project("spool").codebase()
    )
    codebase.files["src/queue.c"] += f'const char *key = "{"ghp_" + "aZ3xK9mQ2" * 4}";\n'
    codebase.steps[0] = replace(codebase.steps[0], flags=("-DDB_PASSWORD=Zq8xw3Kt91pLm",))
    (copy / "context/spool.tar.gz").write_bytes(archive := codebase.pack())
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["inputs"]["context"][0]["sha256"] = hashlib.sha256(archive).hexdigest()
    (copy / "manifest.json").write_text(json.dumps(manifest))
    refused = cli("publish", copy, "me/tasks", "--dry-run")
    assert refused.status
    assert "context/spool.tar.gz/project/src/queue.c" in refused.err
    assert "macro/DB_PASSWORD" in refused.err
