"""What `fix` offers, what it only guesses, and what helps it to choose."""

import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.compiler.columns import error_offset
from repairforge.judge.execution import ProgramTest
from repairforge.repair import FixOptions, fix_code, fix_json_lines
from repairforge.repair.confidence import rank
from repairforge.repair.repairer import Repairer
from repairforge.repair.reports import placed_edits
from repairforge.schemas import Diagnostic

SUM = """#include <stdio.h>
int main() {
    int a, b; // two numbers
    scanf("%d %d", &a, &b);
    printf("%d", LAST);
}
"""
UNSURE = SUM.replace("LAST", "c")
OF_A, OF_B = (SUM.replace("LAST", name) for name in "ab")
SLIP = OF_A.replace("&b);", "&b)")


@pytest.fixture
def fix(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(code, *arguments, name="a.c"):
        Path(name).write_text(code)
        return cli("fix", name, "--no-model", *arguments)

    return run


@pytest.fixture
def endpoint(serve_chat):
    return serve_chat()


def test_a_guess_is_shown_and_not_applied(fix):
    result = fix(UNSURE, "--write")
    assert (result.status, result.out, Path("a.c").read_text()) == (1, "", UNSURE)
    assert "a.c:5:18: error: ‘c’ undeclared" in result.err
    assert result.err.count("A guess, not applied") == 2
    assert fix(UNSURE, "--min-confidence", "0").status == 0


def test_json_gives_each_edit_with_its_place_and_confidence(fix):
    said = json.loads(fix(SLIP, "--json").out)
    assert (said["status"], said["error"]["line"]) == ("repaired", 4)
    edit = {"line": 4, "column": 27, "old": "", "new": ";", "confidence": said["confidence"]}
    assert said["edits"] == [edit]
    assert 0.5 < said["confidence"] <= 1


@pytest.mark.parametrize(("output", "meant"), [("1", OF_A), ("2", OF_B)])
def test_the_repair_that_passes_wins(fix, output, meant):
    Path("tests.json").write_text(json.dumps([{"input": "1 2", "output": output}]))
    assert "passes the tests" in fix(UNSURE, "--tests", "tests.json", "--write").err
    assert Path("a.c").read_text() == meant


def test_a_sure_repair_that_fails_a_test_says_so(fix):
    Path("cases").mkdir()
    Path("cases/1.in").write_bytes(b"\xef\xbb\xbf1 2\r\n")
    assert "has no 1.out" in fix(SLIP, "--tests", "cases").err
    Path("cases/1.out").write_text("3\n")
    assert "but it fails a test" in fix(SLIP, "--tests", "cases").err
    Path("cases/1.out").write_text("1\n")
    assert "passes the tests" in fix(SLIP, "--tests", "cases").err


def test_no_search_goes_on_past_the_time_limit():
    code, tests = "int main() { for (;;) {} return 0 }\n", [ProgramTest(b"", b"")] * 100
    repair = fix_code(code, "c", FixOptions(beam=0, max_seconds=1e-6), tests=tests)
    assert (repair.repaired, repair.is_out_of_time) == (None, True)


def test_another_dialect_is_named_and_the_file_is_left(fix):
    code = "template <class T> concept Any = true;\nint main() {}\n"
    result = fix(code, "--write", name="a.cpp")
    assert (result.status, Path("a.cpp").read_text()) == (1, code)
    assert "--std gnu++20" in result.err


def test_a_file_of_a_project_has_its_flags_and_need_not_link(fix, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/part.h").write_text("int helper(int);\n")
    entry = {"directory": str(tmp_path), "file": "a.c", "command": "cc -Iinclude -DSTEP=2 -c a.c"}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    result = fix('#include "part.h"\nint twice(int n) { return helper(STEP * n) }\n')
    assert "+int twice(int n) { return helper(STEP * n); }" in result.out


def test_a_very_long_line_is_repaired():
    items = ", ".join(map(str, range(1500)))
    whole = f"int t[] = {{{items}}};\nint main(void) {{ return t[0]; }}\n"
    assert fix_code(whole.replace(" 1200,", " 1200"), "c", FixOptions(beam=0)).repaired == whole


def test_a_language_model_is_asked_only_for_the_rest(fix, endpoint):
    reply = OF_B.replace("b);\n}", "b); // fixed\n}").replace("    ", "\t").replace("two", "2")
    endpoint.script.append(f"Here:\n```c\n{reply}```")
    assert fix(SLIP, *endpoint.flags).status == 0
    assert endpoint.asked == []
    assert "the language model" in fix(UNSURE, *endpoint.flags, "--write").err
    assert Path("a.c").read_text() == OF_B
    assert UNSURE in endpoint.prompts[0]


@pytest.mark.parametrize(
    "cheat",
    [
        UNSURE.replace('    printf("%d", c);\n', ""),
        UNSURE.replace("    printf", "    // printf"),
        f"#if 0\n{UNSURE}#endif\nint main() {{}}\n",
        OF_A.replace("    printf", "    return 0; printf"),
        SUM.replace("LAST", "d"),
    ],
)
def test_its_answer_faces_the_compiler_and_the_guards(fix, endpoint, cheat):
    endpoint.script.append(cheat)
    result = fix(UNSURE, *endpoint.flags)
    assert (result.status, result.out, len(endpoint.asked)) == (1, "", 2)


def test_it_is_told_why_its_answer_failed_and_its_silence_is_reported(fix, endpoint):
    endpoint.script += [SUM.replace("LAST", "d"), '5:     printf("%d", a);', (400, "too long")]
    assert '+    printf("%d", a);' in fix(UNSURE, *endpoint.flags).out
    assert "‘d’ undeclared" in endpoint.prompts[1]
    assert "gave no reply: HTTP 400" in fix(UNSURE, *endpoint.flags).err


def test_a_batch_goes_on_after_an_interruption(tmp_path, write_jsonl, monkeypatch):
    tests = [{"input": "1 2", "output": "2"}]
    rows = [{"code": SLIP}, {"code": UNSURE, "tests": tests}, {"code": UNSURE}]
    source, out = write_jsonl(tmp_path / "in.jsonl", rows), tmp_path / "out.jsonl"
    options, repair, begun = FixOptions(beam=0, workers=1), Repairer.repair, []

    def interrupted_once(repairer, task):
        begun.append(task.unit.text)
        if len(begun) == 3:
            raise KeyboardInterrupt
        return repair(repairer, task)

    monkeypatch.setattr(Repairer, "repair", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        fix_json_lines(source, out, options)
    assert not out.exists()
    assert fix_json_lines(source, out, options) == (2, 0, 1)
    assert len(begun) == 4
    written = [json.loads(line)["repaired"] for line in out.read_text().splitlines()]
    assert written == [OF_A, OF_B, None]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "out.jsonl"]


@given(st.lists(st.tuples(st.floats(-50, 50), st.integers(0, 2)), min_size=1, max_size=6))
def test_chances_are_ordered_and_leave_room_for_none(rivals):
    scores, meanings = zip(*rivals, strict=True)
    indexes, chances = zip(*rank(scores, meanings), strict=True)
    assert sorted(meanings[index] for index in indexes) == sorted(set(meanings))
    assert list(chances) == sorted(chances, reverse=True)
    assert min(chances) > 0
    assert math.fsum(chances) < 1


TEXT = st.lists(st.sampled_from(["a", "é", " ", ";", "\n", '"', "/*", "*/", "1"])).map("".join)


@given(TEXT, TEXT)
def test_edits_turn_one_text_into_the_other(old, new):
    text = old
    for edit in reversed(placed_edits(old, new)):
        start = error_offset(old, Diagnostic(edit["line"], edit["column"], ""))
        assert text[start:].startswith(edit["old"])
        text = text[:start] + edit["new"] + text[start + len(edit["old"]) :]
    assert text == new


def test_replies_are_reused_only_to_resume_a_run(cli, endpoint, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    Path("a.c").write_text(UNSURE)
    Path("b.c").write_text(UNSURE.replace("two", "2"))
    flags = (*endpoint.flags[:-1], "--llm-cache", "replies", "--no-model", "--workers", 1)
    endpoint.script += [OF_A, (401, "no key"), OF_A, OF_B]
    assert cli("fix", "a.c", "b.c", *flags).status == 1
    resumed = cli("fix", "a.c", "b.c", *flags)
    assert (resumed.out.count('+    printf("%d", a);'), len(endpoint.asked)) == (2, 3)
    assert "Resuming an unfinished run" in resumed.err + caplog.text
    assert cli("fix", "a.c", "b.c", *flags).out.count('+    printf("%d", b);') == 2


def test_reasoning_that_uses_up_the_tokens_is_reported(fix, endpoint):
    message = {"content": None, "reasoning_content": "Let me see"}
    reply = {"choices": [{"message": message, "finish_reason": "length"}]}
    endpoint.script.append((200, json.dumps(reply)))
    assert "still reasoning; raise --max-tokens" in fix(UNSURE, *endpoint.flags).err
