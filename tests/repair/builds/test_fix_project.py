"""`fix` on a project: one patch, in the right file, written whole or not at all."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from repairforge.judge.patches import BrokenProject, TrueProject
from repairforge.project.codebase import Codebase, Step
from repairforge.repair import FixOptions
from repairforge.repair.builds.tasks import fix_broken_projects

HEADER = "#ifndef TALLY_H\n#define TALLY_H\nint total;\nvoid add(void);\n#endif\n"
SHARED = {
    "tally.h": HEADER,
    "tally.c": '#include "tally.h"\n\nvoid add(void) { total++; }\n',
    "main.c": '#include "tally.h"\nint main(void) { add(); return total - 1; }\n',
}
QUEUE = "struct queue { long time; long ticket_seq; };\n"
JOB = '#include "queue.h"\nlong start(struct queue *q) { return q->timer_counter++; }\n'
RENAMED = {"queue.h": QUEUE, "job.c": JOB}


def save(files, *, flags="", compiler="cc"):
    sources = [name for name in files if name.endswith(".c")]
    entries = [{"directory": ".", "file": one, "command": f"{compiler} {flags}"} for one in sources]
    database = {"compile_commands.json": json.dumps(entries)} if compiler else {}
    for name, text in (files | database).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def git(*commands):
    for command in commands:
        identity = "-c", "user.name=test", "-c", "user.email=test@localhost"
        subprocess.run(["git", *identity, *command.split()], check=True, capture_output=True)


def changed(files):
    return [name for name, text in files.items() if Path(name).read_bytes() != text.encode()]


@pytest.fixture
def fix(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: cli("fix", *arguments, "--no-model", "--workers", 1)


def test_the_patch_and_write_give_the_same_bytes(fix):
    files = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in SHARED.items()}
    save(files)
    shown = fix(".")
    assert (shown.status, changed(files)) == (0, [])
    subprocess.run(["patch", "-p0", "--binary", "--batch"], input=shown.out.encode(), check=True)
    patched = {name: Path(name).read_bytes().decode() for name in files}
    assert patched["tally.h"] == files["tally.h"].replace("int total", "extern int total")
    save(files)
    assert (fix("main.c", "tally.c", "--write").status, changed(patched)) == (0, [])
    assert ". needs no repair" in fix(".", "--write").err


def test_no_file_of_a_patch_is_written_if_one_cannot_be(fix, monkeypatch):
    save(SHARED)
    may_access = os.access
    locked = "tally.h", os.W_OK
    monkeypatch.setattr(
        os, "access", lambda at, how: may_access(at, how) and (Path(at).name, how) != locked
    )
    result = fix(".", "--write")
    assert (result.status, changed(SHARED)) == (1, [])
    assert "tally.h is read-only" in result.err


def test_files_and_flags_serve_without_a_database(fix):
    files = {"inc/size.h": "typedef uint8_t byte;\n", "a.c": "#include <size.h>\nbyte b;\n"}
    save(files, compiler=None)
    assert fix("a.c", "--cflags=-Iinc -std=c11", "--write").status == 0
    assert changed(files) == ["inc/size.h"]


def test_a_header_is_not_edited_if_another_source_would_break(fix):
    files = {
        "size.h": "uint8_t size(void);\n",
        "a.c": '#include "size.h"\n',
        "b.c": 'typedef long uint8_t;\n#include "size.h"\nuint8_t wide = 1L << 40;\n',
    }
    save(files)
    assert (fix("a.c", "--write").status, changed(files)) == (1, [])


def test_a_link_is_not_mended_on_a_guess_at_the_flags(fix):
    save(SHARED | {"Makefile": "CFLAGS = $(shell echo -fcommon)\n"}, compiler=None)
    result = fix(".", "--write")
    assert (result.status, changed(SHARED)) == (1, [])
    assert "depends on its build's flags" in result.err


def test_a_shared_library_may_define_what_its_program_does(fix):
    save(SHARED)
    commands = {"main.c": "cc", "tally.c": "cc -fPIC"}
    entries = [{"directory": ".", "file": name, "command": one} for name, one in commands.items()]
    Path("compile_commands.json").write_text(json.dumps(entries))
    fix(".", "--write")
    assert changed(SHARED) == []


def test_a_build_whose_compiler_was_not_run_is_not_called_sound(fix, tmp_path):
    (own := tmp_path / "bin" / "gcc").parent.mkdir()
    own.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    own.chmod(0o755)
    save({"a.c": "int n;\n"}, compiler=own)
    result = fix(".")
    assert (result.status, Path("ran").exists()) == (1, False)
    assert f"pass --cc {own}" in result.err


def test_a_refusal_names_the_file_and_the_declarations(fix):
    save(RENAMED)
    result = fix("job.c", "--write")
    assert (result.status, changed(RENAMED)) == (1, [])
    assert "job.c:2:" in result.err
    assert "queue.h:1: note: struct queue { long time; long ticket_seq; }" in result.err


def test_a_rename_in_an_earlier_commit_is_carried_and_no_program_of_the_repository_runs(fix):
    save(RENAMED | {"queue.h": QUEUE.replace("ticket_seq", "timer_counter")})
    git("init", "add .", "commit -m first")
    save(RENAMED)
    git("commit -am rename", "commit --allow-empty -m later")
    Path(".gitattributes").write_text("* filter=x diff=x\n")
    with open(".git/config", "a") as config:
        config.write('[filter "x"]\nclean = touch ran\n[diff "x"]\ntextconv = touch ran\n')
    assert "+long start(struct queue *q) { return q->ticket_seq++; }" in fix("job.c").out
    assert not Path("ran").exists()


def test_a_dialect_that_the_build_chose_is_not_advised_against(fix):
    save({"a.c": "int f(void) { return (int)sizeof(typeof(1)); }\n"}, flags="-std=c11")
    assert "-std" not in fix("a.c").err


def test_a_language_model_gets_the_declarations_and_nothing_private(fix, serve_chat):
    files = RENAMED | {
        "queue.h": f'#include "secrets.h"\n{QUEUE}',
        "secrets.h": '#define timer_counter_key "open-sesame"\n',
        ".gitignore": "secrets.h\n",
    }
    save(files, flags="-DTOKEN=swordfish")
    answer = "job.c\n<<<<<<< SEARCH\n{0}\n=======\n{1}\n>>>>>>> REPLACE\n"
    line = JOB.split("\n")[1]
    replies = (
        answer.format(line, line.replace("timer_counter", one)) for one in ("TOKEN", "ticket_seq")
    )
    endpoint = serve_chat(*replies)
    assert fix("job.c", "--write", *endpoint.flags).status == 0
    assert Path("job.c").read_text() == JOB.replace("timer_counter", "ticket_seq")
    assert QUEUE in endpoint.prompts[0]
    assert "does not compile" in endpoint.prompts[1]
    assert not any(word in "".join(endpoint.prompts) for word in ("swordfish", "sesame", "_key"))


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("job.c", "q->timer_counter++", "0"),
        ("job.c", "long start", "#define timer_counter time\nlong start"),
        ("vendor/queue.h", "long time;", "long time, timer_counter;"),
    ],
)
def test_its_answer_faces_the_guards(fix, serve_chat, path, old, new):
    files = {"vendor/queue.h": QUEUE, "job.c": JOB}
    save(files, flags="-Ivendor")
    endpoint = serve_chat(f"{path}\n```c\n{files[path].replace(old, new)}```")
    assert (fix(".", "--write", *endpoint.flags).status, changed(files)) == (1, [])
    assert len(endpoint.asked) == 2


def test_on_a_task_the_change_stands_for_git_and_the_fix_is_not_read():
    files = RENAMED | {"job.c": JOB.replace("timer_counter", "time")}
    codebase = Codebase(
        name="queue",
        files=files,
        steps=[Step("job.c", "c", ())],
        links=[],
        compilers={"c": "gcc"},
        own=list(files),
    )

    def patch(path, old, new):
        return f"--- a/{path}\n+++ b/{path}\n@@ -1 +1 @@\n-{old}\n+{new}\n"

    fix_patch = patch("job.c", JOB.split("\n")[1], files["job.c"].split("\n")[1])
    change = patch("queue.h", QUEUE.replace("ticket_seq", "timer_counter").strip(), QUEUE.strip())
    tasks = [
        BrokenProject(TrueProject(codebase), fix_patch, one, "job.c") for one in (change, None)
    ]
    carried, declined = fix_broken_projects(tasks, FixOptions(beam=0, workers=1))
    assert ("+long start(struct queue *q) { return q->ticket_seq++; }" in carried, declined) == (
        True,
        None,
    )


def test_a_plain_makefile_gives_all_the_flags(fix):
    save(SHARED | {"Makefile": "CFLAGS = -std=c11 -O2\napp: main.o tally.o\n"}, compiler=None)
    assert (fix(".", "--write").status, changed(SHARED)) == (0, ["tally.h", "tally.c"])


def test_each_program_of_a_collection_gets_its_own_verdict(fix):
    files = {"a.c": "int main(void) { return solve(); }\n", "b.c": "int main(void) { return 0 }\n"}
    save(files, compiler=None)
    assert (fix(".", "--write").status, changed(files)) == (1, ["b.c"])
