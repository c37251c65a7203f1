"""`repairforge tasks` and `checkout`, checked with real make, git and gcc."""

import json
import shutil
import subprocess
from collections import defaultdict
from dataclasses import replace

import pytest
from repairforge.compiler import Toolchain
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.audit_tasks import task_faults
from repairforge.pipeline.stages.run_tasks import SAMPLE_PROJECTS
from repairforge.project.codebase import Codebase
from repairforge.project.stored_tasks import StoredTasks
from repairforge.schemas import RepairforgeError

COUNT = 24
C_PROJECT = next(one for one in sorted(SAMPLE_PROJECTS.iterdir()) if any(one.rglob("*.c")))


def run(*command, folder, stdin=None):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    # make must not take itself for part of the make that runs the tests.
    return subprocess.run(
        ["env", "-u", "MAKELEVEL", "-u", "MAKEFLAGS", *command], cwd=folder, input=stdin, **options
    )


def tasks_in(place):
    return sorted(StoredTasks(place).tasks(), key=lambda task: task.id)


@pytest.fixture(scope="module")
def made(tmp_path_factory, cli):
    out = tmp_path_factory.mktemp("tasks") / "out"
    result = cli("tasks", "--out", out, "--count", COUNT, "--split", "4/1/1", "--workers", 1)
    assert result.status == 0, result.err
    return out


def test_each_project_gives_its_count_of_distinct_true_tasks(cli, made):
    tasks = tasks_in(made)
    assert len({task.fix_patch for task in tasks}) == len(tasks) == 2 * COUNT
    assert {task.language for task in tasks} == {"c", "cpp"}
    assert f"{2 * COUNT} of {2 * COUNT} labels are true" in cli("audit", made).out


def test_a_fix_applies_in_a_checkout_inside_another_repository(cli, made, tmp_path):
    task, folder = next(one for one in tasks_in(made) if one.language == "c"), tmp_path / "broken"
    run("git", "init", folder=tmp_path)
    assert cli("checkout", made, task.id, "--out", folder).status == 0
    assert run("git", "apply", folder=folder, stdin=task.fix_patch).returncode == 0
    assert (done := run("make", folder=folder)).returncode == 0, done.stdout


def test_the_embedded_c_project_has_unused_variables_to_offer(cli, tmp_path):
    mix, out = tmp_path / "mix.toml", tmp_path / "out"
    mix.write_text("[c]\nunused_variable = 1\n")
    assert cli("tasks", C_PROJECT, "--out", out, "--count", 5, "--mix", mix).status == 0
    assert len(tasks_in(out)) == 5


def test_only_changes_are_paired(cli, tmp_path):
    mix, out = tmp_path / "mix.toml", tmp_path / "out"
    mix.write_text(
        "several = 1\n[c]\nrenamed_function = 1\nlost_semicolon = 1\nmissing_return = 1\n"
    )
    assert cli("tasks", C_PROJECT, "--out", out, "--count", COUNT, "--mix", mix).status == 0
    pairs = {tuple(task.kinds) for task in tasks_in(out) if len(task.kinds) > 1}
    assert pairs == {("renamed_function",) * 2}


def test_no_file_is_edited_on_two_sides(made):
    sides = defaultdict(set)
    for split in ("train", "validation", "test"):
        for task in StoredTasks(made).tasks(split):
            for line in task.fix_patch.splitlines():
                if line.startswith("+++ b/"):
                    sides[task.project, line].add(split)
    assert {len(splits) for splits in sides.values()} == {1}
    assert len(set().union(*sides.values())) == 3


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_plain_make_prints_the_log_and_builds_after_the_fix(cli, made, tmp_path, language):
    own = [task for task in tasks_in(made) if task.language == language]
    for task in (
        max(own, key=lambda one: len(one.kinds)),
        min(own, key=lambda one: one.error_line or 0),
    ):
        folder = tmp_path / task.id
        shutil.rmtree(folder, ignore_errors=True)
        assert cli("checkout", made, task.id[:12], "--out", folder).status == 0
        assert len({path.stat().st_mtime for path in folder.rglob("*") if path.is_file()}) == 1
        assert run("make", folder=folder).stdout == task.build_log
        assert run("git", "apply", folder=folder, stdin=task.fix_patch).returncode == 0
        assert (done := run("make", folder=folder)).returncode == 0, done.stdout
        assert run("make", "--question", folder=folder).returncode == 0


def test_checkout_replaces_nothing_and_names_an_unknown_id(cli, made, tmp_path):
    (tmp_path / "mine").write_text("mine")
    assert (
        "not an empty folder" in cli("checkout", made, tasks_in(made)[0].id, "--out", tmp_path).err
    )
    assert "no task with the id" in cli("checkout", made, "zz", "--out", tmp_path / "new").err
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]


