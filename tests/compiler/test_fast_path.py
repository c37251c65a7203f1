"""The fast path must never change a verdict."""

from contextlib import suppress
from itertools import islice
from random import Random

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repairforge.compiler import Compiler, Unit
from repairforge.compiler.serving.pool import ServerPool
from repairforge.perturb import draw_variants, load_mix
from repairforge.syntax import Source

UNUSUAL_C = [
    "int main() { return 0; }",
    "#include <math.h>\ndouble a = 1.5e300 * 3.25;\nint b = sqrt(2.0) c;\n",
    "#include <stdio.h>\nint x;\n#include <stdlib.h>\nsize_t y = EXIT_FAILURE z;\n",
    "#define _GNU_SOURCE\n#define BAD ) 1\n#include <string.h>\nint x = BAD;\n",
    '#pragma GCC optimize("O3")\n#include <stdio.h>\nint f() { return g; }\n',
    "#include <stdio.h>\n/* never closed\n",
    "#include <stdio.h>\n#if 1\nint x;\n",
    "#include <stdio.h>\nint a[__LINE__ == 2 ? -1 : 1];\n",
    '#include <stdio.h>\n\tchar *s = "é€" t;\n',
    '#include "repairforge-pause.h"\n',
    'int a;\n#include "/dev/stdin"\nint b = c;\n',
    "#include <stdio.h>\n" + "int v;\n" * 5000 + "int w = ;\n",
    "#include <stdio.h>\nint x;\\\n",
    "#include <stdio.h>\nint a[__INCLUDE_LEVEL__ - 1];\n",
    "int a;\n#pragma repairforge pause\nint b = c;\n",
    "\ufeffint a = b;\n",
    "#include <stdio.h>\r\nint a;\rint b = c;\n",
]
UNUSUAL_CPP = [
    "template <class T> void f(T t) { t.go(); }\nint main() { f(1); }\n",
    "struct P {};\nint main() { std::vector<P> v; std::sort(v.begin(), v.end()); }\n",
    "namespace std { template <> struct hash<int> {}; }\n",
    "int main() { int x{1.5}; }\n",
    "int main() {\n",
    "void main() {}\n",
    "int main() { return INT_MAXX + EOFF; }\n",
]
CPP_INCLUDES = "#include <algorithm>\n#include <vector>\n"
ODD_LINES = [
    *("#include <stddef.h>", "# include <limits.h> /* why */", "#include <stdint.h> // why", ""),
    *("/* two\n lines */", "// spliced \\\n#include <absent.h>", "#define WIDE \\\n  long"),
    *('#define URL "http://x" // y', "#define BAD ) 1", "#undef NULL", "#define OPEN /*\n*/ 1"),
    *("#if 0\n#include <absent.h>\n#endif", "#ifndef ABSENT\n#include <float.h>\n#endif"),
    *("#if 1", "#endif", "#else", "#error stop", "#pragma once", "#pragma GCC system_header"),
    *("#pragma pack(1)", "#pragma pack(push, 2)", '#pragma GCC optimize("O2")'),
    *('#pragma GCC diagnostic error "-Wunused-variable"', "#pragma GCC diagnostic push"),
    *('#pragma GCC diagnostic error "-Wundef"', '#pragma GCC diagnostic ignored "-Wnarrowing"'),
    *("#pragma GCC poison counter", '#pragma push_macro("BAD")', "??=define TRIGRAPH 1"),
]
ODD_BODIES = [
    "int main(void) {\n  int unused;\n  return 0;\n}\n",
    "struct s { char c; int i; };\nint a[sizeof(struct s) == 8 ? 1 : -1];\n",
    "#if UNDEFINED\n#endif\n#ifdef __OPTIMIZE__\n#error tuned\n#endif\nint counter = BAD;\n",
    "int a[] = {1.5};\nvoid *p = NULL;\nWIDE w = TRIGRAPH;\n",
]
# Every kind of place where gcc may or may not be paused, with statements long enough for it.
NESTED = """#include <cstddef>
#define otherwise else
#define EITHER otherwise
namespace outer { namespace inner {
struct Counter {
    int value_of_the_counter = 0;
    int next() {
        int the_value_before_counting = value_of_the_counter++;
        return the_value_before_counting;
    }
} the_one_counter_of_the_program;
template <class Number> Number twice(Number number) {
    Number the_result_of_doubling = number + number;
    return the_result_of_doubling;
}
} }
#include <climits>
int main() {
    int table_of_three_numbers[] = {
        1, 2, INT_MAX };
    auto add_one_to_a_number = [&](int number) {
        int the_number_with_one_more = number + 1;
        return the_number_with_one_more;
    };
    if (table_of_three_numbers[0]) add_one_to_a_number(1);
    EITHER add_one_to_a_number(outer::inner::twice(2));
    do {
        table_of_three_numbers[1] = outer::inner::twice(3);
    }
    while (table_of_three_numbers[1] < 0);
    switch (table_of_three_numbers[2]) {
        case 1: table_of_three_numbers[0] = 100000;
        default: table_of_three_numbers[1] = 200000;
    }
#ifdef INT_MAX
    try { throw table_of_three_numbers[0] + 300000; }
    catch (int) { return table_of_three_numbers[0]; }
#endif
    return table_of_three_numbers[0] + 400000;
}
"""


