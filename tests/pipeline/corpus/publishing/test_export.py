import json
import re
import shutil
import subprocess
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.files.corpus import Corpus
from repairforge.pipeline.corpus.export.formats import TARGETS, load_template, prompt_of
from repairforge.schemas import SPLITS, replace_line

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


@pytest.fixture
def export(cli, small_corpus, tmp_path):
    """Runs the command. Its result also has the exported `rows`, by split."""

    def run(*options, corpus=small_corpus):
        result = cli("export", corpus, "--out", tmp_path / "out", *options)
        files = (tmp_path / "out").glob("*.jsonl")
        result.rows = {one.stem: [*map(json.loads, one.read_text().splitlines())] for one in files}
        return result

    return run


def program_in(prompt):
    return re.search(r"^(`{3,})\w+\n(.*)^\1$", prompt, re.DOTALL | re.MULTILINE)[2]


def apply_diffs(pairs, folder):
    """What `git apply` makes of each (program, diff)."""
    for number, (program, _) in enumerate(pairs):
        (folder / f"{number}.c").write_bytes(program.encode())
    diffs = (re.sub(r"/\w+\.c\b", f"/{n}.c", diff, count=2) for n, (_, diff) in enumerate(pairs))
    command = ["git", "apply", "--whitespace=nowarn"]
    subprocess.run(command, input="".join(diffs).encode(), cwd=folder, check=True)
    return [(folder / f"{number}.c").read_bytes().decode() for number in range(len(pairs))]


@pytest.mark.parametrize("target", ["line", pytest.param("diff", marks=needs_git), "program"])
def test_each_answer_applied_to_its_prompt_gives_the_expected_code(
    export, small_corpus, compiler, tmp_path, target
):
    exported = export("--target", target).rows
    for split in SPLITS:
        every, ids = list(Corpus(small_corpus).rows(split)), [one["id"] for one in exported[split]]
        rows = [row for row in every if row["id"] in ids]
        assert ids == [row["id"] for row in rows]
        assert len(rows) > len(every) * 0.75
        pairs = [(program_in(one["prompt"]), one["completion"]) for one in exported[split]]
        expected = [row["correct_code"] for row in rows]
        if target == "line":
            expected = [
                replace_line(r["broken_code"], r["target_line"], r["target_text"]) for r in rows
            ]
            answers = [
                (re.sub(r"(?m)^\d+: ", "", code), *one.split(": ", 1)) for code, one in pairs
            ]
            repaired = [replace_line(code, int(line), text) for code, line, text in answers]
        else:
            assert [program for program, _ in pairs] == [row["broken_code"] for row in rows]
            repaired = apply_diffs(pairs, tmp_path) if target == "diff" else [a for _, a in pairs]
        for row, ours, theirs in zip(rows, repaired, expected, strict=True):
            if ours != theirs:  # It leaves a mistake that nothing reports.
                assert (target != "line", len(row["edits"]) > 1) == (True, True)
                assert compiler.first_error(compiler.toolchain.unit(ours, "c")) is None


@needs_git
@settings(max_examples=40)
@given(st.lists(st.text("a-+\\ \n\n\f\u2028", min_size=1), min_size=2, max_size=2, unique=True))
def test_a_diff_holds_for_any_text(tmp_path_factory, texts):
    diff = TARGETS["diff"]({"language": "c", "broken_code": texts[0], "correct_code": texts[1]})
    assert apply_diffs([(texts[0], diff)], tmp_path_factory.mktemp("diff")) == texts[1:]


def test_a_program_stays_text_in_its_prompt(small_corpus):
    code = "/*\n```\n{{ 7 * 7 }} {% raw %} <b>&\n*/\n"
    row = next(Corpus(small_corpus).rows()) | {"broken_code": code}
    prompt = prompt_of(row, "program", load_template(None))
    assert f"````c\n{code}````\n" in prompt
    assert f"{row['program_id']}:{row['error_line']}: error: {row['error_message']}" in prompt


def test_chat_holds_the_same_text_and_loads_by_split(export, load, tmp_path):
    plain = export().rows
    export("--format", "chat")
    loaded = load(tmp_path / "out")
    assert set(loaded) == set(SPLITS)
    for split, rows in plain.items():
        turns = [[("user", row["prompt"]), ("assistant", row["completion"])] for row in rows]
        assert loaded[split].to_list() == [
            {name: row[name] for name in ("id", "difficulty", "license")}
            | {"messages": [{"role": role, "content": text} for role, text in pair]}
            for row, pair in zip(rows, turns, strict=True)
        ]


