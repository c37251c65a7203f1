from collections import Counter
from itertools import islice
from random import Random

import pytest
from repairforge.perturb import draw_variants, load_mix

# The module, the action, a program, and one thing that it may become.
CHANGES = [
    ("syntax", "delete", "int f() { return 0; }", "int f() { return 0 }"),
    ("syntax", "delete", 'int f() { puts("a"); }', 'int f() { puts("a); }'),
    ("syntax", "insert", "int a;", "int a,;"),
    ("syntax", "replace", "int a[2];", "int a(2];"),
    ("syntax", "replace", "char c = 'a';", "char c = 'a\";"),
    ("id_type", "delete", "int f() { long long n = 0; }", "int f() { n = 0; }"),
    ("id_type", "insert", "void f(int n) { n = 1; }", "void f(int n) { int n = 1; }"),
    ("id_type", "replace", "unsigned int n;", "double n;"),
    ("id_type", "replace", "typedef int T; T n;", "typedef int T; char n;"),
    ("id_typo", "delete", "int f(int n) { return n; }", "int f(int n) { return; }"),
    ("id_typo", "insert", "int f(int n) { return n; }", "int f(int n) { return i n; }"),
    ("id_typo", "replace", "int f(int n) { return n; }", "int f(int n) { return k; }"),
    ("keyword", "delete", "void f() { if (1) f(); }", "void f() { (1) f(); }"),
    ("keyword", "insert", "void f() { f(); }", "void f() { else f(); }"),
    ("keyword", "replace", "void f() { while (1); }", "void f() { for (1); }"),
    ("keyword", "replace", 'void f() { puts(""); }', 'void f() { scanf(""); }'),
]


@pytest.mark.parametrize(("module", "action", "before", "after"), CHANGES)
def test_changes(outcomes, module, action, before, after):
    assert after in outcomes(module, action, before, draws=1000)


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("syntax", {"int  n /* a; b */;", "int  n /* a; b */ = 1"}),
        ("id_type", {"n /* a; b */ = 1;"}),
        ("id_typo", {"int  /* a; b */ = 1;"}),
        ("keyword", set()),
    ],
)
def test_only_its_own_tokens_go_and_comments_and_spacing_stay(outcomes, module, expected):
    found = outcomes(module, "delete", "int  n /* a; b */ = 1;")
    assert {code.replace("*/ 1;", "*/;") for code in found} == expected


def test_a_dropped_line_leaves_no_blank(outcomes):
    assert "void f() {\n  f();\n" in outcomes("syntax", "delete", "void f() {\n  f();\n}\n")


@pytest.mark.parametrize(
    ("name", "shares"),
    [
        ("paper", {"syntax": 0.30, "id_type": 0.50, "id_typo": 0.15, "keyword": 0.05}),
        ("released", {"syntax": 0.30, "id_type": 0.15, "id_typo": 0.50, "keyword": 0.05}),
    ],
)
def test_shares_over_10000_draws_match_the_mix(sources, name, shares):
    mix, rng = load_mix(name), Random(1)
    variants = [one for s in sources[:100] for one in islice(draw_variants(s, mix, rng), 100)]
    modules = Counter(mistake.module for one in variants for mistake in one.mistakes)
    sizes = Counter(len(one.mistakes) for one in variants)
    assert len(variants) == 10_000
    assert {key: n / modules.total() for key, n in modules.items()} == pytest.approx(
        shares, abs=0.01
    )
    assert sizes == pytest.approx(dict.fromkeys(range(1, 6), 2000), abs=150)
