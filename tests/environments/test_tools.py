"""What each tool answers, to good calls and to bad ones."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.environments import BuildRepair
from repairforge.schemas import RepairforgeError

TYPO = "src/price.c", "count * COIN", "cuont * COIN"
HUNK = "@@ -90,1 +90,1 @@\n-    return cuont * COIN;\n+    return count * COIN;\n"
FIX = f"--- a/src/price.c\n+++ b/src/price.c\n{HUNK}"


@pytest.mark.parametrize(
    ("tool", "arguments", "answer"),
    [
        ("list_files", ["./include/"], "include/extra.h (1 lines)\ninclude/till.h (3 lines)"),
        ("list_files", ["**/t*.c"], "src/total.c (8 lines)"),
        (
            "read_file",
            ["src/price.c", "3", 4.0],
            "3: int price(int count) {\n4:     return cuont * COIN;",
        ),
        ("read_file", ["price.c", 5, 900], "5: }"),
        ("read_file", ["Makefile", None, 1], "1: CC = gcc"),
        ("search", ["price(2"], "src/total.c:4:     int sum = price(2);"),
        (
            "search",
            [r"^#define \w+|cuont"],
            "include/till.h:1: #define COIN 5\nsrc/price.c:4:     return cuont * COIN;",
        ),
        ("search", ["extra", "include"], "include/extra.h:1: int extra(void);"),
        ("search", ["(.*)*(.*)*(.*)*@"], "No line matches '(.*)*(.*)*(.*)*@'."),
    ],
)
def test_looking(till, tool, arguments, answer):
    assert getattr(till(TYPO), tool)(*arguments) == answer


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("edit_file", ["src/price.c", "cuont", "count"]),
        ("edit_file", ["price.c", "\treturn  cuont * COIN;\r\n  }", "\treturn count * COIN;\r\n}"]),
        ("apply_patch", [FIX]),
        ("apply_patch", [f"```diff\n{FIX}```"]),
        ("apply_patch", [FIX.replace("\n", "\r\n").rstrip()]),
        ("apply_patch", [f"*** Begin Patch\n*** Update File: src/price.c\n{HUNK}*** End Patch"]),
        ("apply_patch", ["src/price.c\n<<<<<<< SEARCH\ncuont\n=======\ncount\n>>>>>>> REPLACE"]),
    ],
)
def test_editing(till, tool, arguments):
    environment = till(TYPO)
    assert "\n4:     return count * COIN;\n" in getattr(environment, tool)(*arguments)
    assert environment.episode.verdict().exact


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("read_file", ["../src/price.c"], "outside the project"),
        ("read_file", [__file__], "outside the project"),
        ("list_files", ["src/../.."], "outside the project"),
        ("read_file", ["src/prices.c"], "Did you mean src/price.c"),
        ("read_file", ["src"], "is a folder"),
        ("read_file", [["src/price.c"]], "path must be a string"),
        ("read_file", ["src/price.c", 6], "has lines 1 to 5"),
        ("read_file", ["src/price.c", 4, 2], "has lines 1 to 5"),
        ("read_file", ["src/price.c", "top"], "start_line must be a line number"),
        ("search", [""], "pattern must be one line"),
        (
            "edit_file",
            ["src/total.c", "sum += price(3);", ""],
            "2 times in src/total.c, on lines 5, 6",
        ),
        ("edit_file", ["src/price.c", "return count * COIN", "x"], "\n4:     return cuont * COIN;"),
        (
            "edit_file",
            ["src/price.c", "4:     return cuont * COIN;", "x"],
            "Leave out the line numbers",
        ),
        ("edit_file", ["src/price.c", "", "x"], "To insert text"),
        ("edit_file", ["src/price.c", "cuont", "cuont"], "changes nothing"),
        ("edit_file", ["src/price.c", "cuont", None], "new_text must be a string"),
        ("edit_file", ["src/price.c", "cuont", "\ud800"], "plain text"),
        ("edit_file", ["src/price.c", "cuont", "x" * (1 << 20)], "over the limit"),
        ("edit_file", ["Makefile", "-Werror", ""], "cannot be changed"),
        ("apply_patch", ["Use count."], "not a unified diff"),
        ("apply_patch", [HUNK], "--- a/PATH"),
        (
            "apply_patch",
            [FIX + "--- a/src/extra.c\n+++ b/src/extra.c\n" + HUNK],
            "Hunk 1 of 'src/extra.c'",
        ),
        (
            "apply_patch",
            [FIX + "--- /dev/null\n+++ b/till.h\n@@ -0,0 +1 @@\n+\n"],
            "cannot be added",
        ),
        ("apply_patch", [FIX + "--- a/Makefile\n+++ b/Makefile\n" + HUNK], "cannot be changed"),
        ("apply_patch", [FIX.replace("src/", "../")], "outside the project"),
    ],
    ids=lambda value: str(value)[:30].encode("ascii", "replace").decode(),
)
def test_a_bad_call_gets_advice_and_changes_nothing(till, tool, arguments, advice):
    environment = till(TYPO)
    answer = getattr(environment, tool)(*arguments)
    assert answer.startswith("Error: ")
    assert advice in answer
    assert environment.episode.patch() == ""


PIECES = [
    *FIX.splitlines(True),
    "src/price.c",
    "src",
    "..",
    "/",
    "*",
    "[",
    "\\",
    "cuont",
    "\n",
    " ",
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=7).map("".join)
VALUES = (
    TEXTS | st.none() | st.integers() | st.floats() | st.booleans() | st.lists(TEXTS, max_size=1)
)


@settings(max_examples=40)
@given(st.just("src/price.c") | VALUES, VALUES, VALUES)
def test_any_json_gets_an_answer_that_fits(till, first, second, third):
    environment = till(TYPO, max_output=500)
    for call in (
        partial(environment.list_files, first),
        partial(environment.read_file, first, second, third),
        partial(environment.search, second, first),
        partial(environment.edit_file, first, second, third),
        partial(environment.apply_patch, second),
    ):
        assert 0 < len(call()) <= 500


def test_a_long_answer_says_how_to_go_on(till):
    many = {f"lib/part{number}/a.h": "int a;\n" * 200 for number in range(30)}
    environment = till(TYPO, true=many, max_output=500)
    assert "lib/ (30 files)\n" in environment.list_files()
    assert "more lines match" in environment.search("int a;")
    *lines, remark = environment.read_file("lib/part0/a.h").split("\n")
    assert remark == f"[The file has 200 lines. Read on with start_line={len(lines) + 1}.]"


def test_a_mistake_of_the_caller_is_raised():
    with pytest.raises(RepairforgeError, match="reset"):
        BuildRepair().build()
    with pytest.raises(RepairforgeError, match="--format agent"):
        BuildRepair().reset(prompt="2 + 2?")
    with pytest.raises(RepairforgeError, match="partial_credit"):
        BuildRepair(partial_credit=0.5)
