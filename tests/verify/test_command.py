import json
import re
import subprocess
from pathlib import Path

import pytest

DRAFT = "def area(r):\n    return math.pi * r**2\n"
MENDED = f"import math\n\n\n{DRAFT}"
DOCS = Path(__file__).parents[2] / "docs" / "verify.md"


@pytest.fixture
def draft(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(content, name="draft.py"):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return Path(name)

    return write


def rows_in(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def test_the_diff_applies_and_the_file_is_not_touched(cli, draft):
    file = draft(DRAFT)
    result = cli("verify", file)
    assert (result.status, file.read_text()) == (0, DRAFT)
    subprocess.run(["patch", "-p0"], input=result.out, text=True, check=True)
    assert file.read_text() == MENDED


@pytest.mark.parametrize(
    ("head", "encoding", "end"),
    [("", "utf-8", "\n"), ("", "utf-8-sig", "\r\n"), ("# coding: latin-1\n", "latin-1", "\n")],
)
def test_write_keeps_the_encoding_line_ends_mode_and_link(cli, draft, head, encoding, end):
    def saved(code):
        return f"{head}{code}# café\n".replace("\n", end).encode(encoding)

    file = draft(saved(DRAFT))
    file.chmod(0o750)
    Path("link.py").symlink_to(file)
    assert cli("verify", "link.py", "--write").status == 0
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (saved(MENDED), 0o750)


def test_a_markdown_file_keeps_its_fence_and_prose(cli, draft):
    file = draft(f"Here:\n```python\n{DRAFT}```\nDone.\n", "answer.md")
    assert cli("verify", file, "--questions-only").out.startswith("answer.md:4:12: broken")
    cli("verify", file, "--write")
    assert file.read_text() == f"Here:\n```python\n{MENDED}```\nDone.\n"


def test_questions_have_places_and_repair_nothing(cli, draft):
    file = draft(DRAFT)
    listed = cli("verify", file, "--questions-only").out.splitlines()
    assert listed[0] == (
        "draft.py:2:12: broken: `math` is not defined; it may need `import math` "
        "[hallucinated-object]"
    )
    assert any(line.startswith("draft.py:2:12: question: ") for line in listed)
    shown = json.loads(cli("verify", file, "--questions-only", "--json").out)
    assert (shown["status"], shown["repaired"]) == ("broken", DRAFT)
    assert (shown["findings"][0]["line"], shown["findings"][0]["column"]) == (2, 12)


def test_a_question_is_placed_in_its_own_function(cli, draft):
    file = draft("def f(x):\n    return x.a\ndef g(x):\n    return x.a\n")
    listed = cli("verify", file, "--questions-only", "--all").out
    assert re.findall(r":(\d+:\d+): question", listed) == ["2:14", "4:14"]


@pytest.mark.parametrize("mode", [[], ["--questions-only"]])
def test_only_what_is_broken_or_likely_is_printed_unless_all_is_asked_for(cli, draft, mode):
    swallowed = "try:\n    helper()\nexcept Exception:\n    pass\n"
    file = draft(f"def f(x):\n    return x.maybe\n{swallowed}lost\n")
    quiet, full = (cli("verify", file, *mode, *flags) for flags in ([], ["--all"]))
    listed = re.compile(r": (broken|likely|unknown): ")
    assert listed.findall(quiet.out + quiet.err) == ["likely", "broken"]
    assert listed.findall(full.out + full.err) == ["unknown", "likely", "broken"]
    assert "maybe" not in quiet.out + quiet.err


def test_a_model_is_still_asked_about_what_is_not_printed(cli, draft, chat):
    server = chat(code := "def f(x):\n    return x.maybe\n")
    assert cli("verify", draft(code), *server.flags).err == "draft.py needs no repair.\n"
    assert "`x.maybe`" in server.prompts[0]


def test_a_failure_of_inference_is_counted_and_reported(cli, draft, monkeypatch):
    monkeypatch.setattr("jedi.api.helpers.infer", lambda *_: 1 / 0)
    file = draft(code := "text = 'a'\ntext.upper(), text.big()\n")
    result = cli("verify", file)
    assert (result.status, "failed on 2 nodes" in result.err) == (0, True)
    assert "inference failed on `text` (ZeroDivisionError)" in cli("verify", file, "--all").err
    batch = cli("verify", draft(json.dumps({"code": code}), "in.jsonl"), "--out", "out.jsonl")
    assert "failed on 2 nodes" in batch.err
    assert rows_in("out.jsonl")[0]["verification"]["inference_failures"] == 2


@pytest.mark.parametrize(
    ("code", "flags", "status"),
    [
        (MENDED, [], 0),
        (DRAFT, [], 1),
        ("def f(x):\n    return x.y\n", [], 0),
        ("def f(x):\n    return x.y\n", ["--strict"], 1),
    ],
)
def test_the_status_suits_a_pre_commit_hook(cli, draft, code, flags, status):
    files = draft(MENDED, "good.py"), draft(code)
    assert cli("verify", *files, "--questions-only", *flags).status == status


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        ("", 0, "needs no repair"),
        ("x = 1\ndef f(:\n", 1, "draft.py:2:7: broken: syntax error"),
        ('"""Use:\n```python\nprint(1)\n```\n"""\ndef f(:\n', 1, "draft.py:6:7: broken: syntax"),
        ("return 1\n", 1, "'return' outside function"),
        ("x = " + "[" * 5000 + "]" * 5000, 1, "too many nested"),
        ("x = a" + ".b" * 50_000, 1, "nested too deeply"),
        ("x = " + "-" * 50_000 + "1", 1, "nested too deeply"),
        ("x = 1" + " + 1" * 150, 0, "needs no repair"),
        ("x = 1\n" * 200_000, 1, "over the limit"),
        (DRAFT.encode("utf-16"), 1, "save it as UTF-8"),
        (b"x = 1\n\ny = 'caf\xe9'\n", 1, "save it as UTF-8"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_odd_file_gets_a_clear_result_and_is_kept(cli, draft, content, status, said):
    before = (file := draft(content)).read_bytes()
    result = cli("verify", file, "--write")
    assert (result.status, result.out, file.read_bytes()) == (status, "", before)
    assert said in result.err


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.py"], "does not exist"),
        (["."], "is a folder"),
        (["draft.py", "--model", "tiny"], "go together"),
        (["draft.py", "--strategy", "paper"], "only with a model"),
        (["draft.py", "--write", "--questions-only"], "changes nothing"),
        (["draft.py", "--patterns", "draft.py"], "defines no subclass"),
        (["draft.py", "--patterns", "missing.py"], "cannot be loaded"),
        (["draft.py", "--out", "out.py"], "JSON Lines"),
        (["rows.jsonl"], "--out"),
    ],
)
def test_a_mistake_is_named_in_a_line_or_two(cli, draft, arguments, said):
    draft(DRAFT)
    result = cli("verify", *arguments)
    assert result.status == 1
    assert said in result.err
    assert result.err.count("\n") <= 2


def test_a_model_repairs_a_file(cli, draft, chat):
    file = draft("'a'.uppercase()\n")
    assert cli("verify", file, *chat((400, "no")).flags).status == 1
    assert cli("verify", file, "--write", *chat("'a'.upper()").flags).status == 0
    assert file.read_text() == "'a'.upper()\n"


def test_a_file_that_is_edited_meanwhile_is_not_overwritten(cli, draft, chat):
    file = draft("'a'.uppercase()\n")
    server = chat(lambda handler: (file.write_text("edited\n"), handler.say("'a'.upper()")))
    assert "changed while it was" in cli("verify", file, "--write", *server.flags).err
    assert file.read_text() == "edited\n"


def test_the_manuals_own_pattern_finds_asks_and_repairs(cli, draft, chat):
    pattern = draft(re.search(r"```python\n(.*?)```", DOCS.read_text(), re.DOTALL)[1], "mine.py")
    code = "import datetime\n\nnow = datetime.datetime.utcnow()\n"
    fixed = code.replace("utcnow()", "now(datetime.UTC)")
    server, file = chat(fixed), draft(code)
    assert cli("verify", file, "--patterns", pattern, "--write", *server.flags).status == 0
    assert "carry a time zone" in server.prompts[0]
    assert file.read_text() == fixed


def test_a_batch_keeps_every_row_and_field_past_bad_ones(cli, draft):
    rows = [
        {"id": 1, "code": DRAFT, "extra": {"k": [None]}},
        {"id": 2, "code": DRAFT, "context": "import math"},
        {"id": 3, "code": "def ("},
        {"id": 4, "code": "x = a" + ".b" * 5000},
        {"id": 5, "code": ""},
        {"id": 6, "code": None},
        {"id": 7, "code": "'\ud800'"},
        {"id": 8, "code": f"```python\n{DRAFT}```"},
    ]
    lines = [*map(json.dumps, rows[:4]), '{"id": ', *map(json.dumps, rows[4:])]
    result = cli("verify", draft("\n".join(lines), "in.jsonl"), "--out", "out.jsonl")
    assert result.status == 0
    assert "in.jsonl:5" in result.err
    written = rows_in("out.jsonl")
    assert written.pop(4)["repaired"] is None
    assert all(row.items() <= out.items() for row, out in zip(rows, written, strict=True))
    unchanged = [row["code"] for row in rows[1:7]]
    assert [row["repaired"] for row in written] == [MENDED, *unchanged, MENDED.rstrip()]
    assert [(row["verification"] or {}).get("status") for row in written] == [
        *["sound", "sound", "unreadable", "unreadable", "sound", None, "unreadable", "sound"]
    ]


@pytest.mark.parametrize(
    ("row", "flags"),
    [
        ({"Code": DRAFT, "Context": "import math"}, []),
        ({"a": DRAFT, "b": "import math"}, ["--column", "code=a", "--column", "context=b"]),
    ],
)
def test_a_batch_as_windows_saves_it_and_with_other_field_names(cli, draft, row, flags):
    source = draft(f"\ufeff{json.dumps(row)}\r\n\r\n", "in.JSONL")
    assert cli("verify", source, "--out", "out.jsonl", *flags).status == 0
    (written,) = rows_in("out.jsonl")
    assert (written["repaired"], written["verification"]["status"]) == (DRAFT, "sound")


def test_a_pattern_that_fails_costs_one_row(cli, draft):
    pattern = draft(
        "from repairforge.verify import Pattern\n"
        "class Fussy(Pattern):\n    name, templates = 'fussy', ['{nodes}?']\n"
        "    def find(self, program):\n        return [][: 1 // len(program.code)]\n"
    )
    source = draft('{"code": ""}\n{"code": "1"}\n', "in.jsonl")
    assert cli("verify", source, "--out", "out.jsonl", "--patterns", pattern).status == 0
    first, second = (row["verification"] for row in rows_in("out.jsonl"))
    assert "ZeroDivisionError" in first["findings"][0]["evidence"]
    assert second["status"] == "sound"


@pytest.mark.parametrize(
    "code",
    [
        "try:\n    root = sqrt(4)\nexcept Exception:\n    root = 'no math'\n",
        "import http.client\nimport urllib\n\nurllib.parse.quote('a')\n",
        "def store(queue, item):\n    queue.enqueue_item(item)\n",
    ],
)
def test_write_leaves_code_that_may_work_whatever_the_model_says(cli, draft, chat, code):
    file, server = draft(code), chat(code.replace("enqueue_item", "append"))
    assert cli("verify", file, "--write", *server.flags).status == 0
    assert (file.read_text(), server.asked) == (code, [])


def test_write_takes_no_guess_along_with_a_repair(cli, draft, chat):
    code = "def store(queue):\n    queue.enqueue_item(1)\n    return 'a'.uppercase()\n"
    mended = code.replace("uppercase", "upper")
    file, server = draft(code), chat(mended.replace("enqueue_item", "append"), mended)
    cli("verify", file, "--write", *server.flags)
    assert file.read_text() == mended


def test_where_annotations_are_deferred_they_need_no_repair(cli, draft, monkeypatch):
    monkeypatch.setattr("repairforge.verify.analysis.names.DEFERS_ANNOTATIONS", True)
    file = draft(code := "def f(x: Later) -> Optional[int]:\n    pass\nclass Later:\n    pass\n")
    assert (cli("verify", file, "--write").status, file.read_text()) == (0, code)


def test_a_batch_replaces_only_its_own_output(cli, draft):
    rows, mine = draft('{"code": "x = 1"}\n', "rows.jsonl"), draft("mine", "mine.jsonl")
    assert "is an input" in cli("verify", rows, "--out", rows).err
    assert (cli("verify", rows, "--out", mine).status, mine.read_text()) == (1, "mine")
    mine.unlink()
    assert [cli("verify", rows, "--out", mine).status for _ in range(2)] == [0, 0]
