import pytest
from repairforge.compiler import CompilerFailedError, Toolchain
from repairforge.compiler.driver import Driver
from repairforge.compiler.linker import link


@pytest.fixture(scope="module")
def build(compiler):
    def run(code, language="c", *flags):
        return link(compiler.driver(language), (*compiler.toolchain.flags(language), *flags), code)

    return run


@pytest.mark.parametrize(
    "code",
    [
        "#include <math.h>\nint main(int n, char **v) { return cos(n); }\n",
        "int table[1 << 20] = {1};\nint main(void) { return table[3]; }\n",
    ],
    ids=["maths library", "object file over the limit on messages"],
)
def test_a_whole_program_links(build, code):
    assert build(code).error is None


def test_a_compiler_error_keeps_its_place(build):
    assert build("int main(void) {\n  return 0\n}\n").error == (
        2,
        11,
        "expected ‘;’ before ‘}’ token",
    )


@pytest.mark.parametrize(
    ("code", "language", "symbols"),
    [
        ('int main(void) { pritnf("a"); pritnf("b"); scnaf("c"); }\n', "c", ("pritnf", "scnaf")),
        ("int helper(void) { return 1; }\n", "c", ("main",)),
        ("struct S { void f(int); };\nint main() { S().f(1); }\n", "cpp", ("S::f(int)",)),
    ],
)
def test_undefined_symbols_are_reported(build, code, language, symbols):
    linked = build(code, language)
    assert linked.undefined == symbols
    assert linked.error == (None, None, f"undefined reference to ‘{symbols[0]}’")


def test_warnings_come_with_an_executable(build):
    linked = build("int main(int n, char **v) {\n  n == 1;\n}\n", "c", "-Wunused-value")
    assert linked.error is None
    assert linked.warnings == ((2, 5, "statement with no effect [-Wunused-value]"),)


def test_the_assembler_cannot_read_the_users_files(build, tmp_path):
    (private := tmp_path / "private").write_text("words")
    code = f'__asm__(".incbin \\"{private}\\"");\nint main(void) {{ return 0; }}\n'
    assert link(Driver(Toolchain(sandbox=False), "c"), (), code).error is None
    assert "file not found" in build(code).error.message


def test_an_assembler_that_never_ends_gives_no_verdict():
    code = '__asm__(".rept 30000\\n.rept 30000\\n.set x, 1\\n.endr\\n.endr");\nint main(void) {}\n'
    # Which limit it meets first depends on the speed of the machine.
    with pytest.raises(CompilerFailedError, match=r"no answer in 2 s|out of memory"):
        link(Driver(Toolchain(timeout=2), "c"), (), code)
