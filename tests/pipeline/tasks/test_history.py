"""`repairforge tasks --from history`, checked with real git, make and gcc."""

import gzip
import json
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest
from repairforge.files.patch.reading import read_patch
from repairforge.judge.patches import BrokenProject, PatchJudge
from repairforge.pipeline.tasks.history.units import HistoryUnits
from repairforge.project.stored_tasks import StoredTasks
from repairforge.repair import corpus_reward

from .repositories import ADDRESS, AUTHOR, Repo

TOKEN, PASSWORD = "ghp_" + "aZ3xK9mQ2" * 4, "open sesame"
FROM_HISTORY = ("--from", "history", "--workers", 1, "--split", "2/1/1")


def run(*command, folder, stdin=None):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, cwd=folder, input=stdin, **options)


def changed_lines(patch):
    lines = (one for one in patch.splitlines() if not one.startswith(("+++", "---")))
    return [one[0] + one[1:].strip() for one in lines if one[0] in "+-"]


def state_of(folder):
    return {one: one.stat().st_mtime_ns for one in folder.rglob("*")}


@pytest.fixture(scope="module")
def made(tmp_path_factory, cli):
    top = tmp_path_factory.mktemp("history")
    repo, commits = Repo(top / "boxes"), {}
    repo.commit(
        "Add a helper", {"old.c": '#include "box.h"\nint f(struct box *b) {\nreturn b->w;\n}\n'}
    )
    more = {"old.c": {"->w;": "->width;"}, "use.c": {"->w ": "->width ", "n = 2": "n = 4"}}
    commits["rename"] = repo.rename("w", "width", **more)
    commits["parameter"] = repo.commit("Scale", {
        "old.c": None,
        "box.h": {"box *b)": "box *b, int scale)"},
        "box.c": {"box *b)": "box *b, int scale)", "b->h;": "b->h * scale;"},
        "use.c": {"area(b)": "area(b, 7)"},
    })  # fmt: skip
    repo.commit("Change", {"use.c": {"width = 3;": "width = 3"}})
    commits["real"] = repo.commit("More", {"use.c": {"= 3": "= 3;", "n = 4": "n = 5"}})
    repo.commit("Change", {"use.c": {"n * area": "m * area"}})
    commits["unworkable"] = repo.commit("Fix the build", {"use.c": {"m * area": "9 * n * area"}})
    repo.commit("Log in", {"box.h": {"struct box {": f'#define KEY "{TOKEN}"\nstruct box {{'}})
    commits["secret"] = repo.rename("width", "wide")
    repo.commit("Log out", {"box.h": {f'#define KEY "{TOKEN}"\n': '#include "local.h"\n'},
                            "local.h": f'#define DOOR "{PASSWORD}"\n'})  # fmt: skip
    commits["ignored"] = repo.rename("wide", "across")
    repo.commit("Ignore", {".gitignore": {"\n": "\nlocal.h\n"}, "local.h": None,
                           "box.h": {'#include "local.h"\n': ""}})  # fmt: skip
    repo.git("checkout", "-q", "--detach")
    for number in (1, 2):  # The second is the first, rebased.
        repo.commit("Work", {"use.c": {"n = 5": 'n = strlen("ab")'}})
        fix = repo.commit("Again", {"use.c": {'"box.h"\n': '"box.h"\n#include <string.h>\n'}})
        commits[f"proposed{number}"] = fix
        repo.git("update-ref", f"refs/pull/{number}/head", fix)
        repo.git("checkout", "-q", "--detach", "main")
    repo.git("checkout", "-q", "-b", "unpublished")
    commits["unpublished"] = repo.rename("across", "mine")
    repo.git("checkout", "-q", "main")
    set_traps(repo, top / "sprung", commits)
    before = state_of(repo.folder)
    result = cli("tasks", repo.folder, "--out", top / "out", *FROM_HISTORY)
    assert result.status == 0, result.err
    stored = StoredTasks(top / "out")
    of = {name: [t for t in stored.tasks() if t.commit == one] for name, one in commits.items()}
    is_untouched = state_of(repo.folder) == before
    return SimpleNamespace(**locals(), out=top / "out")


