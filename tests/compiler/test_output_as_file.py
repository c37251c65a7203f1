"""The fast path must print exactly what a project's own build does."""

from itertools import islice
from random import Random

import pytest
from repairforge.compiler import Unit
from repairforge.perturb import draw_variants, load_mix
from repairforge.syntax import Source

HEADER = "#define TWICE(x) ((x) + (x))\nint area(int width, int height);\n"
SOURCE = """\
/* Shapes. */
#include <stdio.h>

#include "shapes.h"

static const int margin = 2;

static int padded(int side) {
\tint with_both_margins = side + TWICE(margin);
\treturn with_both_margins;
}

int describe(int kind, int side) {
    int total_of_the_areas = area(padded(side), padded(side));
    switch (kind) {
    case 0:
        total_of_the_areas += area(side, side) + area(side, side) + area(side, side);
        total_of_the_areas += area(side, side) + area(side, side) + area(side, side);
        /* fall through */
    default:
        printf("%d in all\\n", total_of_the_areas);
    }
    if (side > 3)
        total_of_the_areas++;
    return total_of_the_areas;
}

int last(void) { return describe(0, 1); }
"""
MISTAKES = [
    ("area(padded(side), padded(side))", "area(padded(side))"),
    ('"%d in all', '"%s in all'),
    ('printf("%d in all\\n", total_of_the_areas)', "printf()"),
    ("TWICE(margin)", "TWICE(margn)"),
    ("TWICE(margin)", "2"),
    ("        /* fall through */\n", ""),
    ("areas++;\n", "areas++;\n        side++;\n"),
    ("    return total_of_the_areas;\n", ""),
    ("area(padded(side), padded(side))", "side"),
    ("side > 3", "side > INT_MAX || strlen(0)"),
    ("int last(void) {", "int last(int unused) { int a; int a;"),
    ("return describe(0, 1); }", "return describe(0, 1);"),
]


@pytest.fixture(params=["c", "cpp"])
def compare(request, any_compiler, tmp_path):
    """Gives the fast path's answer for a text, and a plain compile's."""
    if any_compiler.driver("c").traits.name != "gcc":
        pytest.skip("only gcc has this path")
    language, path = request.param, f"src/shapes.{request.param}"
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "shapes.h").write_text(HEADER)
    unit = Unit(SOURCE, language, ("-Wall", "-Wextra", "-Werror"))

    def both(text, **options):
        (tmp_path / path).write_text(text)
        fast = any_compiler.output_as_file(
            unit.with_text(text), tmp_path, path, original=SOURCE, **options
        )
        mode = ("-S", "-o", "-") if options.get("generate") else ("-fsyntax-only",)
        plain = any_compiler.driver(language).run(unit, inputs=(*mode, path), folder=tmp_path)
        return fast, (plain.status != 0, plain.stderr.decode())

    both.language = language
    return both


@pytest.mark.parametrize("generate", [False, True])
def test_every_message_is_the_plain_compiles(compare, generate):
    drawn = draw_variants(Source(SOURCE, compare.language), load_mix("paper"), Random(0))
    texts = [SOURCE.replace(*mistake) for mistake in MISTAKES]
    for text in (*texts, *(variant.code for variant in islice(drawn, 12)), SOURCE):
        fast, plain = compare(text, generate=generate)
        assert fast == plain


def test_it_stops_where_it_is_told_to(compare):
    early = SOURCE.replace("int with_both", "int unused;\n\tint with_both")
    until = early.index("\n\nint describe")
    fast, plain = compare(early, until=until)
    assert fast == plain
    assert "unused" in fast[1]
    assert compare(early.replace("describe(0, 1)", "absent"), until=until)[0] == fast
    unclosed = early.replace("margins;\n}", "margins(;\n}")
    fast, plain = compare(unclosed, until=until + 1)
    assert fast == plain


def test_other_includes_are_left_to_a_plain_compile(compare):
    assert compare(SOURCE.replace("#include <stdio.h>\n", ""))[0] is None


def test_a_file_that_has_failed_gets_no_code(compare):
    """Only code generation reports a call of a function that is marked as an error."""
    late = '__attribute__((error("late"))) void never(void);\nvoid call(void) { never(); }\n'
    fast, plain = compare(SOURCE + late, generate=True)
    assert fast == plain
    assert "late" in fast[1]
    fast, plain = compare(f"{SOURCE}static int spare;\n{late}", generate=True)
    assert "late" in plain[1]
    assert fast[0]
    assert "spare" in fast[1]
    assert "late" not in fast[1]