def variants(code, language, count):
    drawn = draw_variants(Source(code, language), load_mix("paper"), Random(1))
    return [code, *(variant.code for variant in islice(drawn, count)), code]


def disagreements(compiler, programs, language, original=None, **sharing):
    """The errors that differ from a plain compile's, and how often the fast path fell back."""
    unit = compiler.toolchain.unit(original or programs[0], language, strict_calls=True)
    compiler.next_program(unit, **sharing)
    before = compiler.plain_compiles
    fast = [compiler.first_error(unit.with_text(code)) for code in programs]
    fell_back = compiler.plain_compiles - before
    plain = [compiler.first_error(unit.with_text(code), fast=False) for code in programs]
    return [pair for pair in zip(fast, plain, strict=True) if pair[0] != pair[1]], fell_back


def test_c_variants(any_compiler, c_records):
    for record in c_records[::16]:
        assert disagreements(any_compiler, variants(record["code"], "c", 15), "c") == ([], 0)


def test_unusual_c_twice_over(any_compiler):
    assert disagreements(any_compiler, UNUSUAL_C * 2, "c")[0] == []


def test_errors_that_only_instantiation_finds(any_compiler):
    programs = [CPP_INCLUDES + body for body in UNUSUAL_CPP]
    assert disagreements(any_compiler, programs, "cpp") == ([], 0)


def test_variants_of_a_program_with_every_kind_of_nesting(any_compiler):
    assert disagreements(any_compiler, variants(NESTED, "cpp", 50), "cpp") == ([], 0)


def test_programs_that_share_a_process_leave_nothing_behind(any_compiler):
    others = NESTED.replace("outer", "other"), NESTED.replace("int main", "long twice")
    for code in (NESTED, *others):
        borrowing = code.replace("return table", "return outer::inner::twice(1) + twice() + table")
        programs = [*variants(code, "cpp", 6), borrowing]
        assert disagreements(any_compiler, programs, "cpp", in_project=True) == ([], 0)


def test_a_line_that_turns_into_an_else(any_compiler):
    last = "    return table_of_three_numbers[0] + 400000;"
    original = NESTED.replace(last, f"    if (INT_MAX > 100000000) return 1000000;\n{last}")
    programs = [original.replace(last, f"else{last}"), original.replace(last, f"    else{last}")]
    assert disagreements(any_compiler, programs, "cpp", original) == ([], 0)


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(ODD_LINES), max_size=4),
    st.sampled_from(ODD_BODIES),
    st.sampled_from(["c", "cpp"]),
)
def test_odd_preludes(any_compiler, lines, body, language):
    code = "".join(f"{line}\n" for line in lines) + "#include <stddef.h>\n" + body
    assert disagreements(any_compiler, [code], language)[0] == []


@pytest.mark.parametrize(
    ("pragma", "body", "line"),
    [
        ('GCC diagnostic error "-Wunused-variable"', ODD_BODIES[0], 4),
        ("pack(1)", ODD_BODIES[1], 4),
        ("GCC system_header", "int a[] = {1.5};\n", 3),
    ],
)
def test_a_pragma_before_the_includes_keeps_its_effect(any_compiler, pragma, body, line):
    unit = any_compiler.toolchain.unit(f"#pragma {pragma}\n#include <cstddef>\n{body}", "cpp")
    assert any_compiler.first_error(unit).line == line


def test_a_units_own_headers_and_forced_includes(any_compiler, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "config.h").write_text("typedef int number;\n")
    (tmp_path / "lib" / "api.h").write_text("number twice(number);\n")
    flags = ("-Ilib", "-includelib/config.h")
    unit = Unit('#include "api.h"\nint a = twice(1) b;\n', "cpp", flags, (str(tmp_path / "lib"),))
    before = any_compiler.plain_compiles
    assert any_compiler.first_error(unit).line == 2
    assert any_compiler.first_error(unit.with_text(unit.text.replace(" b", ""))) is None
    assert any_compiler.plain_compiles == before


def test_a_server_works_wherever_its_memory_happens_to_lie():
    with Compiler() as compiler:
        for size in range(0, 4096, 128):
            code = f"#define PADDING {'x' * size}\n#include <stddef.h>\nint x;\n"
            assert compiler.first_error(Unit(code, "c", ())) is None
        assert compiler.plain_compiles == 0


def test_full_output_is_the_plain_compiles(any_compiler, c_records):
    for code in variants(c_records[0]["code"], "c", 15):
        unit = any_compiler.toolchain.unit(code, "c")
        assert any_compiler.full_output(unit) == any_compiler.driver("c").compile(unit).output


