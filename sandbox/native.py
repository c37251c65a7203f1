"""Builds the project's small C helpers with the user's compiler, so the wheel is pure Python."""

import functools
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

from ..schemas import RepairforgeError

_building = threading.Lock()


def build_helper(source: Path, *flags: str) -> Path:
    """The binary for one of the project's own C files, built once per process."""
    with _building:
        return _build(source, flags)


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="repairforge-")


@functools.cache
def _build(source: Path, flags: tuple[str, ...]) -> Path:
    compiler = shutil.which("gcc") or shutil.which("cc")
    if compiler is None:
        raise RepairforgeError("gcc is not installed. On Debian or Ubuntu: apt install gcc g++")
    binary = Path(_folder().name, source.stem)
    built = subprocess.run(
        [compiler, "-O1", "-w", str(source), "-o", str(binary), *flags],
        capture_output=True,
        text=True,
        errors="replace",
    )
    if built.returncode:
        cause = next((line for line in built.stderr.splitlines() if "error" in line), built.stderr)
        raise RepairforgeError(
            f"{compiler} cannot build {source.name}: {cause}\n"
            "Install the C library's headers. On Debian or Ubuntu: apt install gcc g++ libc6-dev"
        )
    return binary
