import gzip
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.files.program_text import restore_layout
from repairforge.schemas import normalize_text

GOOD = "int main() {\n    int n = 1; /* é\f */\n    return n;\n}\n"
BROKEN = GOOD.replace("n;\n}", "n\n}")
HOPELESS = "int main() {\n    return solve(1);\n}\n"
SAVED_AS = {
    "plain": lambda text: text,
    "Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2),
    "old Mac": lambda text: text.replace("\n", "\r"),
}


@pytest.fixture
def fix(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: cli("fix", *arguments, "--no-model")


@pytest.mark.parametrize(
    ("saved", "name"), list(zip(SAVED_AS, ["a.c", "my file.c", 'q"é.c', "A.C"], strict=True))
)
def test_patch_and_write_give_the_same_bytes(fix, tmp_path, saved, name):
    broken, good = (SAVED_AS[saved](text).encode() for text in (BROKEN, GOOD))
    (file := tmp_path / name).write_bytes(broken)
    shown = fix(name)
    assert (shown.status, file.read_bytes()) == (0, broken)
    subprocess.run(["patch", "-p0", "--batch"], input=shown.out.encode(), check=True)
    assert file.read_bytes() == good
    file.write_bytes(broken)
    assert fix(name, "--write").status == 0
    assert file.read_bytes() == good


def test_write_keeps_links_and_permissions_and_touches_nothing_else(fix, tmp_path):
    for name, text in {"real.c": BROKEN, "good.c": GOOD, "hopeless.c": HOPELESS}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "real.c").chmod(0o640)
    (tmp_path / "link.c").symlink_to("real.c")
    untouched = (tmp_path / "good.c").stat().st_ino
    result = fix("link.c", "good.c", "hopeless.c", "link.c", "--write")
    assert result.status == 1
    assert (tmp_path / "link.c").is_symlink()
    assert (tmp_path / "real.c").read_text() == GOOD
    assert (tmp_path / "real.c").stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "good.c").stat().st_ino == untouched
    assert (tmp_path / "hopeless.c").read_text() == HOPELESS
    assert len(list(tmp_path.iterdir())) == 4
    assert "good.c needs no repair" in result.err
    assert "hopeless.c:2:12: error: implicit declaration of function ‘solve’" in result.err


def test_a_file_with_no_main_is_a_part_of_a_program(fix, tmp_path):
    (tmp_path / "part.c").write_text("int twice(int n) { return 2 * n; }\n")
    assert fix("part.c").status == 0
    (tmp_path / "part.c").write_text("int twice(int n) { return 2 * n }\n")
    assert "+int twice(int n) { return 2 * n; }" in fix("part.c").out


def test_a_cpp_file(fix, tmp_path):
    code = "#include <cstdio>\nstruct P { int size; }\nint main() { P p{1}; return p.szie; }\n"
    (tmp_path / "a.cpp").write_text(code)
    assert fix("a.cpp", "--write", "--min-confidence", 0.5).status == 0
    assert (tmp_path / "a.cpp").read_text() == code.replace("; }\nint", "; };\nint").replace(
        "szie", "size"
    )


def test_a_batch_keeps_every_row_and_field(fix, tmp_path):
    windows = SAVED_AS["Windows"]
    rows = [
        {"id": 1, "code": BROKEN, "extra": {"a": [1, None], "b": "\ud800"}},
        {"id": 1, "code": windows(GOOD), "repaired": "stale"},
        {"Code": windows(BROKEN), "language": "GNU C11"},
        {"code": HOPELESS},
        {"code": "print(1)", "language": "Python"},
        {"code": None},
    ]
    lines = [*map(json.dumps, rows), "", "{cut short"]
    (tmp_path / "in.jsonl.gz").write_bytes(gzip.compress("\r\n".join(lines).encode("utf-8-sig")))
    result = fix("in.jsonl.gz", "--out", "new/out.jsonl")
    *written, unreadable = map(json.loads, (tmp_path / "new/out.jsonl").read_bytes().splitlines())
    repaired = [GOOD, windows(GOOD), windows(GOOD), None, None, None]
    assert written == [row | {"repaired": text} for row, text in zip(rows, repaired, strict=True)]
    assert unreadable["repaired"] is None
    assert "in.jsonl.gz:8: it is not JSON" in unreadable["error"]
    assert (result.status, result.out) == (0, "")
    assert "2 repaired, 1 needed no repair, 4 not repaired" in result.err


def test_an_empty_batch_gives_an_empty_file(fix, tmp_path):
    (tmp_path / "in.jsonl").touch()
    assert fix("in.jsonl", "--out", "out.jsonl").status == 0
    assert (tmp_path / "out.jsonl").read_text() == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.c"], "does not exist"),
        ([".", "wide.c"], "is a folder"),
        (["notes.txt"], "--language"),
        (["wide.c"], "--encoding utf-16"),
        (["in.jsonl"], "--out"),
        (["in.jsonl", "--out", "o.jsonl"], "--column code=NAME"),
        (["in.jsonl", "--out", ".", "--column", "code=text"], "is a folder"),
        (["notes.txt", "--out", "o.jsonl"], "is not JSON Lines"),
        (["wide.c", "--no-rules"], "nothing can repair"),
    ],
)
def test_a_mistake_is_named(fix, tmp_path, arguments, message):
    (tmp_path / "notes.txt").write_text(BROKEN)
    (tmp_path / "wide.c").write_text(BROKEN, encoding="utf-16")
    (tmp_path / "in.jsonl").write_text('{"text": "int"}\n')
    result = fix(*arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


def test_only_the_model_needs_a_runtime_and_nothing_needs_beam(tmp_path, write_jsonl):
    (tmp_path / "a.c").write_text(BROKEN)
    write_jsonl(tmp_path / "a.jsonl", [{"id": 1, "code": BROKEN, "repaired": GOOD}])
    script = """
import sys
sys.modules.update(torch=None, onnxruntime=None, apache_beam=None, datasets=None)
from repairforge.cli.main import main
commands = ("evaluate a.jsonl --predictions a.jsonl", "fix a.c --no-model", "fix a.c")
print([main(command.split()) for command in commands])
"""
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    assert ran.stdout.endswith("[0, 0, 1]\n"), ran.stderr
    assert "needs the `fix` extra" in ran.stderr


@given(st.text("ab\r\n", max_size=12), st.booleans())
def test_text_that_did_not_change_keeps_its_bytes(text, marked):
    saved = "\ufeff" * marked + text
    assert restore_layout(saved, normalize_text(saved).removesuffix("\n") + "\n") == saved


def test_a_new_line_ends_as_most_lines_do():
    assert restore_layout("a\r\nb\nc\r\nd", "a\nb\nc\nd\ne\n") == "a\r\nb\nc\r\nd\r\ne"


@pytest.mark.parametrize(("encoding", "flags"), [("gbk", ()), ("utf-16", ("--encoding", "utf-16"))])
def test_write_keeps_bytes_that_are_not_utf8(fix, tmp_path, encoding, flags):
    broken, good = (text.replace("é", "中文").encode(encoding) for text in (BROKEN, GOOD))
    (tmp_path / "a.c").write_bytes(broken)
    assert fix("a.c", "--write", *flags).status == 0
    assert (tmp_path / "a.c").read_bytes() == good