def test_a_killed_server_costs_nothing():
    known, unit = set(psutil.Process().children(recursive=True)), Unit("int x = y;\n", "c", ())
    with Compiler() as compiler:
        expected = compiler.first_error(unit)
        for process in set(psutil.Process().children(recursive=True)) - known:
            with suppress(psutil.NoSuchProcess):
                if process.name() == "cc1":
                    process.kill()
        assert [compiler.first_error(unit) for _ in range(3)] == [expected] * 3
    assert set(psutil.Process().children(recursive=True)) <= known


SPACED_INCLUDES = "// why\n#include <vector>\n\n#include <cstddef> // and why\n"


@pytest.mark.parametrize(
    "code",
    [
        SPACED_INCLUDES + "void f(std::vector<int> v) {\n  v.push_back(1, 2);\n}\n",
        SPACED_INCLUDES + "std::map<int, int> m;\nint x = EOF;\n",
        SPACED_INCLUDES + "int a;\n#include <climits>\nint x = EOF;\n",
        "#include <vector>\n#include <vector>\nint x = EOF;\n",
        "#define A 1\n" + SPACED_INCLUDES + "int size_t;\nint x = EOF;\n",
    ],
)
def test_notes_in_headers_cost_no_plain_compile(any_compiler, code):
    unit, before = any_compiler.toolchain.unit(code, "cpp"), any_compiler.plain_compiles
    driver = any_compiler.driver("cpp")
    any_compiler.next_program(unit)
    assert any_compiler.full_output(unit) == driver.compile(unit).output
    assert any_compiler.plain_compiles == before or driver.traits.name == "clang"


@pytest.mark.parametrize("language", ["c", "cpp"])
def test_a_misspelled_include_loads_no_headers(any_compiler, monkeypatch, language):
    code = "// why\n#include <stddef.h>\n\n  #include <limits.h>\nint x = INT_MAX;\n"
    slips = [("stddef", "stdef"), ("limits", "limit"), ("  #include", "  #iclude")]
    programs = [code, *(code.replace(*slip) for slip in slips)]
    started, start = [], ServerPool._server
    monkeypatch.setattr(ServerPool, "_server", lambda *it: started.append(it[1].text) or start(*it))
    assert disagreements(any_compiler, programs, language) == ([], 0)
    assert len(set(started)) == 1
    others = [code.replace("limits", "float"), code.replace("#include <stddef.h>", "int a b;")]
    assert disagreements(any_compiler, others, language, code)[0] == []


@pytest.mark.parametrize("warning", ["shadow", "undef"])
def test_diagnostic_pragmas_under_werror(any_compiler, warning):
    code = NESTED.replace(
        "int main() {\n",
        "#define PRAGMA(x) _Pragma(#x)\nPRAGMA(GCC diagnostic push)\n"
        f'PRAGMA(GCC diagnostic ignored "-W{warning}")\n'
        "int hides(int a) {\n    { int a = 1; return a; }\n}\n"
        "#if 0 > (0 DOUBT)\n#endif\nPRAGMA(GCC diagnostic pop)\nint main() {\n",
    )
    doubt, flag = ("+ UNDEFINED", "-Werror=undef") if warning == "undef" else ("", "-Werror=shadow")
    unit = Unit(code.replace("DOUBT", doubt), "cpp", (flag,))
    late = unit.text.replace("    do {", "    do { int add_one_to_a_number = 0;")
    any_compiler.next_program(unit)
    for text in (late, *variants(unit.text, "cpp", 8)):
        before, variant = any_compiler.plain_compiles, unit.with_text(text)
        fast = any_compiler.first_error(variant)
        assert any_compiler.plain_compiles == before or warning == "undef"
        assert fast == any_compiler.first_error(variant, fast=False)


def test_variants_of_a_macro_among_the_includes_share_a_server(any_compiler, monkeypatch):
    code = (
        "#include <stddef.h>\n#define ADD(a) (a + 1)\n#include <limits.h>\nint x = ADD(INT_MIN);\n"
    )
    programs = [code.replace("a + 1", body) for body in ("a +", "b + 1", "a 1", "a + 2")]
    started, start = [], ServerPool._server
    monkeypatch.setattr(ServerPool, "_server", lambda *it: started.append(it[1].text) or start(*it))
    assert disagreements(any_compiler, programs, "c", code) == ([], 0)
    assert len(set(started)) == 1


def test_an_errors_notes_and_hints_are_those_of_a_plain_compile(any_compiler):
    unit = any_compiler.toolchain.unit(NESTED, "cpp")
    any_compiler.next_program(unit, in_project=True)
    warns = NESTED + '#warning "it: error: is none"\n'
    no_match = NESTED.replace("twice(3)", "twice(3, 4)")
    units = list(map(unit.with_text, [*variants(NESTED, "cpp", 25), warns, no_match]))

    def details(*, fast):
        errors = (any_compiler.first_error(one, fast=fast, detailed=True) for one in units)
        return [one and (one.line, one.message, one.notes, one.fix_its) for one in errors]

    served = details(fast=True)
    assert served == details(fast=False)
    _, _, notes, hints = zip(*filter(None, served), strict=True)
    assert any(notes)
    assert any(hints)