def test_max_per_program(export, small_corpus):
    programs = {row["id"]: row["program_id"] for row in Corpus(small_corpus).rows()}
    rows = [row for split in export("--max-per-program", 3).rows.values() for row in split]
    assert Counter(programs[row["id"]] for row in rows) == dict.fromkeys(programs.values(), 3)


def test_a_template_as_windows_saves_it(export, small_corpus, tmp_path):
    (tmp_path / "t").write_bytes("\ufeff{{ error_line }}é\r\n{{ broken_code }}".encode())
    example = export("--template", tmp_path / "t").rows["test"][0]
    row = next(row for row in Corpus(small_corpus).rows("test") if row["id"] == example["id"])
    assert example["prompt"] == f"{row['error_line']}é\n{row['broken_code']}"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (b"{{ listing }} {{ correct_code }}", "has no 'correct_code'. Choose from"),
        (b"Fix {broken_code}", "leaves the program out"),
        (b"\n{{ listing", "t:2: unexpected end"),
        (b"{{ listing | nonesuch }}", "No filter named"),
        (b"{{ listing.__class__ }}", "unsafe"),
        (b"{{ listing }} {{ pseudocode }}", "the corpus has no pseudocode"),
        (b"{{ listing }} {{ compiler_output | trim }}", "the corpus has no compiler_output"),
        (b"{{ listing + 1 }}", "The template fails on row"),
        ("{{ listing }}".encode("utf-16"), "as UTF-8"),
    ],
)
def test_a_bad_template_is_named_and_nothing_is_written(export, tmp_path, text, told):
    (tmp_path / "t").write_bytes(text)
    result = export("--template", tmp_path / "t")
    assert (result.status, result.rows) == (1, {})
    assert told in result.err


def test_a_failed_export_leaves_the_earlier_one_whole(export, corpus):
    earlier = export().rows
    (corpus / Corpus(corpus).shards("test")[0].path).write_bytes(b"")
    failed = export("--format", "chat", corpus=corpus)
    assert (failed.status, failed.rows) == (1, earlier)


def test_a_split_of_an_earlier_export_does_not_linger(export, train_only):
    export()
    assert set(export(corpus=train_only).rows) == {"train"}


def test_a_file_of_the_users_own_is_not_replaced(export, tmp_path, write_jsonl):
    write_jsonl(tmp_path / "out" / "test.jsonl", [{"mine": 1}])
    result = export()
    assert "is not as this command wrote it" in result.err
    assert result.rows == {"test": [{"mine": 1}]}


@pytest.fixture
def train_only(corpus):
    manifest = json.loads((corpus / "manifest.json").read_text())
    manifest["shards"] = [shard for shard in manifest["shards"] if shard["split"] == "train"]
    (corpus / "manifest.json").write_text(json.dumps(manifest))
    return corpus


def test_a_file_put_beside_an_export_is_never_lost(export, train_only, tmp_path, write_jsonl):
    export(corpus=train_only)
    write_jsonl(tmp_path / "out" / "test.jsonl", [{"mine": 1}])
    again = export("--format", "chat", corpus=train_only)
    assert (again.status, again.rows["test"]) == (0, [{"mine": 1}])
    refused = export()
    assert (refused.status, refused.rows) == (1, again.rows)


def test_a_split_that_was_edited_is_not_replaced(export, tmp_path, write_jsonl):
    edited = export().rows["train"][::-1]
    write_jsonl(tmp_path / "out" / "train.jsonl", edited)
    result = export()
    assert (result.status, result.rows["train"]) == (1, edited)


def test_an_export_that_was_moved_is_replaced(cli, export, small_corpus, tmp_path):
    export()
    (tmp_path / "out").rename(tmp_path / "moved")
    assert cli("export", small_corpus, "--out", tmp_path / "moved", "--format", "chat").status == 0
    assert "messages" in (tmp_path / "moved" / "test.jsonl").read_text()


def test_the_template_is_not_replaced(export, tmp_path):
    (tmp_path / "out").mkdir()
    (template := tmp_path / "out" / "train.jsonl").write_text('"{{ listing }}"')
    assert "is an input" in export("--template", template).err
