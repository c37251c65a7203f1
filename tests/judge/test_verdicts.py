"""What is equivalent to a known fix, what only compiles, and what passes."""

import threading

import pytest
from repairforge.judge.execution import ProgramTest
from repairforge.judge.linking import Linker
from repairforge.judge.programs import BrokenProgram
from repairforge.judge.verdicts import Judge, judge_all, judges

FIXED = """\
#include <assert.h>
#include <stdio.h>
namespace maths { int square(int x) { return x * x; } }
using namespace maths;
template <class T> T unused(T x) { return x + 1; }
int main() {
    int n;
    scanf("%d", &n);
    assert(n >= 0);
    int sum = 0;
    for (int i = 0; i < n; i++) sum += square(i);
    printf("%d\\n", sum);
}
"""
BROKEN = FIXED.replace("sum += square(i)", "sum += square(j)")
TESTS = (ProgramTest(b"3", b"5"), ProgramTest(b"0", b"0"))
EQUIVALENT = {
    "spacing and comments": FIXED.replace("int n;", "\n\n// the count\nint   n ;"),
    "a declaration moved": FIXED.replace("    int sum = 0;\n", "").replace(
        "int n;", "int n, sum = 0;"
    ),
    "a namespace spelled out": FIXED.replace("using namespace maths;\n", "").replace(
        "+= square", "+= maths::square"
    ),
    "brackets, with the assertion on another line": "\n" + FIXED.replace("(i);", "((i));"),
}
DIFFERENT = {
    "another variable": FIXED.replace("square(i)", "square(n)"),
    "another bound": FIXED.replace("i < n", "i <= n"),
    "another text": FIXED.replace("%d\\n", "%d "),
    "a change where no code is made": FIXED.replace("x + 1", "x - 1"),
    "a template deleted": FIXED.replace("template <class T> T unused(T x) { return x + 1; }", ""),
    "the assertion deleted": FIXED.replace("assert(n >= 0);", ""),
}


@pytest.fixture(scope="module")
def judge():
    with Judge() as shared:
        yield shared


@pytest.mark.parametrize("name", [*EQUIVALENT, *DIFFERENT])
def test_equivalence(judge, name):
    verdict = judge.judge(BrokenProgram("", BROKEN, "cpp", FIXED), (EQUIVALENT | DIFFERENT)[name])
    assert (verdict.compiles, verdict.equivalent) == (True, name in EQUIVALENT)


def test_a_repair_that_is_not_equivalent_can_still_be_right_by_its_tests(judge):
    program = BrokenProgram("", BROKEN, "cpp", FIXED, TESTS)
    passing = judge.judge(program, DIFFERENT["the assertion deleted"])
    assert (passing.equivalent, passing.passes, passing.is_right) == (False, True, True)
    failing = judge.judge(program, DIFFERENT["another variable"])
    assert (failing.careful, failing.passes, failing.is_wrong) == (True, False, True)


@pytest.mark.parametrize(("literal", "is_same"), [("52", True), ("4", False)])
def test_an_unset_variable_hides_no_change_of_a_literal(judge, literal, is_same):
    fixed = """int is_digit(char c) { int is; if (c < '0') is = 0; return is != 0; }
int main(void) { return is_digit('4'); }
"""
    program = BrokenProgram("", fixed.replace("'4'", "'4"), "c", fixed)
    assert judge.judge(program, fixed.replace("'4'", literal)).equivalent == is_same


def test_two_threads_judge_at_the_same_time(monkeypatch):
    both, build = threading.Barrier(2, timeout=30), Linker._outcome

    def build_together(linker, unit):
        both.wait()
        return build(linker, unit)

    monkeypatch.setattr(Linker, "_outcome", build_together)
    repairs = [f"int main(void) {{ return {n}; }}" for n in (0, 1)]
    with judges(workers=2) as pool:
        verdicts = judge_all(pool, [BrokenProgram("", "", "c")] * 2, repairs, ["compiles"])
    assert [one.compiles for one in verdicts] == [True, True]


def test_what_cannot_be_known_is_none(judge):
    assert judge.judge(BrokenProgram("", BROKEN, "cpp"), FIXED)[:5] == (
        True,
        True,
        None,
        None,
        None,
    )


def test_a_repair_must_link_only_if_the_fix_does(judge):
    broken, fixed = "int twice(int x) { return x + x }\n", "int twice(int x) { return x + x; }\n"
    assert judge.judge(BrokenProgram("", broken, "c", fixed), fixed)[:4] == (True,) * 4
    assert not judge.judge(BrokenProgram("", broken, "c"), fixed).compiles
    assert judge.judge(BrokenProgram("", broken, "c", link=False), fixed).careful
    whole = BrokenProgram("", broken + "int main() {}\n", "c", fixed + "int main() {}\n")
    assert not judge.judge(whole, fixed + "int mian() {}\n").compiles


def test_a_projects_function_that_collides_gets_no_name_but_its_own(judge, tmp_path):
    (tmp_path / "api.h").write_text("int width(void);\nint height(void);\n")
    fixed = '#include "api.h"\nint width(void) { return 2; }\nint height(void) { return 3; }\n'
    command = f"gcc -I{tmp_path.name} -fsyntax-only -x c -"
    broken = fixed.replace("height", "width")
    program = BrokenProgram("", broken, "c", fixed, command=command, headers=(str(tmp_path),))
    assert judge.judge(program, fixed.replace("3", "(3)")).equivalent
    assert not judge.judge(program, fixed.replace("height", "width2")).equivalent
