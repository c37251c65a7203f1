"""One mistake means the same under every compiler that is installed."""

import os
import shutil
import subprocess
from functools import cache

import pytest
from repairforge.compiler import Compiler, Toolchain
from repairforge.compiler.diagnostics import (
    FixIt,
    Kind,
    error_class,
    errors_in_log,
    parse,
    read_error,
    read_warnings,
    standard_wording,
)
from repairforge.schemas import Diagnostic

# More compilers can be named, as in OTHER_COMPILERS="/opt/conda/bin/gcc /opt/conda/bin/clang".
NAMES = ["gcc", "clang", *os.environ.get("OTHER_COMPILERS", "").split()]
COMPILERS = [(name, "C") for name in NAMES] + [("gcc", "C.UTF-8")]


@cache
def output_of(name, locale, code, language):
    dialect = ["-std=c99", "-xc"] if language == "c" else ["-std=gnu++17", "-xc++"]
    flags = ["-fsyntax-only", "-fdiagnostics-parseable-fixits", "-Wunused-value"]
    command = [name, *flags, "-Werror=implicit-function-declaration", *dialect, "-"]
    env = os.environ | {"LC_ALL": locale}
    return subprocess.run(command, input=code, capture_output=True, text=True, env=env).stderr


@pytest.fixture(params=COMPILERS, ids="-".join)
def printed(request):
    if not shutil.which(request.param[0]):
        pytest.skip(f"{request.param[0]} is not installed")
    return lambda code, language: output_of(*request.param, code, language)


@pytest.mark.parametrize(
    ("code", "language", "kind", "arguments", "expected_class"),
    [
        ("void f() { total++; }", "c", Kind.UNDECLARED, {"name": "total"}, "_ undeclared"),
        ("int x = total;", "cpp", Kind.UNDECLARED, {"name": "total"},
            "_ was not declared in this scope"),
        ("int f(void) { return 0 }", "c", Kind.EXPECTED, {"expected": ";"}, "expected ‘;’"),
        ("int f(void) { return mine(); }", "c", Kind.UNDECLARED_FUNCTION, {"name": "mine"},
            "implicit declaration of function _"),
        ("struct S { int a; } s; int x = s.zzz;", "cpp", Kind.NO_MEMBER, {"name": "zzz"},
            "_ has no member named _"),
        ("int f(int a); int g(void) { return f(); }", "c", Kind.TOO_FEW_ARGUMENTS, {},
            "too few arguments to function _"),
        ("int x = 2n;", "c", Kind.INVALID_SUFFIX, {}, "invalid suffix _ on integer constant"),
        ("#define F(a) a\nint x = F(1, 2);", "c", Kind.OTHER, {},
            "macro _ passed N arguments, but takes just N"),
        ("#include <nowhere.h>", "c", Kind.HEADER_NOT_FOUND, {"name": "nowhere.h"},
            "nowhere.h: No such file or directory"),
        ("class A { int a; } o; int x = o.a;", "cpp", Kind.INACCESSIBLE, {},
            "_ is private within this context"),
    ],
)  # fmt: skip
def test_a_mistake_has_one_meaning(printed, code, language, kind, arguments, expected_class):
    error = read_error(printed(code + "\n", language), language)
    assert (error.kind, error.line) == (kind, code.count("\n") + 1)
    assert arguments.items() <= error.arguments.items()
    assert error_class(error.message, language) == expected_class


def test_an_error_in_a_header_is_placed_where_the_program_led_to_it(printed):
    error = read_error(printed("int a;\nint size_t;\n#include <stddef.h>\n", "c"), "c")
    assert (error.line, error.is_in_program) == (3, False)
    header = '# 1 "lib.h" 1\ntemplate <class T> void f(T t) { t.no(); }\n# 2 "<stdin>" 2\n'
    assert read_error(printed(header + "\nvoid g() { f(1); }\n", "cpp"), "cpp").line == 3


