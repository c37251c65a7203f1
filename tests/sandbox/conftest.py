import subprocess
import sys
from pathlib import Path

import pytest
from repairforge.sandbox import Sandbox, process

WITHOUT_LANDLOCK = Path(__file__).parents[2] / "benchmarks" / "without_landlock.py"


@pytest.fixture(params=["landlock", "seccomp"])
def confinement(request, monkeypatch):
    """Every sandbox of the test uses this confinement."""
    if request.param == "landlock" and Sandbox().probe() != "landlock":
        pytest.skip("this kernel has no Landlock")
    monkeypatch.setattr(process, "_choose", lambda compiler: request.param)
    return request.param


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


@pytest.fixture
def private(tmp_path):
    (tmp_path / "private").write_text("secret")
    return tmp_path / "private"


@pytest.fixture(scope="session")
def without_landlock():
    """Runs Python where the Landlock and namespace calls fail, and those in `also`."""

    def run(*arguments, also=()):
        refused = [f"--also={call}" for call in also]
        command = [sys.executable, WITHOUT_LANDLOCK, *refused, sys.executable, *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    return run
