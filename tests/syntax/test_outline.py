import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.syntax import Source

C = """#include <stdio.h>
#define ll long long
typedef struct node { int key; } item;
enum { RED };
int twice(int n);
int twice(int n) {
    item *p, cells[2];
    for (ll i = 0; i < n; i++)
        p->key = i;
    { size_t n = 1; n++; }
    return n;
}
"""
CPP = """using namespace std;
typedef pair<int, int> pii;
struct P { int x; };
int f(const vector<vector<int>> &grid, P p) {
    map<string, pii>::iterator it, other;
    for (auto row : grid) { unsigned long k = 0; }
    return p.x;
}
"""


def declared(source):
    return [
        (one.name, one.role, source.tokens[one.scope_end].line)
        for one in source.outline.declarations
    ]


def types(source):
    return [source.written(span) for span in source.outline.types]


def test_c_declarations_and_scopes_come_from_pycparser():
    source = Source(C, "c")
    assert source.outline.method == "pycparser"
    assert declared(source) == [
        *[("key", "member", 12), ("item", "type", 12), ("RED", "variable", 12)],
        *[("twice", "function", 12), ("n", "variable", 5)],
        *[("twice", "function", 12), ("n", "variable", 12)],
        *[("p", "variable", 12), ("cells", "variable", 12), ("i", "variable", 9)],
        ("n", "variable", 10),
    ]
    assert types(source) == ["int"] * 5 + ["item", "ll", "size_t"]


def test_a_use_means_the_innermost_declaration():
    source = Source(C, "c")
    lines = {
        source.tokens[use].line: source.tokens[meant.index].line
        for use, meant in source.uses.items()
        if meant.name == "n"
    }
    assert lines == {8: 6, 10: 10, 11: 6}


def test_finding_uses_takes_steps_in_proportion_to_the_functions():
    def steps(functions):
        code = "".join(f"int f{k}(int n) {{ int i = n; return i; }}\n" for k in range(functions))
        source, taken = Source(code, "cpp"), []
        assert source.outline.declarations

        def trace(*_):
            taken.append(None)
            return trace

        before = sys.gettrace()
        sys.settrace(trace)
        try:
            assert len(source.uses) == 2 * functions
        finally:
            sys.settrace(before)
        return len(taken)

    assert steps(200) < 11 * steps(20)


def test_cpp_follows_token_rules():
    source = Source(CPP, "cpp")
    assert source.outline.method == "token_rules"
    assert declared(source) == [
        *[("pii", "type", 8), ("P", "type", 8), ("x", "variable", 3), ("f", "function", 8)],
        *[(name, "variable", 8) for name in ("grid", "p", "it", "other")],
        *[("row", "variable", 6), ("k", "variable", 6)],
    ]
    assert {"vector<vector<int>>", "map<string, pii>::iterator", "unsigned long"} < {*types(source)}


@pytest.mark.parametrize(
    "body", ["rep(i, 3) { x++; }", "x = " + "(" * 2000 + "1" + ")" * 2000 + ";"]
)
def test_c_that_pycparser_cannot_parse_follows_token_rules(body):
    source = Source(f"int main() {{ int x; {body} }}", "c")
    assert source.outline.method == "token_rules"
    assert [one.name for one in source.outline.declarations] == ["main", "x"]


WORDS = [*"xy<>(){}[],;=*:1", "int", "typedef", "struct", "for", "using", "vector", "std", "::"]


@given(st.lists(st.sampled_from(WORDS), max_size=25), st.sampled_from(["c", "cpp"]))
def test_any_tokens_give_an_outline_that_points_at_them(words, language):
    source = Source(" ".join(words), language)
    assert all(source.text(one.index) == one.name for one in source.outline.declarations)
    assert all(source.written(span) for span in source.outline.types)
