"""Scratch folders and files, and the faults of the disk that holds them."""

import ctypes
import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..files.scratch import scratch_root
from ..schemas import RepairforgeError

NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_LEAST_ROOM = 8 << 20
_LIBC, _CLOSE_ON_EXEC = ctypes.CDLL(None, use_errno=True), 1
_CURES = {
    errno.EAGAIN: " No more processes can be started: raise `ulimit -u` or the container's limit "
    "on them, or use fewer --workers.",
    errno.ENOMEM: " Use fewer --workers.",
    errno.EMFILE: " Raise `ulimit -n`, or use fewer --workers.",
}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """An empty folder in TMPDIR, removed after the block or when the process is killed.

    A full TMPDIR, now or within the block, is a `RepairforgeError`.
    """
    try:
        root = scratch_root()
        if shutil.disk_usage(root).free < _LEAST_ROOM:
            raise _full(errno.ENOSPC)
        folder = tempfile.TemporaryDirectory(prefix="", dir=root, ignore_cleanup_errors=True)
    except OSError as error:
        if error.errno in NO_ROOM:
            raise _full(error.errno) from None
        raise machine_fault(f"Cannot make a scratch folder in {_tmpdir()}", error) from None
    with folder:
        try:
            yield Path(folder.name)
        except OSError as error:
            if error.errno in NO_ROOM:  # The block may have been writing to another disk.
                require_room(root)
            raise


def memory_file() -> IO[bytes]:
    """A file with no name for a process's input or output. On Linux it takes no room in TMPDIR."""
    if sys.platform != "linux":
        return tempfile.TemporaryFile()
    # conda's Python is built for an old C library, so its `os` has no `memfd_create`.
    descriptor = _LIBC.memfd_create(b"repairforge", _CLOSE_ON_EXEC)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    os.fchmod(descriptor, 0)  # Landlock would let a process open it again as /dev/stdin.
    return open(descriptor, "w+b")


def require_usable_tmpdir() -> None:
    # Python passes over a TMPDIR that is quite full, and would use another disk unasked.
    require_room(Path(_tmpdir()), 1)
    with scratch_folder() as folder:
        require_programs_can_run(folder)


def require_room(folder: Path, size: int = _LEAST_ROOM) -> None:
    """Raise unless `size` bytes can be written. Only trying shows a quota or a lack of inodes."""
    try:
        with tempfile.TemporaryFile(dir=folder) as trial:
            if sys.platform == "linux":
                os.posix_fallocate(trial.fileno(), 0, size)
    except OSError as error:
        if error.errno in NO_ROOM:
            raise _full(error.errno) from None


def require_programs_can_run(folder: Path) -> None:
    if os.statvfs(folder).f_flag & getattr(os, "ST_NOEXEC", 0):
        raise RepairforgeError(
            f"TMPDIR ({_tmpdir()}) is mounted noexec, so no program can run there. "
            "Set TMPDIR to a folder that allows it."
        )


def machine_fault(action: str, error: OSError) -> RepairforgeError:
    return RepairforgeError(f"{action}: {error.strerror}.{_CURES.get(error.errno or 0, '')}")


def _tmpdir() -> str:
    return os.getenv("TMPDIR") or tempfile.tempdir or "/tmp"


def _full(number: int) -> RepairforgeError:
    return RepairforgeError(
        f"TMPDIR ({_tmpdir()}) is full or nearly so: {os.strerror(number)}. "
        "Free some space there, or set TMPDIR to another folder."
    )
