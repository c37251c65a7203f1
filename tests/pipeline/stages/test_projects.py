"""`repairforge corpus` on a small model-written project."""

import gzip
import json
import shutil
import subprocess
import tarfile

import pytest
from repairforge.files.corpus import Corpus
from repairforge.repair import corpus_reward
from repairforge.schemas import replace_line

QUICK = ("--variants", 2, "--workers", 1)
SECRET = "hunter2_is_the_password"


def stored_bytes(corpus):
    files = [path for path in corpus.rglob("*") if path.is_file() and path.suffix != ".parquet"]
    contents = [repr(list(Corpus(corpus).rows())).encode()]
    for path in files:
        contents.append((gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes()))
    return b"".join(contents)


def programs_in(corpus):
    return {row["program_id"]: row for row in Corpus(corpus).rows()}


def test_each_function_gives_rows_with_its_files_flags_and_licence(project_corpus):
    programs = programs_in(project_corpus.path)
    assert {name.rpartition(":")[2] for name in programs} == {
        *("is_too_heavy", "shelf_add", "shelf_weight", "spare_label"),
        *("most_guests", "Recipe", "grams_for", "minutes"),
    }
    c, cpp = programs["src/shelf.c:24:shelf_add"], programs["src/recipe.cpp:35:minutes"]
    assert (c["license"], cpp["license"], c["source"]) == ("MIT", "Zlib", "pantry")
    assert "-std=c99" in c["compile_command"]
    assert "-std=c++14" in cpp["compile_command"]
    assert "-Werror=all" in c["compile_command"]
    assert "struct Recipe::Timer" in cpp["correct_code"]


def test_edits_fall_in_the_active_lines_of_the_kept_function(project_corpus):
    rows = [row for row in Corpus(project_corpus.path).rows() if "shelf_add" in row["program_id"]]
    assert rows
    for row in rows:
        before = row["correct_code"].partition("PANTRY_API(int) shelf_add")[0]
        assert row["broken_code"].startswith(before.rstrip())
        assert "lash_down(shelf, jar, 2 * inactive);" in row["broken_code"]


def test_the_summary_accounts_for_files_functions_and_lines(project_corpus):
    counts = Corpus(project_corpus.path).manifest.counts
    assert counts["files"] == {"kept": 2, "no_functions": 5, "private": 1}
    assert counts["functions"] == {"kept": 9}
    assert sum(counts["lines"].values()) == 57 + 43 + 3 + 18 + 20 + 1 + 1
    assert "splits are by function" in project_corpus.said


def test_labels_are_true_with_the_checkout_gone(cli, project_corpus):
    result = cli("audit", project_corpus.path, "--sample", 15)
    assert (result.status, "15 of 15 labels are true" in result.out) == (0, True)


def test_a_rows_command_runs_where_the_context_is_unpacked(project_corpus, tmp_path):
    with tarfile.open(project_corpus.path / "context" / "pantry.tar.gz") as archive:
        headers = [member for member in archive if member.isfile()]
        for member in headers:
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())
    names = sorted(member.name.rpartition("/")[2] for member in headers)
    assert names == [
        "NOTICES-OF-FILES.txt",
        "limits_of_build.h",
        "recipe.hpp",
        "shelf.h",
        "units.h",
    ]
    row = programs_in(project_corpus.path)["src/shelf.c:24:shelf_add"]
    for column, status in (("correct_code", 0), ("broken_code", 1)):
        options = {"input": row[column].encode(), "cwd": tmp_path, "capture_output": True}
        assert subprocess.run(row["compile_command"], shell=True, **options).returncode == status


