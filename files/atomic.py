"""Files on a disk that change whole or not at all."""

import errno
import glob
import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import filelock

from ..schemas import RepairforgeError
from . import Place

_PARTIAL = ".repairforge-partial"


@contextmanager
def naming(path: Place) -> Iterator[None]:
    """Put `path` in an error such as a full disk, which the system reports with no name."""
    try:
        yield
    except OSError as error:
        if error.errno is None:
            raise
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None


class _NamedFile(io.FileIO):
    def __init__(self, path: Path, shown: Place) -> None:
        self._shown = shown
        with naming(shown):
            super().__init__(os.fspath(path), "xb")

    def write(self, content: Any) -> int:
        with naming(self._shown):
            return super().write(content)


def open_new(path: Path, shown: Place | None = None) -> IO[bytes]:
    """Create a file whose errors name it, or name `shown`."""
    return io.BufferedWriter(_NamedFile(path, shown or path))


@contextmanager
def replacing(path: Place, staging: Place | None = None) -> Iterator[IO[bytes]]:
    """A stream that becomes `path` if the block ends well. It is written in the folder `staging`.

    A file that is replaced keeps its permissions. A link is replaced, not followed.
    """
    target = Path(path)
    prefix = Path(staging or target.parent, f".{target.name[:40]}.")
    for file in (target, prefix):
        file.parent.mkdir(parents=True, exist_ok=True)
    _remove_abandoned(prefix)
    attempt, stream = _start(prefix, target)
    try:
        with stream:
            if target.is_file():
                shutil.copymode(target, attempt)
            yield stream
            stream.flush()
            with naming(target):
                os.close(os.dup(stream.fileno()))  # NFS reports a full disk only on a close.
                attempt.replace(target)
    finally:
        attempt.unlink(missing_ok=True)


def _start(prefix: Path, target: Path) -> tuple[Path, IO[bytes]]:
    """A new partial file, locked for as long as its writer lives."""
    while True:
        attempt = Path(f"{prefix}{uuid.uuid4().hex}{_PARTIAL}")
        stream = open_new(attempt, target)
        with suppress(OSError):  # Some network file systems have no locks.
            filelock.lock_descriptor(stream.fileno())
        if attempt.exists():  # Else another writer removed it before it was locked.
            return attempt, stream
        stream.close()


def _remove_abandoned(prefix: Path) -> None:
    """Remove the partial files of writers that were killed."""
    for partial in prefix.parent.glob(f"{glob.escape(prefix.name)}*{_PARTIAL}"):
        with suppress(OSError), open(partial, "r+b") as stream:
            if filelock.lock_descriptor(stream.fileno(), blocking=False):
                partial.unlink()


def rewrite(path: Place, old: bytes, new: bytes) -> None:
    """Change a user's file, if it still holds `old`. It keeps its owner, mode and links."""
    target = Path(path).resolve()
    if target.read_bytes() != old:
        raise RepairforgeError(
            f"{path} changed while it was being repaired. Run the command again."
        )
    if not os.access(target, os.W_OK):
        raise RepairforgeError(f"{path} is read-only. Make it writable, or leave out --write.")
    before = target.stat()
    if before.st_nlink == 1:
        # A user who may not give a file away, or add one to its folder, can still edit it.
        with suppress(PermissionError), replacing(target) as stream:
            os.fchown(stream.fileno(), before.st_uid, before.st_gid)
            shutil.copystat(target, stream.name)  # Access lists and other attributes too.
            stream.write(new)
        if target.stat().st_ino != before.st_ino:
            return
    _rewrite_in_place(target, old, new)


def _rewrite_in_place(target: Path, old: bytes, new: bytes) -> None:
    """The file grows first, so that a full disk stops this before any old byte changes."""
    with naming(target), open(target, "r+b", buffering=0) as stream:
        added = new[len(old) :]
        try:
            if os.pwrite(stream.fileno(), added, len(old)) < len(added):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError:
            stream.truncate(len(old))
            raise
        stream.write(new)
        stream.truncate(len(new))
