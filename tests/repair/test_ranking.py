"""What tells rival repairs apart, and what they share."""

import pytest
from repairforge.compiler import Toolchain
from repairforge.repair import FixOptions, checker, fix_code
from repairforge.repair.confidence import new_declarations
from repairforge.repair.oddities import oddities

TIDY = """int main() {
    int i, a[3];
    for (i = 0; i < 3; i++) {
        a[i] = i;
    }
    for (i = 0; i < 3; i++) {
        a[i] += a[0];
    }
    return a[2];
}
"""
LEFT_OPEN = TIDY.replace("i;\n    }\n", "i;\n")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (TIDY, set()),
        (TIDY.replace("    ", "\t"), set()),
        (TIDY.replace("    ", ""), set()),
        (LEFT_OPEN.replace("    ", "") + "}\n", {"counter reused", "loop that never repeats"}),
        (TIDY.replace("        a[i] = i;\n    }", "}\n"), {"empty block", "brace out of line"}),
        (TIDY.replace("i;\n    }", "i;\n    i++; }"), {"uneven indent", "indent too small"}),
        ("int f() { return 1; g(); int h() { g(); } }", {"code after a return", "nested function"}),
    ],
)
def test_oddities(code, expected):
    assert set(+oddities(code)) == expected


def test_a_brace_is_placed_without_any_indentation():
    flat = LEFT_OPEN.replace("    ", "")
    best = fix_code(flat, "c", FixOptions(beam=0, min_confidence=0)).repaired
    assert best.split() == TIDY.split()


def test_versions_share_a_link_only_if_they_have_the_same_symbols(monkeypatch):
    links, link = [], checker.link_assembly
    monkeypatch.setattr(checker, "link_assembly", lambda *given: links.append(1) or link(*given))
    code = (
        "int f(void), g(void); char t[9];\nint f(void) { return 1; }\nint main() { return f(); }\n"
    )
    with checker.Checker(Toolchain()) as checking:
        checking.begin(Toolchain().unit(code, "c"))
        assert [checking.check(one).error for one in (code, code.replace("1", "2"))] == [None] * 2
        assert len(links) == 1
        for old, new in [("f()", "g()"), ("main", "mian"), ("return 1;", '__asm__("nop 1, 2");')]:
            assert checking.check(code.replace(old, new)).error, new


@pytest.mark.parametrize(
    ("statement", "meant"),
    [("char b[] = {j, o, b};", "{'j', 'o', 'b'}"), ("float x = 1; return x >> 0;", "x > 0")],
)
def test_a_rule_has_the_best_guess(statement, meant):
    repair = fix_code(f"int main() {{\n{statement}\n}}\n", "c", FixOptions(beam=0))
    assert meant in repair.guesses[0].repaired


def test_declarations_in_another_order_are_one_repair():
    code = "int main() {\n  int i;\n  j = i = 0;\n}\n"
    unit = Toolchain().unit(code, "c")

    def declared(line):
        return new_declarations(unit, code.replace("int i;", line))

    assert declared("int i, j;") == declared("int j, i;") == declared("int i; int j;") == {"int j"}
    assert declared("int i; float j = 1;") == {"float j = 1"}
    assert declared("int i, j; i = 2;") == declared("long i, j;") == set()