def set_traps(repo, sprung, commits):
    program = repo.folder / ".git" / "hooks" / "post-index-change"
    program.parent.mkdir(exist_ok=True)
    program.write_text(f"#!/bin/sh\ntouch {sprung}\n")
    program.chmod(0o755)
    repo.git("replace", commits["rename"], commits["unpublished"])
    (repo.folder / ".git" / "info").mkdir(exist_ok=True)
    (repo.folder / ".git/info/attributes").write_text("* filter=x diff=x\n")
    (repo.folder / ".git/info/grafts").write_text(f"{commits['real']}\n")
    settings = """filter.x.clean filter.x.smudge diff.x.textconv diff.external core.pager
        gpg.program core.alternateRefsCommand core.fsmonitor"""
    for name in settings.split():
        repo.git("config", name, str(program))
    repo.git("config", "log.showSignature", "true")


def test_users_are_left_behind_with_only_what_the_build_needs(made):
    tasks = {task.error_path: task for task in made.of["rename"]}
    assert sorted(tasks) == ["box.c", "old.c", "use.c"]  # Today's build does not list old.c.
    task = tasks["use.c"]
    assert (task.origin, task.date, task.license) == ("replayed", "2020-01-03", "MIT")
    assert changed_lines(task.fix_patch) == ["-b->w = 3;", "+b->width = 3;"]
    assert changed_lines(task.change) == ["-int w;", "+int width;"]


def test_a_real_break_is_found_whatever_the_subject_and_has_the_least_fix(made):
    (task,) = made.of["real"]
    assert (task.origin, task.change) == ("real", None)
    assert changed_lines(task.fix_patch) == ["-b->width = 3", "+b->width = 3;"]
    assert "n = 5" in BrokenProject.of_stored(made.stored, task).files["use.c"]


def test_a_pull_request_gives_its_fix_once_and_another_branch_nothing(made):
    (task,) = made.of["proposed1"] + made.of["proposed2"]
    assert changed_lines(task.fix_patch) == ["+#include <string.h>"]
    assert not made.of["unpublished"]


def test_what_cannot_be_worked_out_is_left_out_and_counted(made):
    assert [task.error_path for task in made.of["parameter"]] == ["box.c"]
    assert not made.of["unworkable"]
    counts = made.stored.corpus.manifest.counts
    assert counts["commits"]["real_but_left_out"] == 1
    assert counts["breaks"]["brings_something_new"] >= 1


def test_no_author_and_no_old_secret_is_stored(made):
    assert not made.of["secret"] + made.of["ignored"]
    texts = [str(list(made.stored.tasks()))]
    for path in (one for one in made.out.rglob("*") if one.is_file()):
        content = path.read_bytes()
        texts.append(str(gzip.decompress(content) if path.suffix == ".gz" else content))
    assert any("struct box" in text for text in texts[1:])
    assert not [one for one in (AUTHOR, ADDRESS, TOKEN, PASSWORD) if one in "".join(texts)]


def test_the_repository_is_only_read(made):
    assert made.is_untouched
    assert not (made.top / "sprung").exists()


def test_later_commits_are_held_out(made):
    dates = [
        [task.date for task in made.stored.tasks(one)] for one in ("train", "validation", "test")
    ]
    assert max(dates[0]) < min(dates[1]) <= max(dates[1]) < min(dates[2])


def test_labels_are_true_and_a_checkout_has_no_trace_of_its_fix(made, cli, tmp_path):
    assert "6 of 6 labels are true" in cli("audit", made.out).out
    for task in (made.of["rename"][0], *made.of["real"]):
        folder = tmp_path / task.id
        assert cli("checkout", made.out, task.id, "--out", folder).status == 0
        everything = "".join(path.read_text() for path in folder.iterdir())
        assert changed_lines(task.fix_patch)[-1][1:] not in everything
        assert task.commit not in everything
        assert run("make", folder=folder).stdout == task.build_log
        assert run("git", "apply", folder=folder, stdin=task.fix_patch).returncode == 0
        assert run("make", folder=folder).returncode == 0


