"""Replies as models write them. Each has one reading."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.files.edits import edit_files
from repairforge.llm.answers import read_answer, read_edits, text_of
from repairforge.syntax import spellings

BROKEN = """\
#include <stdio.h>

static int twice(int x) {
    return x + xx;
}

int main(void) {
    int n = 2;
    printf("%d\\n", twice(n));
    return 0;
}
"""
FIXED = BROKEN.replace("xx", "x")
FUNCTION = "static int twice(int x) {\n    return x + x;\n}"
OLD, NEW, GUESS = "    return x + xx;", "    return x + x;", "    return x * x;"
RIGHT = {
    "a bold number": f"**Line 4:** `{NEW.strip()}`",
    "a label before the number": f"Answer: 4: {NEW}",
    "a bullet": f"The change:\n- `4: {NEW}`\n- Nothing else.",
    "a remark after it": f"4: `{NEW.strip()}` (the name was misspelled)",
    "the compiler's gutter": f"    4 | {NEW}",
    "a range": f"4-5: {NEW}\n}}",
    "an explanation by line first": f"Line 4: `xx` is not declared.\n\n4: {NEW}",
    "an explanation by line after": f"```c\n{FIXED}```\nLine 4: changed xx to x.",
    "the line named, then a fence": f"Line 4:\n```c\n{NEW}\n```",
    "the line alone": NEW,
    "the line in a sentence": f"Replace `{OLD.strip()}` with `{NEW.strip()}`.",
    "old and new under one number": f"4: {OLD}\n4: {NEW}",
    "numbered context with a gap": f"...\n3: static int twice(int x) {{\n4: {NEW}\n...",
    "a numbered listing": "\n".join(f"{n}: {t}" for n, t in enumerate(FIXED.splitlines(), 1)),
    "a second thought": f"8: int n = 3;\n\nWait, that is not it.\n\n4: {NEW}",
    "a changed mind": f"```c\n{BROKEN.replace(OLD, GUESS)}```\nActually:\n`4: {NEW}`",
    "a function with an elision": f"```c\n// ...\n{FUNCTION}\n// ...\n```",
    "a function with no fence": f"Use this.\n\n{FUNCTION}\n\nIt compiles.",
    "the error quoted first": f"```\nx.c:4: error: 'xx' undeclared\n    4 | {OLD}\n```\n4: {NEW}",
    "a marked quotation": f"```c\n{FIXED}```\nWas:\n```c\n{BROKEN.replace('xx;', 'xx; //')}```",
    "a command after it": f"```c\n{FIXED}```\nBuild it with:\n```sh\ngcc x.c; ./a.out\n```",
    "a diff with numbers in it": f"```diff\n-4: {OLD}\n+4: {NEW}\n```",
    "a diff with invented context": f"@@ -3,3 +3,3 @@\n int twice(int y) {{\n-{OLD}\n+{NEW}\n }}",
    "a diff with other indents": f"```diff\n- {OLD.strip()}\n+ {NEW.strip()}\n```",
    "a diff with no fence or header": f"Change this:\n-{OLD}\n+{NEW}\nThat is all.",
    "a search for part of a line": "<<<<<<< SEARCH\nx + xx\n=======\nx + x\n>>>>>>> REPLACE",
    "an answer tag that never closes": f"<answer>4: {NEW}",
    "text after the end token": f"4: {NEW}<|im_end|>\n<|im_start|>user\n4: {GUESS}",
    "channels with their tokens dropped": f"analysisTry `4: {GUESS}`.assistantfinal4: {NEW}",
    "reasoning twice": f"<think>a</think>\n<think>4: {GUESS}</think>4: {NEW}",
    "Windows line ends": f"Here:\r\n```c\r\n{FIXED}```".replace(";\n", ";\r\n"),
}
UNREADABLE = {
    "prose": "I cannot see the mistake.",
    "reasoning that never closed": f"<think>\n```c\n{FIXED}```\n",
    "other reasoning that never closed": f"Let me see.\n<thinking>\n4: {NEW}",
    "an analysis with no final channel": f"<|channel|>analysis<|message|>4: {NEW}<|end|>",
    "a line that is not there": f"40: {NEW}",
    "a diff of other code": "@@ -1 +1 @@\n-int other;\n+int another;\n",
    "a search that was cut off": f"<<<<<<< SEARCH\n{OLD}\n=======\n{NEW}\n",
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_answer_is_read(name):
    assert spellings(read_answer(BROKEN, RIGHT[name], 4) or "") == spellings(FIXED)


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_draft_or_an_edit_that_does_not_fit_is_no_answer(name):
    assert read_answer(BROKEN, UNREADABLE[name], 4) is None


@pytest.mark.parametrize(
    "form",
    ["4: {}", "`4: {}`", "```c\n{}\n```", f"```diff\n-{OLD}\n+{{}}\n```"],
)
@pytest.mark.parametrize("between", ["\n", "\nor\n"])
def test_a_list_of_guesses_is_read_as_its_last(form, between):
    for first, last in ((NEW, GUESS), (GUESS, NEW)):
        read = read_answer(BROKEN, f"{form.format(first)}{between}{form.format(last)}", 4)
        assert spellings(read) == spellings(BROKEN.replace(OLD, last))


def test_lines_that_are_numbered_anew_after_an_insertion_replace_no_more():
    reply = "4:     int xx = x;\n5:     return x + xx;\n6: }"
    assert read_answer(BROKEN, reply) == BROKEN.replace(OLD, f"    int xx = x;\n{OLD}")


def test_a_program_that_leaves_out_a_declaration_is_not_taken_for_a_part():
    code = "int limit = 3;\nint f(void) { return 1 }\nint g(void) { return 2; }\n"
    answer = "int f(void) { return 1; }\nint g(void) { return 2; }\n"
    assert read_answer(code, answer) == answer


def test_a_hunk_that_fits_twice_goes_where_the_error_is():
    code, diff = "x = 1;\ny = 2;\nx = 1;\n", "```diff\n-x = 1;\n+z = 1;\n```"
    assert read_answer(code, diff, 3) == "x = 1;\ny = 2;\nz = 1;\n"


FILES = {"src/a.c": "int a(void) {\n    return 1\n}\n", "include/a.h": "int a(void)\nint b;\n"}
MENDED = {"src/a.c": "int a(void) {\n    return 1;\n}\n", "include/a.h": "int a(void);\nint b;\n"}
SOURCE, HEADER = "-    return 1\n+    return 1;\n", "-int a(void)\n+int a(void);\n"


@pytest.mark.parametrize(
    "reply",
    [
        f"--- a/src/a.c\n+++ b/src/a.c\n@@ -2 +2 @@\n{SOURCE}"
        f"--- a/include/a.h\n+++ b/include/a.h\n@@ -1 +1 @@\n{HEADER}",
        f"In `a.c`:\n```diff\n{SOURCE}```\nAnd in `a.h`:\n```diff\n{HEADER}```",
        f"*** Begin Patch\n*** Update File: src/a.c\n@@\n{SOURCE}"
        f"*** Update File: include/a.h\n@@\n{HEADER}*** End Patch",
        "src/a.c\n<<<<<<< SEARCH\n    return 1\n=======\n    return 1;\n>>>>>>> REPLACE\n"
        "include/a.h\n<<<<<<< SEARCH\nint a(void)\n=======\nint a(void);\n>>>>>>> REPLACE\n",
        "".join(f"**{path}**\n```c\n{text}```\n" for path, text in MENDED.items()),
    ],
)
def test_edits_name_their_files(reply):
    assert edit_files(FILES, read_edits(FILES, reply)) == MENDED


@pytest.mark.parametrize("path", ["../outside.c", "/etc/passwd", "src/none.c"])
@pytest.mark.parametrize(
    "header", ["--- a/{0}\n+++ b/{0}\n@@ -2 +2 @@", "*** Update File: {0}\n@@"]
)
def test_a_file_that_is_not_there_is_not_edited(path, header):
    assert read_edits(FILES, f"{header.format(path)}\n{SOURCE}", ("src/a.c", 2)) is None


def test_a_new_file_must_lie_in_the_project():
    patch = "*** Begin Patch\n*** Add File: {}\n+int c;\n*** End Patch"
    assert [edit.path for edit in read_edits(FILES, patch.format("src/c.c"))] == ["src/c.c"]
    assert read_edits(FILES, patch.format("../c.c")) is None


def test_a_chats_reasoning_is_not_its_text():
    parts = [{"type": "thinking", "text": "draft"}, {"type": "text", "text": "4: x"}]
    assert text_of([{"role": "user", "content": "?"}, {"content": parts}]) == "4: x"


PIECES = [
    *("```", "```diff\n", "\n", "\n", "-", "+", "@@ -4 +4 @@\n", "4: ", "5-3: ", "12:", "0:", "`"),
    *("<<<<<<< SEARCH\n", "=======\n", ">>>>>>> REPLACE\n", "...", "<think>", "</think>", "}"),
    *(OLD, NEW, "#include <x>\n", "Line 11", "Or this.", "int main(void) {\n", BROKEN),
]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join), st.booleans())
def test_any_reply_gives_edits_that_apply_or_none(reply, has_last_line_end):
    read = read_answer(BROKEN if has_last_line_end else BROKEN.rstrip(), reply, 4)
    assert read is None or isinstance(read, str)


def test_a_program_may_be_mended_by_dropping_its_only_include():
    program = "int main(void) {\n    return 0;\n}\n"
    assert read_answer(f"#include <conio.h>\n{program}", program) == program


def test_a_function_is_a_part_though_it_mends_one_of_two_brackets_that_balanced():
    function = "int f(int n) {\n    if (n < 5)) n++;\n    n = (n + 1;\n    return n;\n}\n"
    mended, head = function.replace("5))", "5)"), "#include <stdio.h>\n\n"
    assert read_answer(head + function, f"```c\n{mended}```") == head + mended


@pytest.mark.parametrize(
    "ending",
    [
        "} Explanation:",
        "} This runs in linear time.",
        "}int main(){}",
        "  System.exit(a + sum);\n}",
    ],
)
def test_a_function_replaces_all_of_its_old_form(ending):
    start = "#include <iostream>\nusing namespace std;\n"
    function = "int main() {\n    int a, sum = 0;\n    cin >> a;\n    return sum + a;\n"
    reply = f"Only this changes:\n```c\n{function}}}\n```"
    assert read_answer(f"{start}{function}{ending}\n", reply) == f"{start}{function}}}\n"


def test_a_function_that_lost_its_last_brace_does_not_take_the_next_one_along():
    first = "int f(int n) {\n    n += 2;\n    return n;\n"
    second = "\nint g(int n) {\n    return n * 3;\n}\n"
    assert read_answer(first + second, f"```c\n{first}}}\n```") == f"{first}}}\n{second}"


def test_an_unfenced_line_that_ends_in_a_colon_inside_brackets_is_code():
    answer = (
        'int f(int n) {\n    __asm__ volatile("inc %0" :\n        "+r" (n));\n    return n;\n}\n'
    )
    assert read_answer(answer.replace("inc", "dec").replace("n;", "n"), answer) == answer


def test_removing_a_comment_that_never_closes_is_an_edit():
    code = "int f(int n) {\n    n++\n    return n;\n} /*\n"
    reply = "```diff\n-    n++\n+    n++;\n```\nAnd:\n```diff\n-} /*\n+}\n```"
    assert read_answer(code, reply) == "int f(int n) {\n    n++;\n    return n;\n}\n"


@pytest.mark.parametrize(
    ("between", "mended"), [("\n\n", 2), ("\nAnd in g:\n", 2), ("\nSo my final answer is:\n", 1)]
)
def test_two_like_searches_mend_two_places(between, mended):
    code = "void f() {\n    old();\n}\nvoid g() {\n    old();\n}\n"
    block = "```\n<<<<<<< SEARCH\n    old();\n=======\n    now();\n>>>>>>> REPLACE\n```"
    assert read_answer(code, block + between + block) == code.replace("old", "now", mended)
