"""A lesson is checked against gcc: whatever it rules out must really fail to compile."""

from itertools import product

import pytest
from repairforge.repair.synthesis.search.known_errors import KnownErrors

MAIN, END = (0, "int main() {"), (0, "}")
# Each case: the lines, whose first candidates fail, and how many programs that rules out.
CASES = {
    "undeclared": (
        [MAIN, (1, ["int a;", "int b;", "int a, n;"]), (1, ["n++;", "n--;", "int n;"]), END],
        4,
    ),
    "a loop's own variable": (
        [MAIN, (1, ["for (int j : {1})", "for (int i : {1})"]), (2, ["cout << i;", "i++;"]), END],
        2,
    ),
    "out of scope": (
        [MAIN, (1, ["for (int i : {1}) {}", "if (int i = 1) {}", "int i;"]), (1, ["i++;"]), END],
        2,
    ),
    "redeclared": (
        [MAIN, (1, ["int n;", "char n;", "int m;"]), (1, ["int n = 0;", "long n;", "int k;"]), END],
        4,
    ),
    "too many subscripts": (
        [
            MAIN,
            (1, ["int a[9];", "int b, a[5];", "int a[9][9];"]),
            (1, ["a[1][2] = 3;", "cout << a[0][0];", "cout << a[0];"]),
            END,
        ],
        4,
    ),
    "no such member": (
        [MAIN, (1, ["stack<int> s;", "list<int> s;"]), (1, ["s.clear();", "s.pop();"]), END],
        1,
    ),
    "a member that may be defined": (
        [
            (0, ["struct P"]),
            (1, ["int x;", "int y;"]),
            (0, "};"),
            (0, "P p;"),
            (0, ["int k = p.y;"]),
        ],
        1,
    ),
    "operands": (
        [
            MAIN,
            (1, ["string s;", 'string t, s = "a";', "int s;"]),
            (1, ["int k;", "int m;"]),
            (1, ["cout << s * 2;", "cout << s;"]),
            END,
        ],
        4,
    ),
    "return type": ([(0, ["void f()", "int f()"]), (1, ["return 1;"]), END], 1),
    "the line above": ([MAIN, (1, ["int a = 1", "int a = 1;"]), (1, ["a++;"]), END], 1),
    "else": ([MAIN, (1, ["puts(0);", "if (1) puts(0);"]), (1, ["else puts(0);"]), END], 1),
}


@pytest.fixture
def error_in(compiler):
    unit = compiler.toolchain.unit("", "cpp")
    return lambda sketch, texts: compiler.first_error(unit.with_text(sketch.source(texts)))


def programs(sketch):
    return list(product(*([one.text for one in pool] for pool in sketch.pools)))


@pytest.mark.parametrize(("lines", "count"), CASES.values(), ids=CASES)
def test_an_error_rules_out_only_programs_that_fail(sketch_of, error_in, lines, count):
    sketch = sketch_of(*lines)
    first, *_ = every = programs(sketch)
    conflict = KnownErrors(sketch).learn(first, error_in(sketch, first))
    ruled_out = [texts for texts in every if all(holds(texts[at]) for at, holds in conflict)]
    assert len(ruled_out) == count < len(every)
    assert all(error_in(sketch, texts) for texts in ruled_out)


@pytest.mark.parametrize(
    ("wrong", "right", "again"),
    [("total++;", "a[0]++;", "cout << 1 + total;"), ("a[0][1]++;", "a[0]++;", "cin >> a[1][1];")],
)
def test_a_mistake_is_foreseen_on_another_line_as_gcc_reports_it(
    sketch_of, error_in, wrong, right, again
):
    sketch = sketch_of(MAIN, (1, "int a[2];"), (1, [wrong, right]), (1, [again, right]), END)
    first, _, repeated, clean = programs(sketch)
    lessons = KnownErrors(sketch)
    assert lessons.foresee(repeated) is None
    lessons.learn(first, error_in(sketch, first))
    assert lessons.foresee(repeated).error == error_in(sketch, repeated)
    assert lessons.foresee(clean) is None
