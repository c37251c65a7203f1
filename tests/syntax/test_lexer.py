import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.syntax import blank_comments, code_tokens, lex, spellings

PIECES = [
    "\\\n",
    "\n",
    " ",
    "/*",
    "*/",
    "//",
    '"',
    "'",
    'R"x(',
    ')x"',
    "#",
    "a",
    "1",
    "é",
    "\\",
    ">",
]
texts = st.one_of(st.text(), st.lists(st.sampled_from(PIECES)).map("".join))


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("a>>=b>>c", ["a", ">>=", "b", ">>", "c"]),
        ("1'000'000+0x1p-3f+.5e+2", ["1'000'000", "+", "0x1p-3f", "+", ".5e+2"]),
        ('R"x(a")\n//b)x" c', ['R"x(a")\n//b)x"', "c"]),
        ("u8\"a\\\"b\" L'\\''", ['u8"a\\"b"', "L'\\''"]),
        ("in\\\nt x +\\\n= 1", ["int", "x", "+=", "1"]),
        ("a // b \\\n c\nd /* e\n */ f", ["a", "d", "f"]),
        ('größe = "привет"; // 好', ["größe", "=", '"привет"', ";"]),
        ('puts("open);\nx', ["puts", "(", '"', "open", ")", ";", "x"]),
        ("p->*q::r...", ["p", "->*", "q", "::", "r", "..."]),
    ],
)
def test_tokens(code, expected):
    assert spellings(code) == expected


def test_a_directive_runs_to_the_end_of_its_spliced_line():
    code = "/* c */ #define A(x) \\\n  #x /* d\n */ 1\nint a; # b\n%:undef A"
    outside = [(token.text, token.line) for token in code_tokens(code) if not token.in_directive]
    assert outside == [("int", 4), ("a", 4), (";", 4), ("#", 4), ("b", 4)]


@given(texts)
def test_any_text_is_covered_exactly(code):
    tokens = list(lex(code))
    assert "".join(code[token.start : token.end] for token in tokens) == code
    assert all(token.line == code.count("\n", 0, token.start) + 1 for token in tokens)
    assert spellings(code) == [token.text for token in code_tokens(code)]


def test_blanking_comments_keeps_every_token_on_its_line():
    code = 'int/*by A\nand B*/x; // A\nchar *s = "// kept";\n'
    assert blank_comments(code) == 'int/* \n*/x; //\nchar *s = "// kept";\n'
