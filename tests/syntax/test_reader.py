from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.syntax import Cursor, Source, spellings
from repairforge.syntax.c_parser import declared_places
from repairforge.syntax.outline import Outline
from repairforge.syntax.reader import Reader

WORDS = [
    *"xy<>(){}[],;=*&:1~",
    "API",
    "int",
    "typedef",
    "struct",
    "enum",
    "for",
    "if",
    "else",
    "do",
]
WORDS += ["using", "vector", "::", "template", "namespace", "operator", "try", "catch", "auto"]
WORDS += ["public :", "requires", "int f ( ) {", "struct S {", "( )", "{ }", "case", ">>", "const"]
TOKENS = st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join)
LANGUAGES = st.sampled_from(["c", "cpp"])


def shape(code):
    def of(node):
        return f"{node.form}({' '.join(map(of, node.children))})" if node.children else node.form

    return " ".join(map(of, Reader(Cursor(spellings(code))).read().children))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("int n; int f();", "simple simple"),
        (
            "namespace a { struct S { S() : n{1} {} }; }",
            "simple(scope(simple(scope(function(block)))))",
        ),
        ("void f() { if (a) b; else { c; } }", "function(block(control(simple block(simple))))"),
        ("void f() { do x; while (a); y; }", "function(block(control(simple) simple))"),
        ("void f() { case 1: out: x; }", "function(block(simple))"),
        ("void f() { rep(i, n) x; y; }", "function(block(control(simple) simple))"),
        ("void f() try {} catch (...) {}", "function(block block)"),
        ("auto f = [] { x; }; int a[] = {1};", "simple(block(simple)) simple"),
        ("BEGIN_NS template <class T> void f() {} }", "simple function(block) simple"),
    ],
)
def test_the_tree(code, expected):
    assert shape(code) == expected


@pytest.mark.parametrize(
    ("phrase", "code", "expected"),
    [
        ("angles_end", "<int, vector<int>> v", "< int , vector < int >>"),
        ("angles_end", "<(a > b)> c", "< ( a > b ) >"),
        ("angles_end", "< b || c > d", ""),
        ("angles_end", "<int>> v", ""),
        ("type_end", "unsigned long *p", "unsigned long"),
        ("type_end", "std::map<K, V>::iterator it", "std :: map < K , V > :: iterator"),
        ("type_end", "struct node *p", "struct node"),
        ("type_end", "return x", ""),
        ("operand_end", "a[i].size() + 1", "a [ i ] . size ( )"),
        ("operand_end", "-a", ""),
        ("expression_end", "pair<int, int>(1, 2), b", "pair < int , int > ( 1 , 2 )"),
        ("expression_end", "a < b, c > d)", "a < b"),
        ("statement_end", "if (a) { b; } c;", "if ( a ) { b ; }"),
    ],
)
def test_where_a_phrase_ends(phrase, code, expected):
    cursor = Cursor(spellings(code))
    assert " ".join(cursor.texts[: getattr(cursor, phrase)(0)]) == expected


def test_an_operand_is_found_from_its_last_token():
    cursor = Cursor(spellings("if (x) (a)->b[1]"))
    assert cursor.operand_start(len(cursor.texts) - 1) == 4
    assert cursor.operand_start(0) is None


@settings(max_examples=600)
@given(TOKENS, LANGUAGES)
def test_any_tokens_give_a_tree_of_nested_ordered_spans(code, language):
    texts = spellings(code)
    tree = Reader(Cursor(texts, language)).read()
    for node in tree.walk():
        bounds = [
            node.start,
            *(at for one in node.children for at in (one.start, one.end)),
            node.end,
        ]
        assert all(a <= b for a, b in pairwise(bounds))
    assert sorted(at for node in tree.walk() for at in node.own_tokens()) == [*range(len(texts))]


@settings(max_examples=600)
@given(TOKENS, LANGUAGES)
def test_any_tokens_give_an_outline_that_points_at_them(code, language):
    source = Source(code, language)
    outline = source.outline
    for one in (*outline.variables, *outline.functions, *outline.enumerators, *outline.aliases):
        assert source.text(one.index) == one.name != ""
    assert all(source.written(span) for span in outline.types)
    assert all(one.index in one.span and source.written(one.span) for one in outline.variables)
    assert all(source.text(at) == meant.name for at, meant in source.uses.items())


TYPES = st.sampled_from(["int", "unsigned long", "T", "struct s", "std::map<K, vector<V>>", "FILE"])
DECLARATORS = st.tuples(
    st.sampled_from(["", "*", "* const ", "**"]),
    st.sampled_from(["", "[N]", " = 0", " = f(a, b)", "[2] = {1, 2}", " = a < b"]),
)


@given(
    st.sampled_from(["", "static ", "const ", "API extern const "]),
    TYPES,
    st.lists(DECLARATORS, min_size=1, max_size=3),
    st.sampled_from(
        [("%s", "global"), ("struct S { %s };", "member"), ("void f() { %s }", "local")]
    ),
)
def test_a_declaration_is_read_back_as_it_was_put_together(specifiers, written, parts, where):
    spans = [f"{marks}v{number}{rest}" for number, (marks, rest) in enumerate(parts)]
    source = Source(where[0] % f"{specifiers}{written} {', '.join(spans)};", "cpp")
    found = [
        (source.written(v.type), source.written(v.span), v.place) for v in source.outline.variables
    ]
    assert found == [(written, span, where[1]) for span in spans]


def test_token_rules_alone_agree_with_pycparser(samples):
    sources = [Source(code, "c") for name, code in samples.items() if name.endswith(".c")]
    parsed = [
        (one, places) for one in sources if (places := declared_places(one.tokens, one.macros))
    ]
    assert len(parsed) > 20
    for source, places in parsed:
        outline = Outline(Reader(source.cursor))
        found = {one.index for one in (*outline.variables, *outline.functions, *outline.aliases)}
        assert found == places, source.code


@pytest.mark.parametrize("opening", ["{", "(", "if (a)", "namespace a {", "struct S {", "f([]{ x;"])
def test_deep_nesting_is_read_without_running_out_of_stack(opening):
    closing = "".join({"{": "}", "(": ")"}.get(one, "") for one in opening[::-1] if one in "{(")
    for head in ("", "void f() {"):
        code = f"int first; {head} {opening * 600} x; {closing * 600} }}"
        assert Source(code, "cpp").outline.variables[0].name == "first"
