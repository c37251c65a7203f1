"""Assembly for other processors than the one that the tests run on."""

import platform
import shutil
import subprocess

import pytest
from repairforge.judge.object_code import ObjectCode

ARM64_GCC = "gcc" if platform.machine() == "aarch64" else "aarch64-linux-gnu-gcc"
COMPILERS = [(ARM64_GCC, "-fno-section-anchors"), ("clang", "--target=aarch64-linux-gnu")]
PROGRAM = """int outside(int), w1(double);
static int NAME;
int table[9];
int main(int n, char **words) { NAME += n; return outside(table[n] << NAME) + w1(n > 2 ? n : 0.5); }
"""


@pytest.fixture(params=COMPILERS, ids=("gcc", "clang"))
def for_arm64(request):
    if not shutil.which(request.param[0]):
        pytest.skip(f"{request.param[0]} is not installed")
    command = [*request.param, "-O1", "-S", "-o-", "-xc", "-"]
    return lambda code: ObjectCode(subprocess.check_output(command, input=code.encode()))


def test_arm64_registers_are_not_symbols(for_arm64):
    assert for_arm64(PROGRAM).undefined() == {"outside", "w1"}


def test_a_variable_may_have_the_name_of_an_arm64_register(for_arm64):
    code = PROGRAM.replace("NAME", "x0")
    moved = code.replace("static int x0;\nint table[9];", "int table[9];\nstatic int x0;")
    assert for_arm64(code).undefined() == {"outside", "w1"}
    assert for_arm64(code).digest == for_arm64(moved).digest
    assert for_arm64(code).digest != for_arm64(code.replace("+= n", "-= n")).digest


def test_the_mark_that_a_newer_iostream_leaves_does_not_count():
    """As gcc 16 writes it, with the data that follows inside the same `#APP`."""
    data = '\t.section\t.rodata\n.LC0:\n\t.string\t"a"\n'
    code = "\t.text\n\t.globl\tmain\nmain:\n\tleaq\t.LC0(%rip), %rdi\n"
    marked = f"#APP\n\t.globl _ZSt21ios_base_library_initv\n{data}#NO_APP\n{code}"
    assert ObjectCode(marked.encode()).digest == ObjectCode((data + code).encode()).digest
