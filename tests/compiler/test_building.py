import pytest
from repairforge.compiler import Compiler, CompilerFailedError, Toolchain
from repairforge.compiler.diagnostics import Kind
from repairforge.compiler.driver import EXECUTABLE
from repairforge.schemas import Diagnostic

PRELUDE = "#include <cstdio>\n#include <vector>\n"


def link(compiler, code, language="c", *flags):
    return compiler.link(compiler.toolchain.unit(code, language).with_flags(*flags))


def result(compiler, body):
    unit = compiler.toolchain.unit(f"{PRELUDE}{body}\n", "cpp")
    with compiler.scratch() as folder:
        if error := compiler.build(unit, folder):
            return error.line or error.kind
        program = folder / EXECUTABLE
        return compiler.driver("cpp").sealed(program).run([str(program)], folder).stdout


def test_one_server_builds_programs_that_run(any_compiler):
    expected = {
        'int main() { puts("one"); }': b"one\n",
        'std::vector<int> v(3, 7); int main() { printf("%d", v[2]); }': b"7",
        'int main() { try { throw 2.5; } catch (double d) { printf("%.1f", d); } }': b"2.5",
        "int main() { return missing; }": 3,
        "template <class T> int f(T t) { return t.size; }\nint main() { return f(1); }": 3,
        "int f(); int main() { return f(); }": Kind.UNDEFINED_REFERENCE,
        'int main() { puts("two"); }': b"two\n",
    }
    before = any_compiler.plain_compiles
    assert {body: result(any_compiler, body) for body in expected} == expected
    assert any_compiler.plain_compiles == before


@pytest.mark.parametrize(
    "code",
    [
        "#include <math.h>\nint main(int n, char **v) { return cos(n); }\n",
        "int table[1 << 20] = {1};\nint main(void) { return table[3]; }\n",
    ],
    ids=["maths library", "object file over the limit on messages"],
)
def test_a_whole_program_links(any_compiler, code):
    assert link(any_compiler, code).error is None


def test_a_compiler_error_keeps_its_place(compiler):
    error = link(compiler, "int main(void) {\n  return 0\n}\n").error
    assert error == Diagnostic(2, 11, "expected ‘;’ before ‘}’ token")


@pytest.mark.parametrize(
    ("code", "language", "symbols"),
    [
        ('int main(void) { pritnf("a"); pritnf("b"); scnaf("c"); }\n', "c", ("pritnf", "scnaf")),
        ("int helper(void) { return 1; }\n", "c", ("main",)),
        ("struct S { void f(int); };\nint main() { S().f(1); }\n", "cpp", ("S::f(int)",)),
    ],
)
def test_undefined_symbols_are_reported(compiler, code, language, symbols):
    for linked in (
        link(compiler, code, language),
        compiler.examine(compiler.toolchain.unit(code, language)),
    ):
        assert linked.undefined == symbols
        assert linked.error == Diagnostic(None, None, f"undefined reference to ‘{symbols[0]}’")


def test_warnings_come_with_an_executable(compiler):
    unit = compiler.toolchain.unit("int main(int n, char **v) {\n  n == 1;\n}\n", "c")
    for build in (compiler.link, compiler.examine):
        linked = build(unit.with_flags("-Wunused-value"))
        assert linked.error is None
        assert linked.warnings == (Diagnostic(2, 5, "statement with no effect [-Wunused-value]"),)


def test_notes_and_hints_come_on_request(any_compiler):
    twice = any_compiler.toolchain.unit("int a = 1;\nint a = 2;\n", "cpp")
    assert [note.line for note in any_compiler.first_error(twice, detailed=True).notes] == [1]
    for line, prelude in enumerate(("", "#include <cstddef>\n", "\n#include <cstddef>\n"), 2):
        unended = twice.with_text(prelude + "int f() {\n  return 0\n}\n")
        hints = any_compiler.first_error(unended, detailed=True).fix_its
        assert hints == ((line, 11, line, 11, ";"),)


def test_the_assembler_cannot_read_the_users_files(compiler, tmp_path):
    (private := tmp_path / "private").write_text("words")
    code = f'__asm__(".incbin \\"{private}\\"");\nint main(void) {{ return 0; }}\n'
    assert link(Compiler(Toolchain(sandbox=False)), code).error is None
    assert "file not found" in link(compiler, code).error.message


def test_an_assembler_that_never_ends_gives_no_verdict():
    code = '__asm__(".rept 30000\\n.rept 30000\\n.set x, 1\\n.endr\\n.endr");\nint main(void) {}\n'
    # Which limit it meets first depends on the speed of the machine.
    with pytest.raises(CompilerFailedError, match=r"no answer in 2 s|out of memory"):
        link(Compiler(Toolchain(timeout=2)), code)
