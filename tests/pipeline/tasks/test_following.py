"""Which hunks of a commit may be left behind."""

import pytest
from repairforge.pipeline.tasks.history.following import Following
from repairforge.pipeline.tasks.history.hunks import hunks_between

WIDER = "int f(int a);", "int f(int a, int mode);"
CASES = {
    "a renamed function": (("int f(int);", "int g(int);"), ("x = f(1);", "x = g(1);"), ["rename"]),
    "and another value": (("int f(int);", "int g(int);"), ("x = f(1);", "x = g(2);"), []),
    "a definition": (WIDER, ("int f(int a) {", "int f(int a, int mode) {"), ["signature"]),
    "the parameter's name": (WIDER, ("f(1);", "f(1, mode);"), ["argument"]),
    "a value from nowhere": (WIDER, ("f(1);", "f(1, 7);"), []),
    "a shown value": (WIDER, ("f(1);\n\nf(2);", "f(1, 7);\n\nf(2, 7);"), ["like_other_users"]),
    "values that differ": (WIDER, ("f(1);\n\nf(2);", "f(1, 7);\n\nf(2, 8);"), []),
    "a dropped argument": (WIDER[::-1], ("f(1, 7);", "f(1);"), ["argument"]),
    "one with an effect": (WIDER[::-1], ("f(1, n++);", "f(1);"), []),
    "a pointer": (("S s;", "S *s;"), ("p->s.x = 1;", "p->s->x = 1;"), ["access"]),
    "an inner struct": (("int x;", "struct { int x; } at;"), ("p->x;", "p->at.x;"), ["moved"]),
    "a removed field": (("int x;\nint y;", "int y;"), ("p->x = 0;\ng();", "g();"), ["removal"]),
    "a lost include": (
        ("#include <stdio.h>\nint y;", "int y;"),
        ("int z;", "#include <stdio.h>\nint z;"),
        ["include"],
    ),
    "a comment": (("int x;", "int y;"), ("/* a\n p->x;\n*/", "/* a\n p->y;\n*/"), []),
    "a cast would do": (("int32_t n;", "size_t n;"), ("int32_t i = p->n;", "size_t i = p->n;"), []),
    "lines wrapped anew": (
        ("int f(int a,\n  int b, int c);", "int f(int a, int b,\n  int c);"),
        ("int f(int a,\n  int b, int c) {", "int f(int a, int b,\n  int c) {"),
        [],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_only_what_the_header_shows_follows_it(case):
    header, source, kinds = CASES[case]
    before, after = ({"a.h": f"{header[at]}\n", "a.c": f"{source[at]}\n"} for at in (0, 1))
    assert [one.kind for one in Following(hunks_between(before, after)).followers] == kinds
