import subprocess

import pytest
from repairforge.compiler import Toolchain
from repairforge.compiler.builder import Builder
from repairforge.compiler.linker import EXECUTABLE

PRELUDE = "#include <cstdio>\n#include <vector>\n"
BODIES = [
    'int main() { puts("one"); }',
    'std::vector<int> v(3, 7); int main() { printf("%d", v[2]); }',
    'int main() { try { throw 2.5; } catch (double d) { printf("%.1f", d); } }',
    "int main() { return missing; }",
    "template <class T> int f(T t) { return t.size; }\nint main() { return f(1); }",
    "int f(); int main() { return f(); }",
    'int main() { puts("one"); }',
]


def result(builder, code):
    with builder.driver.scratch() as folder:
        if error := builder.build(code, folder):
            return error
        return subprocess.run([folder / EXECUTABLE], capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def fast():
    with Builder(Toolchain(), PRELUDE) as builder:
        yield builder


def test_one_front_end_gives_what_plain_builds_give(fast):
    codes, before = [f"{PRELUDE}{body}\n" for body in BODIES], fast.plain_builds
    with Builder(Toolchain(fast=False), PRELUDE) as plain:
        expected = [result(plain, code) for code in codes]
    assert expected[:3] == [b"one\n", b"7", b"2.5"]
    assert [result(fast, code) for code in codes] == expected
    assert fast.plain_builds - before == 1  # Only the link that failed.


def test_a_program_with_other_headers_is_built_plainly(fast):
    assert "‘puts’ was not declared" in result(fast, BODIES[0]).message