def test_notes_fix_its_and_flags(printed):
    error = read_error(printed("int f() {\n  int a;\n  int a;\n}\n", "cpp"), "cpp")
    assert [(note.line, note.kind) for note in error.notes] == [(2, Kind.DECLARED_HERE)]
    error = read_error(printed("int f(void) {\n  return 0\n}\n", "c"), "c")
    assert error.fix_its == (FixIt(2, 11, 2, 11, ";"),)
    output = printed('void f(void) {\n"a.c:1:1: error: forged";\n}\n', "c")
    assert read_error(output, "c") is None
    assert [(it.line, it.flag) for it in read_warnings(output, "c")] == [(2, "unused-value")]


@pytest.mark.parametrize(
    ("message", "following", "wording"),
    [
        ("expected ';' after expression", "return", "expected ‘;’ before ‘return’"),
        ("expected ')'", "7", "expected ‘)’ before numeric constant"),
        ("expected expression", "else", "‘else’ without a previous ‘if’"),
        ("stray '\\' in program", None, "stray ‘\\’ in program"),
        ("storage size of 'a' isn't known", None, "storage size of ‘a’ isn’t known"),
        ("operator '+' has no right operand", None, "operator '+' has no right operand"),
        ("#error use 'this'", None, "#error use 'this'"),
    ],
)
def test_the_standard_wording_is_that_of_gcc_12(message, following, wording):
    assert standard_wording(message, "c", following) == wording


def test_a_parsed_diagnostic_is_still_three_values():
    stored = Diagnostic(1, 2, "use of undeclared identifier 'n'; did you mean 'm'?")
    parsed = parse(stored, "cpp")
    assert (parsed, dict(parsed.arguments)) == (stored, {"name": "n", "suggestion": "m"})


def test_a_build_log_gives_every_error_with_its_file():
    log = (
        "[1/2] Building\r\n\x1b[01m\x1b[Ksrc/a.c:3:5:\x1b[m\x1b[K \x1b[01;31m\x1b[Kerror: \x1b[m"
        "expected expression\r\nb.h:9:1: error: unknown type name 'T'\nmake: *** Error 1\n"
    )
    found = [(it.file, it.line, it.kind) for it in errors_in_log(log, "c")]
    assert found == [("src/a.c", 3, Kind.EXPECTED), ("b.h", 9, Kind.UNKNOWN_TYPE)]


NESTED = """\
<stdin>:7:15: error: no matching function for call to 'f(int, int, int)'
  • there are 2 candidates
In file included from <stdin>:1:
    • candidate 1: 'int f(int, int)'
      a.h:4:5:
          4 | int f(int a, int b);
            |     ^
      • candidate expects 2 arguments, 3 provided
    • candidate 2: 'int f(char*)'
      <stdin>:5:5:
fix-it:"<stdin>":{5:1-5:2}:"x"
      • candidate expects 1 argument, 3 provided
<stdin>:9:18: error: conflicting declaration 'char n'
<stdin>:9:6: note: previous declaration as 'int n'
"""


@pytest.mark.parametrize("bullet", "•*")
def test_nested_notes_read_as_plain_ones(bullet):
    error = read_error(NESTED.replace("•", bullet), "cpp")
    assert [(note.file, note.line, note.wording) for note in error.notes] == [
        ("a.h", None, "candidate: ‘int f(int, int)’"),
        ("a.h", None, "candidate expects 2 arguments, 3 provided"),
        ("<stdin>", 5, "candidate: ‘int f(char*)’"),
        ("<stdin>", 5, "candidate expects 1 argument, 3 provided"),
    ]
    assert (error.fix_its, error.notes[2].fix_its) == ((), (FixIt(5, 1, 5, 2, "x"),))


def test_every_compiler_points_at_the_candidates(any_compiler):
    code = "int f(int, int);\nint f(char*);\nint x = f(1, 2, 3);\n"
    error = any_compiler.first_error(any_compiler.toolchain.unit(code, "cpp"), detailed=True)
    assert {note.line for note in error.notes if note.kind == Kind.CANDIDATE} == {1, 2}


def test_a_compiler_newer_than_any_tested_is_named_once(wrapper, caplog):
    newer = wrapper('case "$*" in *-dM*) echo "#define __GNUC__ 99";; esac')
    for _ in range(2):
        Compiler(Toolchain(cc=newer)).driver("c")
    assert caplog.text.count("gcc 99 is newer than any") == 1
