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


def test_a_private_name_may_be_that_of_an_arm64_register(for_arm64):
    digests = {for_arm64(PROGRAM.replace("NAME", name)).digest for name in ("count", "x0", "w0")}
    assert len(digests) == 1
    assert for_arm64(PROGRAM.replace("+= n", "-= n")).digest not in digests
