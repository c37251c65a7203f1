import shlex
import subprocess

import pytest
from repairforge.perturb import Change, Variant
from repairforge.perturb.variant import Mistake
from repairforge.pipeline.build.filters import drop_duplicates, filter_program, split_of
from repairforge.pipeline.build.labels import Corrupted, check_program, label_variants
from repairforge.schemas import Program, replace_line

CODE = """#include <stdio.h>
int main(void) {
    int total = 0;
    int step = 2;
    if (step) {
        total += step;
    }
    return total;
}
"""


def variant(*pairs, code=CODE):
    changes = sorted(Change(code.index(old), code.index(old) + len(old), new) for old, new in pairs)
    return Variant(code, tuple(Mistake(change, "syntax", "replace") for change in changes))


def label(compiler, *variants):
    program = Program(id="p", code=variants[0].correct_code, language="c")
    return label_variants(Corrupted(check_program(program, compiler), list(variants), ""), compiler)


def repairs(labelled):
    return [(row.step, row.target_line, row.compiles_after_fix) for row in labelled.examples]


def test_a_harmless_earlier_edit_is_not_blamed(compiler):
    labelled = label(compiler, variant(("int total", "long total"), ("+= step", "+= stop")))
    assert repairs(labelled) == [(0, 6, True)]
    assert [edit.line for edit in labelled.examples[0].edits] == [3, 6]


@pytest.mark.parametrize(
    "mistakes",
    [
        (("int total", "int totl"), ("total += step", "tota += step")),  # Another hint.
        (("int step", "long step"), ("if (step)", "if (step->on)")),  # Another type.
    ],
)
def test_a_line_that_only_rewords_the_error_is_not_blamed(compiler, mistakes):
    first = label(compiler, variant(*mistakes)).examples[0]
    assert first.target_line == first.error_line


def test_a_repair_that_leaves_a_like_error_on_its_own_line_is_a_cause(compiler):
    labelled = label(compiler, variant(("int total", "int sum"), ("total += step", "tota += step")))
    assert [row.target_line for row in labelled.examples] == [6, 3]


def test_the_cause_can_be_far_from_the_reported_line(compiler):
    (row,) = label(compiler, variant(("int total", "int sum"))).examples
    assert (row.error_line, row.target_line, row.target_text) == (6, 3, "    int total = 0;")


def test_each_state_that_still_fails_is_the_next_row(compiler):
    labelled = label(compiler, variant(("= 0", "= ]"), ("return total", "return totl")))
    first, second = labelled.examples
    assert repairs(labelled) == [(0, 3, False), (1, 8, True)]
    assert replace_line(first.broken_code, 3, first.target_text) == second.broken_code
    assert first.variant_id == second.variant_id


def test_an_error_that_is_only_pushed_down_has_not_changed(compiler):
    code = "int f(void) {\n    ;\n    return 1;\n}\n"
    assert repairs(label(compiler, variant(("\n    ;", ""), ("1", "x"), code=code))) == [
        (0, 2, True)
    ]


def test_an_error_that_is_only_pushed_along_its_line_has_not_changed(compiler):
    code = "int a;\nint b;\nint f(void) { return b; }\n"
    assert repairs(
        label(compiler, variant(("int b", "int c"), ("int f", "long f"), code=code))
    ) == [(0, 2, True)]


def test_a_dropped_line_is_repaired_through_its_neighbour(compiler):
    (row,) = label(compiler, variant(("\n    }", ""))).examples
    assert (row.target_line, row.target_text) == (6, "        total += step;\n    }")


def test_every_variant_has_one_counted_fate(compiler):
    wrong = variant(("+= step", "+= stop"))
    labelled = label(compiler, wrong, wrong, variant(("= 2", "= 7")), variant())
    assert labelled.variants == {"kept": 1, "duplicate": 1, "compiles": 1, "no_edit_applies": 1}


def test_no_row_is_made_when_no_single_line_is_a_cause(compiler):
    code = "int a;\nint b;\nint c;\nint f(void) { return 0; }\n"
    labelled = label(compiler, variant(("int a", "int f"), ("int b", "int f"), code=code))
    assert (labelled.examples, labelled.variants) == ([], {"no_single_line_cause": 1})


def test_calls_are_strict_only_where_the_correct_program_allows(compiler):
    flags = [
        check_program(Program(id="p", code=code, language="c"), compiler).unit.flags
        for code in (CODE, 'int main() { puts("x"); }\n')
    ]
    assert ["-Werror=implicit-function-declaration" in one for one in flags] == [True, False]


def test_rows_hold_against_gcc_itself(small_corpus, rows_of):
    def first_error(row, code):
        command, environment = (
            shlex.split(row["compile_command"]),
            {"LC_ALL": "C.UTF-8", "PATH": "/usr/bin"},
        )
        ran = subprocess.run(command, input=code.encode(), capture_output=True, env=environment)
        return next((line for line in ran.stderr.decode().split("\n") if " error: " in line), None)

    for row in rows_of(small_corpus)[:80]:
        error = first_error(row, row["broken_code"])
        assert error.endswith(f" error: {row['error_message']}")
        if error.startswith("<stdin>"):
            assert error.startswith(f"<stdin>:{row['error_line']}:{row['error_column']}:")
        after = first_error(
            row, replace_line(row["broken_code"], row["target_line"], row["target_text"])
        )
        assert after != error
        assert (after is None) == row["compiles_after_fix"]
        assert f"\n{row['target_text']}\n" in f"\n{row['correct_code']}"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("int a;\n" * 3, None),
        ("int a;\n" * 3 + "int b;", "too_many_lines"),
        (" \n/* only this */\n", "empty"),
        ("# line 70\nint a;", "line_directive"),
        ('# 1 "a.c"\nint a;', "line_directive"),
        ('char *s = "# line 7";\n#define S(line) #line\nint a;', None),
    ],
)
def test_filter(code, reason):
    assert (
        getattr(filter_program(Program(id="p", code=code, language="c"), 3), "reason", None)
        == reason
    )


def test_the_same_duplicate_survives_in_any_order():
    same = [Program(id=name, code="int a;" + " " * (name > "b"), language="c") for name in "abcdd"]
    survivor, *drops = drop_duplicates(same)
    assert survivor == next(drop_duplicates(same[::-1]))
    assert [one.reason for one in drops] == ["duplicate"] * 4


def test_splits_follow_the_problem_and_the_shares():
    def split(**fields):
        return split_of(Program(**{"id": "p", "code": "", "language": "c"} | fields), (90, 5, 5))

    splits = [split(problem=f"p{number}") for number in range(4000)]
    assert splits.count("train") == pytest.approx(3600, abs=60)
    assert splits.count("test") == pytest.approx(200, abs=45)
    assert {split(problem="p1", code=str(number)) for number in range(99)} == {splits[1]}
    assert len({split(code=str(number)) for number in range(99)}) == 3
    assert split(problem=f"p{splits.index('train')}", split="test") == "test"