def test_true_answers_earn_the_reward_with_the_checkout_gone(cli, project_corpus, tmp_path):
    options = ("--format", "rl", "--target", "program", "--max-per-program", 1)
    assert cli("export", project_corpus.path, "--out", tmp_path, *options).status == 0
    lines = [line for path in tmp_path.glob("*.jsonl") for line in path.read_text().splitlines()]
    columns = {name: [json.loads(line)[name] for line in lines] for name in json.loads(lines[0])}
    by_id = {row["id"]: row for row in Corpus(project_corpus.path).rows()}
    rows, prompts = [by_id[one] for one in columns["id"]], columns.pop("prompt")
    # The comment keeps the judge from seeing at a glance that the answer is the true one.
    true = [f"```\n{row['correct_code']}/* Done. */\n```" for row in rows]
    false = [f"```\n{replace_line(row['correct_code'], 1, '@')}```" for row in rows]
    assert corpus_reward(prompts=prompts, completions=true, **columns) == [1.0] * 8
    assert corpus_reward(prompts=prompts, completions=false, **columns) == [0.0] * 8


def test_no_absolute_path_is_stored(project_corpus):
    assert project_corpus.path.parent.name.encode() not in stored_bytes(project_corpus.path)


def test_each_bad_entry_is_named_leaks_nothing_and_costs_no_other(cli, check_out, tmp_path):
    root, private, ran = tmp_path / "in" / "pantry", tmp_path / "private", tmp_path / "ran"
    private.mkdir()
    for name in ("key.h", "key.c", "flags.rsp"):
        (private / name).write_text(f"-D{SECRET}\n" if "rsp" in name else f"int {SECRET} = ;\n")
    (private / "gcc").write_text(f"#!/bin/sh\ntouch {ran}\n")
    (private / "gcc").chmod(0o755)
    commands = {
        "plugin.c": (f"gcc -fplugin={private}/evil.so", "can load or run code"),
        "shell.c": (f"sh -c 'touch {ran}'", "which is not gcc"),
        "forced.c": (f"gcc -include {private}/key.h", "key.h is outside the project"),
        "response.c": (f"gcc @{private}/flags.rsp", "flags.rsp is outside the project"),
        "hidden.c": ("gcc -include ../.env", ".env is hidden"),
        "link.c": ("gcc", "outside the project"),
        "chosen.c": (f"{private}/gcc", "its own gcc was not run"),
        "folder.c": (f"gcc -I{private} -I../gone", "the header folder gone is missing"),
    }
    entries = [{"file": f"../{name}", "command": one[0]} for name, one in commands.items()]
    entries += [{"file": f"../{name}", "command": "gcc"} for name in ("text.c", "dots.c", "env.c")]
    entries += [{"file": str(root / "lost.c"), "directory": str(root / "gone"), "command": "gcc"}]
    database = check_out(root, *entries)
    body = "int f(int x) {\n  return x + 1;\n}\n"
    for name in (*commands.keys() - {"link.c"}, "lost.c"):
        (root / name).write_text(body.replace("x", name[:-2]))
    (root / "link.c").symlink_to(private / "key.c")
    (root / ".env").write_text(f"#error {SECRET}\n")
    includes = {"text.c": f"{private}/key.h", "dots.c": "../../private/key.h", "env.c": ".env"}
    for name, header in includes.items():
        (root / name).write_text(f'#include "{header}"\n{body}')

    result = cli("corpus", database, "--out", tmp_path / "out", "--no-near-duplicates", *QUICK)

    assert (result.status, ran.exists()) == (0, False)
    messages = {name: said for name, (_, said) in commands.items()}
    messages |= {"lost.c": "its folder gone is missing", "env.c": ".env is hidden"}
    messages |= dict.fromkeys(("text.c", "dots.c"), "key.h is outside the project")
    for name, message in messages.items():
        assert any(name in line and message in line for line in result.err.splitlines()), name
    stored = stored_bytes(tmp_path / "out")
    assert SECRET.encode() not in stored + (result.out + result.err).encode()
    assert tmp_path.name.encode() not in stored
    files = {name.partition(":")[0] for name in programs_in(tmp_path / "out")}
    assert files == {"src/shelf.c", "src/recipe.cpp", *commands} - {"shell.c", "link.c"}


