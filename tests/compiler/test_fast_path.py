"""The fast path must never change a verdict."""

from contextlib import suppress
from itertools import islice
from random import Random

import psutil
import pytest
from repairforge.compiler import Compiler, CompilerFailedError, Toolchain, Unit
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
CPP_INCLUDES = "#include <algorithm>\n#include <iostream>\n#include <string>\n#include <vector>\n"


def variants(code, language, count):
    drawn = draw_variants(Source(code, language), load_mix("paper"), Random(1))
    return [code, *(variant.code for variant in islice(drawn, count)), code]


def disagreements(compiler, programs, language):
    flags = compiler.toolchain.flags(language, strict_calls=True)
    before = compiler.plain_compiles
    fast = [compiler.first_error(Unit(code, language, flags)) for code in programs]
    fell_back = compiler.plain_compiles - before
    plain = [compiler.first_error(Unit(code, language, flags), fast=False) for code in programs]
    return [pair for pair in zip(fast, plain, strict=True) if pair[0] != pair[1]], fell_back


def test_c_variants(compiler, c_records):
    programs = [code for one in c_records[::4] for code in variants(one["code"], "c", 15)]
    assert disagreements(compiler, programs, "c") == ([], 0)


def test_unusual_c_twice_over(compiler):
    assert disagreements(compiler, UNUSUAL_C * 2, "c")[0] == []


def test_cpp_variants_and_errors_that_only_instantiation_finds(compiler, samples):
    code = next(code for code in samples.values() if CPP_INCLUDES in code)
    programs = variants(code, "cpp", 10) + [CPP_INCLUDES + body for body in UNUSUAL_CPP]
    assert disagreements(compiler, programs, "cpp") == ([], 0)


def test_a_server_works_wherever_its_memory_happens_to_lie():
    with Compiler() as compiler:
        for size in range(0, 4096, 64):
            code = f"#define PADDING {'x' * size}\n#include <stddef.h>\nint x;\n"
            assert compiler.first_error(Unit(code, "c", ())) is None
        assert compiler.plain_compiles == 0


def test_full_output_is_the_plain_compiles(compiler, c_records):
    flags = compiler.toolchain.flags("c")
    for code in variants(c_records[0]["code"], "c", 25):
        assert (
            compiler.full_output(Unit(code, "c", flags))
            == compiler.driver("c").check(flags, code)[1]
        )


def test_a_killed_server_costs_nothing():
    known = set(psutil.Process().children(recursive=True))
    with Compiler() as compiler:
        expected = compiler.first_error(Unit("int x = y;\n", "c", ()))
        for process in set(psutil.Process().children(recursive=True)) - known:
            with suppress(psutil.NoSuchProcess):
                if process.name() == "cc1":
                    process.kill()
        assert [compiler.first_error(Unit("int x = y;\n", "c", ())) for _ in range(3)] == [
            expected
        ] * 3
    assert set(psutil.Process().children(recursive=True)) <= known


@pytest.mark.parametrize(
    ("misbehaviour", "reason"),
    [("sleep 99", "compiler_timeout"), ("yes >&2", "compiler_flood"), ("exit 4", "compiler_crash")],
)
def test_a_misbehaving_compiler_gives_no_verdict(tmp_path, misbehaviour, reason):
    wrapper = tmp_path / "odd-gcc"
    wrapper.write_text(
        '#!/bin/bash\ncase "$*" in *###*) exit 1;; esac\ncat > code\n'
        f'grep -q TRIGGER code && {misbehaviour}\nexec gcc "$@" < code\n'
    )
    wrapper.chmod(0o755)
    with Compiler(Toolchain(cc=str(wrapper), timeout=2)) as compiler:
        with pytest.raises(CompilerFailedError) as failure:
            compiler.first_error(Unit("int TRIGGER;\n", "c", ()))
        assert failure.value.reason == reason
        assert compiler.first_error(Unit("int x = y;\n", "c", ())).line == 1
