"""Builds the project's small C helpers with the user's compiler, so the wheel is pure Python."""

import functools
import os
import platform
import re
import shutil
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

from ..files.scratch import scratch_root
from ..schemas import RepairforgeError, content_hash
from .scratch import (
    machine_fault,
    require_programs_can_run,
    require_room,
    require_usable_tmpdir,
    scratch_folder,
)

_COMPILERS = ("gcc", "cc", "clang")
_INCLUDED = re.compile(r'^#include "(.+)"', re.MULTILINE)
_built: dict[tuple[Path, tuple[str, ...]], Path] = {}
_building = threading.Lock()


def build_helper(source: Path, *flags: str, compiler: str | None = None) -> Path:
    """The binary for one of the project's own C files, kept in the user's cache folder.

    It is built by the first of gcc, cc, clang and `compiler` that can.
    """
    with _building:
        binary = _built.get((source, flags))
        if binary is None or not os.access(binary, os.X_OK):
            system = (platform.system(), platform.machine(), *platform.libc_ver())
            name = f"{source.stem}-{content_hash(_whole_text(source), *flags, *system)}"
            binary = _cache_folder() / name
            if not os.access(binary, os.X_OK):
                try:
                    _build(source, flags, binary, compiler)
                except (RepairforgeError, OSError):  # The cache's disk may be full.
                    binary = _temporary_folder() / name
                    _build(source, flags, binary, compiler)
            _built[source, flags] = binary
        return binary


@functools.cache
def _whole_text(source: Path) -> str:
    text = source.read_text(encoding="utf-8")
    return text + "".join(_whole_text(source.parent / name) for name in _INCLUDED.findall(text))


def _cache_folder() -> Path:
    """A folder that only this user can write, where programs can run; else one in TMPDIR."""
    home = os.getenv("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    folder = Path(home, "repairforge", "helpers")
    # LD_PRELOAD cannot name a path with a space or a colon.
    if folder.is_absolute() and not re.search("[ :]", str(folder)):
        with suppress(OSError, RepairforgeError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            require_programs_can_run(folder)
            if folder.stat().st_uid == os.getuid() and not folder.stat().st_mode & 0o022:
                return folder
    return _temporary_folder()


def _temporary_folder() -> Path:
    require_usable_tmpdir()
    return scratch_root()


def _build(source: Path, flags: tuple[str, ...], binary: Path, last_resort: str | None) -> None:
    found = filter(None, map(shutil.which, (*_COMPILERS, last_resort or "")))
    causes = []
    attempt = binary.with_name(f".{os.urandom(8).hex()}")
    for compiler in found:
        command = [compiler, "-O1", "-w", "-xc", str(source), "-o", str(attempt), *flags]
        if (cause := _run_compiler(command)) is None:
            with attempt.open("rb") as written:
                os.fsync(written.fileno())
            attempt.replace(binary)
            return
        causes.append(f"{compiler} cannot build {source.name}: {cause}")
    require_room(scratch_root())
    raise RepairforgeError(
        f"{causes[0] if causes else 'No C compiler (gcc, cc or clang) is installed.'}\n"
        "It needs a C compiler, an assembler, a linker and the C library's headers. "
        "On Debian or Ubuntu: apt install gcc g++ libc6-dev"
    )


def _run_compiler(command: list[str]) -> str | None:
    """Why it failed, or None."""
    with scratch_folder() as folder:
        try:
            ran = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                env=os.environ | {"TMPDIR": str(folder)},
            )
        except OSError as error:
            raise machine_fault(f"Cannot start {command[0]}", error) from None
    if ran.returncode == 0:
        return None
    lines = ran.stderr.splitlines() or [f"it ended with status {ran.returncode}"]
    return next((line for line in lines if "error" in line), lines[0])
