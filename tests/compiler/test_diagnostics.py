import pytest
from repairforge.compiler import Toolchain, Unit, error_class
from repairforge.compiler.flags import parse_command
from repairforge.compiler.prelude import split_prelude
from repairforge.schemas import RepairforgeError

STRICT = Toolchain().flags("c", strict_calls=True)
SORTS_STRUCTS = "#include <algorithm>\nstruct P {} p[2];\nint main() {\n  std::sort(p, p + 2);\n}\n"


@pytest.mark.parametrize("fast", [True, False])
@pytest.mark.parametrize(
    ("code", "language", "line", "message"),
    [
        ("int main() {\n  pritnf(1);\n}\n", "c", 2, "[-Werror=implicit-function-declaration]"),
        ("#include <stdio.h>\nint main() {\n  return 0;\n", "c", 3, "at end of input"),
        ('#warning "error: not this"\nint x = y;\n', "c", 2, "‘y’ undeclared"),
        ("int a;\nint FILE;\n#include <stdio.h>\n", "c", 3, "redeclared"),
        ("#include <stdio.h>\nint main() {\n  int EOF;\n}\n", "c", 3, "expected identifier"),
        ("#define N 1 +\n#include <stdio.h>\n\nint a[N];\n", "c", 4, "expected expression"),
        ("#include <missing.h>\n", "c", 1, "No such file"),
        (SORTS_STRUCTS, "cpp", 4, "no match for ‘operator<’"),
    ],
)
def test_the_first_error_is_placed_in_the_program(compiler, code, language, line, message, fast):
    flags = STRICT if language == "c" else compiler.toolchain.flags(language)
    error = compiler.first_error(Unit(code, language, flags), fast=fast)
    assert error.line == line
    assert message in error.message


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("expected ‘;’ before ‘return’", "expected ‘;’"),
        ("‘n’ undeclared (first use in this function); did you mean ‘m’?", "_ undeclared"),
        ("invalid operands to binary % (have ‘float’ and ‘int’)", "invalid operands to binary %"),
        ("cannot convert ‘ll’ {aka ‘long int’} to ‘int*’ [-fpermissive]", "cannot convert _ to _"),
        ("incompatible type for argument 2 of ‘f’", "incompatible type for argument N of _"),
        ('missing terminating " character', 'missing terminating " character'),
    ],
)
def test_error_class(message, expected):
    assert error_class(message) == expected


@pytest.mark.parametrize(
    ("code", "prelude", "body"),
    [
        ("// a\n# include <a.h> /* b */\n\nint x;\n", "#include <a.h>\n", "\n\n\nint x;\n"),
        ("#include <a>\nint x;\n#include <b>\n", "#include <a>\n", "\nint x;\n#include <b>\n"),
        ("/*\n#include <a>\n*/\n", "", "/*\n#include <a>\n*/\n"),
        ("// \\\n#include <a>\n", "", "// \\\n#include <a>\n"),
        ("#if 0\n#include <a>\n", "", "#if 0\n#include <a>\n"),
        (
            "#if A\n#include <a>\n#endif\n",
            '#line 1 "<stdin>"\n#if A\n#include <a>\n#endif\n',
            "\n\n\n",
        ),
        ("#pragma once\n#include <a>\n", "", "#pragma once\n#include <a>\n"),
        ("#define A\n#include <a>\nx", '#line 1 "<stdin>"\n#define A\n#include <a>\n', "\n\nx"),
    ],
)
def test_the_prelude_is_exactly_the_leading_includes(code, prelude, body):
    assert split_prelude(code) == (prelude, body)


def test_a_recorded_command_parses_back():
    tools = Toolchain(cc="/opt/bin/gcc-14", cflags=("-DNAME=a b", "-O2"), include=("/a/my lib",))
    flags = tools.flags("c", strict_calls=True)
    assert parse_command(tools.command("c", flags), "c") == ("gcc-14", flags)


@pytest.mark.parametrize(
    "start",
    [
        *("sh -c true", "./gcc", "/usr/bin/gcc", "LC_ALL=C gcc", "gcc; true", "gcc 'open"),
        *("gcc -fplugin=x.so", "gcc -wrapper true", "gcc @options", "gcc -B.", "gcc -specs=x"),
        *("gcc -o out", "gcc -I/etc", "gcc -I..", "gcc -include x", "gcc -Wp,-MD,x", "gcc x.c"),
    ],
)
def test_a_strangers_command_is_refused(start):
    with pytest.raises(RepairforgeError, match="Refusing"):
        parse_command(f"{start} -x c -", "c")


@pytest.mark.parametrize("fast", [True, False])
def test_a_promoted_warning_is_worded_as_a_plain_compile_words_it(any_compiler, fast):
    unit = any_compiler.toolchain.unit("int main(void) { return prinf(1); }\n", "c")
    unit = unit.with_flags("-Werror=implicit-function-declaration")
    plain = any_compiler.driver("c").compile(unit).error
    assert "prinf" in plain.message
    assert any_compiler.first_error(unit, fast=fast) == plain