def test_audit_finds_a_false_label(made):
    stored = StoredTasks(made)
    row = next(row for row in stored.corpus.rows() if row["language"] == "c" and row["error_line"])
    wrong = [
        row | {"id": "line", "error_line": row["error_line"] + 1},
        row | {"id": "log", "build_log": "ok"},
        row,
    ]
    assert sorted(task_faults(stored, wrong, Toolchain(), lambda *_: None)) == ["line", "log"]


def test_tasks_depend_on_no_worker_and_a_stopped_run_goes_on(cli, tmp_path, monkeypatch):
    from repairforge.pipeline.tasks.steps import TaskSteps

    command = ("tasks", C_PROJECT, "--count", 20, "--split", "2/1/1", "--out")
    assert cli(*command, tmp_path / "whole", "--workers", 2).status == 0
    make_unit, begun = TaskSteps.make_unit, []

    def stop_at_the_second(self, unit, compiler):
        begun.append(unit.name)
        if len(begun) == 2:
            raise KeyboardInterrupt
        return make_unit(self, unit, compiler)

    monkeypatch.setattr(TaskSteps, "make_unit", stop_at_the_second)
    assert cli(*command, tmp_path / "out", "--workers", 1).status == 130
    assert "unfinished" in cli("audit", tmp_path / "out").err
    assert cli(*command, tmp_path / "out", "--workers", 1).status == 0
    assert begun.count(begun[0]) == 1
    assert tasks_in(tmp_path / "out") == tasks_in(tmp_path / "whole")


def test_a_file_that_does_not_build_is_named_and_nothing_private_is_kept(cli, tmp_path):
    root = shutil.copytree(C_PROJECT, tmp_path / "my app")
    (root / "windows.c").write_text("#include <windows.h>\n")
    (root / "a$(b).c").write_text("int odd;\n")
    (root / ".gitignore").write_text("key.h\n")
    (root / "key.h").write_text('#define KEY "PRIVATE"\n')
    (root / "door.c").write_text('#include "key.h"\nconst char *door(void) { return KEY TOKEN; }\n')
    entries = json.loads((root / "compile_commands.json").read_text())
    flags = ["cc", '-DTOKEN="PRIVATE $(shell touch ran)"']
    entries += [
        {"directory": ".", "file": one, "arguments": flags}
        for one in ("windows.c", "a$(b).c", "door.c")
    ]
    (root / "compile_commands.json").write_text(json.dumps(entries))
    result = cli("tasks", root, "--out", tmp_path / "out", "--count", 3, "--workers", 1)
    assert (result.status, "windows.h" in result.err, "a$(b).c" in result.err) == (0, True, True)
    assert (
        cli(
            "checkout", tmp_path / "out", tasks_in(tmp_path / "out")[0].id, "--out", tmp_path / "co"
        ).status
        == 0
    )
    assert (tmp_path / "co" / "key.h").exists()
    assert run("grep", "-r", "PRIVATE", ".", folder=tmp_path / "co").stdout == ""


def test_a_project_that_does_not_build_gets_the_reason(cli, tmp_path):
    (tmp_path / "a.c").write_text("#include <windows.h>\n")
    (tmp_path / "compile_commands.json").write_text(
        '[{"directory": ".", "file": "a.c", "command": "cc"}]'
    )
    result = cli("tasks", tmp_path, "--out", tmp_path / "out", "--workers", 1)
    assert (result.status, "windows.h: No such file" in result.err) == (1, True)


@pytest.mark.parametrize("harm", ["flag", "compiler", "source", "symbol", "file"])
def test_a_strangers_project_can_put_nothing_in_the_makefile(made, harm):
    codebase = StoredTasks(made).project(C_PROJECT.name).codebase()
    step, link = codebase.steps[0], codebase.links[0]
    changes = {
        "flag": {"steps": [replace(step, flags=("-fplugin=./x.so",))], "links": []},
        "compiler": {"compilers": {"c": "touch ran; gcc"}},
        "source": {"steps": [replace(step, source="$(x).c")], "links": [], "files": {"$(x).c": ""}},
        "symbol": {"links": [replace(link, external=("a,--plugin=x.so",))]},
        "file": {"files": codebase.files | {"GNUmakefile": "all:;touch ran"}},
    }
    with pytest.raises(RepairforgeError, match="safe to build"):
        Codebase.unpack(replace(codebase, **changes[harm]).pack(), "theirs")


def test_a_command_for_rows_says_that_these_are_tasks(made):
    with pytest.raises(RepairforgeError, match="holds tasks"):
        Corpus(made)
