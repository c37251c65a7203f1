"""Private text is stored only as far as the compiler needs it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repairforge.project.redaction import redact
from repairforge.project.usage import Usage


def redacted(public, private="", flags=()):
    usage = Usage()
    usage.add(public)
    found = redact({"p.h": private}, flags, usage, lambda name: name == "my.h")
    return " ".join(found.texts["p.h"].split()), found.of(flags)


@pytest.mark.parametrize(
    ("public", "private", "stored"),
    [
        ("puts(KEY);", '#define KEY "s3cr3t" // s3cr3t\n#define OTHER 1', '#define KEY ""'),
        ("f(KEY);", '#define KEY R"x(s3cr3t)x" L"s3"', '#define KEY "" L""'),
        ("f(PIN);", "#define PIN 48151623UL", "#define PIN 2UL"),
        (
            "int a[SLOTS];",
            "#define SLOTS (N + 16)\n#define N 4",
            "#define SLOTS (N + 16) #define N 4",
        ),
        ("#define V W\n#if V > 3\n#endif", "#define W 20260101", "#define W 20260101"),
        ("#ifdef PIN\n#endif", "#define PIN 4711", "#define PIN 2"),
        ("f(DIR);", "#define DIR /home/ann/f", "#define DIR DIR"),
        ("#define S(x) #x\n#define T(x) S(x)\nT(PW) admin", "#define PW admin", "#define PW PW"),
        ("T x;", "#define T unsigned long", "#define T unsigned long"),
        ("", '#ifndef PW\n#define PW "s3cr3t"\n#endif\n#error s3cr3t', ""),
        ("A", "#ifndef G\n#define G\n#define A\n#endif", "#ifndef G #define G #define A #endif"),
        ("k", "int acme_id = 7; const char k[] = {9, 8, 7, 6, 5};", "const char k[] = {2 };"),
        ("B", "enum { A = 0x5ec, B = 4 };", "enum { A , B = 4 };"),
        ("f", 'extern "C" { int f(char n[32]); int g(); }', 'extern "C" { int f(char n[32]); }'),
        (
            "c",
            "struct S { int n; }; struct S c = {'z'};",
            "struct S { int n; }; struct S c = {'\\1'};",
        ),
        (
            "f<int>();",
            "#define NS_BEGIN namespace v9 {\nNS_BEGIN\nint unused;\n"
            "template <class T> int f() { return 8 + 4711; }",
            "#define NS_BEGIN namespace v9 { NS_BEGIN template <class T> int f() { return 8 + 2; }",
        ),
        ("", '"line one"\n"line two"', '"" ""'),
        ("", "0x12, 0x34, 0x56,\n0x78, 0x9a", "2"),
        (
            "#define ON(x) CONFIG_##x\nON(NET)",
            "#define CONFIG_NET 1\n#define CONFIG_Z 1",
            "#define CONFIG_NET 1",
        ),
        ("#include FILE", '#define FILE "my.h"', '#define FILE "my.h"'),
        ("", '#include "/home/ann/x.h"\n#line 1 "/home/ann"\n#pragma message "x"', ""),
    ],
)
def test_a_private_header(public, private, stored):
    assert redacted(public, private)[0] == stored


def test_flags():
    flags = [
        '-DKEY="abc"',
        "-DUNUSED=5",
        "-DOFF",
        "-DON",
        "-D_POSIX_C_SOURCE=200809L",
        "-DF(x)=x+99",
    ]
    kept = ('-DKEY=""', "-DON", "-D_POSIX_C_SOURCE=200809L", "-DF(x)=x+2", "-O2")
    assert redacted("KEY ON F(1)", flags=[*flags, "-UGONE", "-O2"])[1] == kept


@given(
    st.text("abcXYZ019 /:@\"'\\#()+-.,{}<>=;*", max_size=20),
    st.sampled_from(['"{}"', "{}", "'{}'"]),
)
def test_no_value_survives_whatever_surrounds_it(noise, form):
    value = form.format(f"{noise}hunter2{noise}")
    text, flags = redacted("puts(KEY);", f"#define KEY {value}\n", [f"-DKEY={value}"])
    assert "hunter2" not in f"{text}{flags}"
