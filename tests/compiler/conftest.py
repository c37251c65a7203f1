import os
import shutil

import pytest
from repairforge.compiler import Compiler, Toolchain

# Each is a C compiler's name or path. Its C++ compiler stands beside it.
C_COMPILERS = os.getenv("TEST_COMPILERS", "gcc clang").split()


@pytest.fixture(scope="session", params=C_COMPILERS)
def any_compiler(request):
    folder, name = os.path.split(request.param)
    if not shutil.which(request.param):
        pytest.skip(f"{name} is not installed")
    cxx = os.path.join(folder, name.replace("gcc", "g++").replace("clang", "clang++"))
    with Compiler(Toolchain(cc=request.param, cxx=cxx)) as compiler:
        yield compiler


@pytest.fixture
def wrapper(tmp_path):
    """Makes a gcc that first runs some shell commands, with the program in the file `code`."""

    def make(commands):
        script = tmp_path / "odd-gcc"
        script.write_text(
            '#!/bin/bash\ncase "$*" in *###*) exit 1;; esac\ncat > code\n'
            f'{commands}\nexec gcc "$@" < code\n'
        )
        script.chmod(0o755)
        return str(script)

    return make