def test_the_judge_and_the_reward_compare_with_the_tasks_own_commit(made, cli, tmp_path):
    task = next(one for one in made.of["rename"] if one.error_path == "use.c")
    answers = [task.fix_patch.replace("b->width", one) for one in ("(*b).width", "b->h")]
    with PatchJudge() as judge:
        broken = BrokenProject.of_stored(made.stored, task)
        assert [judge.judge(broken, one).equivalent for one in answers] == [True, False]
    assert cli("export", made.out, "--format", "rl", "--out", tmp_path / "rl").status == 0
    files = (tmp_path / "rl").glob("*.jsonl")
    rows = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "prompt"}
    assert corpus_reward(completions=columns["fix_patch"], **columns) == [1] * 6
    assert len(list((tmp_path / "rl" / "context").iterdir())) == 1


def test_both_kinds_share_a_set_and_a_stopped_run_goes_on(made, cli, tmp_path, monkeypatch):
    only = f"{made.commits['parameter']}~1..{made.commits['parameter']}"
    command = ("tasks", made.repo.folder, "--out", tmp_path / "out", "--workers", 1)
    command += ("--from", "both", "--count", 3, "--revisions", only, "--split", "1/0/0")
    make, calls = HistoryUnits.make, []

    def make_and_stop(*arguments):
        calls.extend(make(*arguments))
        raise KeyboardInterrupt

    monkeypatch.setattr(HistoryUnits, "make", make_and_stop)
    assert cli(*command).status != 0
    assert cli(*command).status == 0
    assert len(calls) == 1
    tasks = sorted(StoredTasks(tmp_path / "out").tasks(), key=lambda task: task.origin)
    assert [task.origin for task in tasks] == ["replayed", "synthetic", "synthetic"]
    assert tasks[0] == replace(made.of["parameter"][0], problem="boxes")
    assert "3 of 3 labels are true" in cli("audit", tmp_path / "out").out


def test_beside_invented_tasks_no_fix_from_history_is_held_out(made, cli, tmp_path):
    options = ("--from", "both", "--count", 12, "--split", "1/1/0", "--workers", 1)
    assert cli("tasks", made.repo.folder, "--out", tmp_path, *options).status == 0
    stored = StoredTasks(tmp_path)
    train, held_out = (list(stored.tasks(split)) for split in ("train", "validation"))
    assert {task.origin for task in held_out} == {"synthetic"}
    assert any(task.commit for task in train)
    edited = [
        {one.new_path for task in side for one in read_patch(task.fix_patch)}
        for side in (train, held_out)
    ]
    assert edited[0].isdisjoint(edited[1])


def test_a_link_break_in_files_saved_on_windows_with_a_submodule(cli, tmp_path):
    repo = Repo(tmp_path / "boxes")
    helper = "\ufeff/* One */\r\nint one(void) { return 1; }\r\n"
    repo.commit("Add", {"box.h": helper + (repo.folder / "box.h").read_text()})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.commit("Tidy", {"box.h": {"int one": "static inline int one"}})
    repo.commit("Break every source", {"box.h": {"int h;": "int h h;"}})
    result = cli("tasks", repo.folder, "--out", tmp_path / "out", *FROM_HISTORY)
    assert "lib is a submodule" in result.err
    (task,) = StoredTasks(tmp_path / "out").tasks()
    assert (task.origin, task.error_path, task.first_source) == ("real", None, "box.c")
    assert "multiple definition" in task.error_message
    assert len(changed_lines(task.fix_patch)) == 2
    assert "1 of 1 labels are true" in cli("audit", tmp_path / "out").out