def test_a_folder_with_no_database_and_the_flag_that_would_keep_more(cli, check_out, tmp_path):
    check_out(tmp_path / "pantry").unlink()
    options = ("--max-lines", 8, "--cflags=-DMOST_OUNCES=1", *QUICK)
    result = cli("corpus", tmp_path / "pantry", "--out", tmp_path / "out", *options)
    assert "raise --max-lines" in result.out
    assert {"src/shelf.c:16:is_too_heavy", "src/recipe.cpp:35:minutes"} <= set(
        programs_in(tmp_path / "out")
    )


def test_a_broken_function_or_header_costs_no_other(cli, check_out, tmp_path):
    more = {"file": "../other.c", "command": "gcc -std=gnu23 -mno-such-processor"}
    database = check_out(tmp_path / "pantry", more)
    (tmp_path / "pantry" / "other.c").write_text("int f(int x) {\n  return x + 1;\n}\n")
    for name, old in (("src/shelf.c", "return grams"), ("include/pantry/recipe.hpp", "int min")):
        path = tmp_path / "pantry" / name
        path.write_text(path.read_text().replace(old, f"{old}_ + typo"))
    result = cli("corpus", database, "--out", tmp_path / "out", *QUICK)
    counts = Corpus(tmp_path / "out").manifest.counts
    assert counts["functions"] == {"kept": 4, "does_not_compile": 6}
    assert "-mno-such-processor was left out" in result.err


def test_many_projects_are_split_whole_and_workers_change_nothing(cli, tmp_path, rows_of):
    for number in range(10):
        root = tmp_path / "all" / f"p{number}"
        root.mkdir(parents=True)
        entries = [{"directory": ".", "file": f"{name}.c", "command": "cc"} for name in "ab"]
        (root / "compile_commands.json").write_text(json.dumps(entries))
        for name in "ab":
            (root / f"{name}.c").write_text(f"int {name}(int x) {{\n  return x * {number};\n}}\n")
    for workers in (1, 2):
        options = ("--variants", 3, "--workers", workers, "--no-near-duplicates")
        made = cli("corpus", tmp_path / "all", "--out", tmp_path / f"out{workers}", *options)
        assert (made.status, "by file" in made.out) == (0, False)
    assert rows_of(tmp_path / "out1") == rows_of(tmp_path / "out2")
    corpus = Corpus(tmp_path / "out1")
    splits = ("train", "validation", "test")
    sides = [{row["problem"] for row in corpus.rows(split)} for split in splits]
    assert all(sides)
    assert sorted(name for side in sides for name in side) == [f"p{n}" for n in range(10)]


def test_an_edited_header_is_a_changed_input(cli, check_out, tmp_path):
    command = ("corpus", check_out(tmp_path / "pantry"), "--out", tmp_path / "out", "--limit", 1)
    assert cli(*command, *QUICK).status == 0
    assert len(programs_in(tmp_path / "out")) == 1
    (tmp_path / "pantry" / "build" / "limits_of_build.h").write_text("#define SHELF_JARS 9\n")
    assert "the input pantry was added, changed or removed" in cli(*command, *QUICK).err


@pytest.mark.parametrize(
    "damage", [lambda path: path.write_bytes(b"x"), lambda path: path.unlink()]
)
def test_damaged_headers_are_named(cli, project_corpus, tmp_path, damage):
    shutil.copytree(project_corpus.path, tmp_path / "copy")
    damage(tmp_path / "copy" / "context" / "pantry.tar.gz")
    result = cli("audit", tmp_path / "copy")
    assert (result.status != 0, "context/pantry.tar.gz" in result.err) == (True, True)


def test_the_card_has_no_control_bytes(cli, write_jsonl, tmp_path):
    code = "int main(void) { /* \x1b[2J\x07\x9b */ int x = 1; return x; }\n"
    record = {"id": "a\x1b]0;b\x07", "language": "c", "code": code, "license": "MIT\x1b[31m\x07"}
    source = write_jsonl(tmp_path / "in\x1b.jsonl", [record])
    assert cli("corpus", source, "--out", tmp_path / "out", *QUICK).status == 0
    card = (tmp_path / "out" / "README.md").read_text()
    assert "MIT\\x1b[31m\\x07" in card
    assert card.replace("\n", "").isprintable()
