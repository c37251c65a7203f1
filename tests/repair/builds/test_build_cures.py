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
