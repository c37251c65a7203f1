import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.llm.fences import C_LABELS, fenced_blocks
from repairforge.llm.reasoning import without_thinking


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        ("int x;\n", []),
        ("So:\n```C++\nint x;\n```\nDone.", [("int x;\n", True)]),
        ("~~~c\nint x;\n~~~~", [("int x;\n", True)]),
        ("```c\r\nint x;\r\n```\r\n", [("int x;\r\n", True)]),
        ("Here it is: ```c\nint x;\n```", [("int x;\n", True)]),
        ("```c\nint x;```\nDone.", [("int x;", True)]),
        ("```c\nint x;\n    ```\n", [("int x;\n", True)]),
        ("````c\n/*\n```\n*/\n````", [("/*\n```\n*/\n", True)]),
        ("```c\nint x; // ```\nint y;\n```", [("int x; // ```\nint y;\n", True)]),
        ("```sh\ngcc a.c\n```\n```\nint x;\n```\n```c\nint", [("int x;\n", True), ("int", False)]),
    ],
)
def test_blocks_are_found_as_models_write_them(text, blocks):
    assert [(one.code, one.closed) for one in fenced_blocks(text, C_LABELS)] == blocks


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["```", "~~~", "c", "\n", "\n", " ", "x;"])).map("".join))
def test_every_block_is_the_text_at_its_place(text):
    assert all(text[one.start : one.end] == one.code for one in fenced_blocks(text))


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("<think>draft</think>x", "x"),
        ("\n<think>never ends", ""),
        ('<think>a " draft</think>"x"', '"x"'),
        ("Let's try\n```\ndraft\n```\n</think>\nx", "\nx"),
        ("that is it.</think>```c\nx", "```c\nx"),
        ('puts("</think>");\n</think>x', "x"),
        ("text.split('</think>')", None),
        ('puts("a </think> b");', None),
        ("re.sub('<think>.*</think> *', '', text)", None),
    ],
)
def test_thinking_is_dropped_and_code_about_its_tags_is_not(reply, answer):
    assert without_thinking(reply) == (reply if answer is None else answer)


def test_the_client_needs_no_extra():
    script = "import sys; sys.modules.update(jedi=None, pyflakes=None, torch=None)\n"
    script += "import repairforge.llm.client, repairforge.llm.fences, repairforge.cli.endpoint"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
