"""Each small project is mended, built with a plain compiler and run; or is rightly left alone."""

import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

BENCHMARK = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "builds" / "cases.py"))
)
# The benchmark runs all the cases. To stay quick, this runs every other one without these headers.
SLOW_HEADERS = ("<memory>", "<set>", "<functional>", "<string>", "<tuple>", "<vector>", "<math.h>")
CASES = [
    case
    for case in BENCHMARK.read_cases()
    if not any(header in text for header in SLOW_HEADERS for text in case.files.values())
][::2]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_a_broken_project(case, tmp_path):
    names = {"gcc15": ("gcc-15", "g++-15"), "clang": ("clang", "clang++")}
    compilers = names.get(case.compiler, ("gcc", "g++"))
    if not all(map(shutil.which, compilers)):
        pytest.skip(f"needs {compilers[0]}")
    found, printed = BENCHMARK.verdict(case, tmp_path, compilers)
    assert found == "right", printed


def project(files, committed, outcome, added=()):
    return BENCHMARK.Case("", "gcc", [], outcome, files, committed, list(added))


KEPT_CONST = project(
    {
        "put.h": "long put(const char *key, int count);\n",
        "put.c": '#include "put.h"\nint put(const char *const key, const int count) {\n'
        "    return key[count];\n}\n",
        "main.c": '#include <stdio.h>\n#include "put.h"\n'
        'int main(void) { printf("%ld\\n", put("a", 0)); return 0; }\n',
    },
    {},
    "97",
    ["long put(const char *const key, const int count)"],
)
REPLACED_HELPER = project(
    {
        "limit.h": "inline int limit(int n) { return (n > 2 ? n : 2); }\n",
        "main.cpp": '#include <math.h>\n#include "limit.h"\n'
        "int main() {\n    return Max(0, limit(3));\n}\n",
    },
    {
        "limit.h": "inline int Max(int a, int b) { return a > b ? a : b; }\n"
        "inline int limit(int n) { return Max(n, 2); }\n"
    },
    "DECLINED",
)


def test_a_definition_keeps_the_const_of_its_own_parameters(tmp_path):
    found, printed = BENCHMARK.verdict(KEPT_CONST, tmp_path, ("gcc", "g++"))
    assert found == "right", printed


def test_a_name_that_git_shows_was_replaced_is_not_taken_for_a_slip(cli, tmp_path):
    def offered(case, folder):
        folder.mkdir()
        BENCHMARK.write_case(case, folder, ("gcc", "g++"))
        return cli("fix", folder, "--no-model", "--min-confidence", 0).out

    assert "max(0, " in offered(REPLACED_HELPER._replace(committed={}), tmp_path / "no history")
    assert not offered(REPLACED_HELPER, tmp_path / "history")
