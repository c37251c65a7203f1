"""Compressed files, known by the ending of their names."""

import bz2
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import PurePosixPath
from typing import IO, Any

from ..schemas import RepairforgeError
from .budget import Budget

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_CODECS: dict[str, Callable[..., Any]] = {
    # With no name and no time in the header, the same rows give the same bytes.
    ".gz": lambda stream, mode: gzip.GzipFile("", mode, 6, stream, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
    ".zstd": zstd.open,
}
_MARKS = {
    ".gz": b"\x1f\x8b",
    ".bz2": rb"BZh\d1AY&SY",
    ".xz": b"\xfd7zXZ",
    ".zst": rb"\(\xb5/\xfd",
}
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zstd.ZstdError)


class DamagedFileError(RepairforgeError):
    """A file that ends early has lost records that cannot be counted, so it stops the run."""


@contextmanager
def naming_damage(name: str, *others: type[Exception]) -> Iterator[None]:
    """Explain a failure to read or unpack `name`. `others` are the errors of its format."""
    try:
        yield
    except _DAMAGE + others as error:
        cause = str(error).partition("\n")[0]
        raise DamagedFileError(f"{name} cannot be read: {cause}\nReplace or remove it.") from None


def is_compressed(name: str) -> bool:
    return _suffix(name) in _CODECS


def format_suffix(name: str) -> str:
    """`.jsonl` for both `a.jsonl` and `A.JSONL.gz`."""
    return _suffix(PurePosixPath(name).stem if is_compressed(name) else name)


def compressing(stream: IO[bytes], name: str) -> AbstractContextManager[IO[bytes]]:
    """A stream that writes to `stream`, compressed if `name` asks for it."""
    return _CODECS[_suffix(name)](stream, "wb") if is_compressed(name) else nullcontext(stream)


def decompressed(
    stream: IO[bytes], name: str, budget: Budget, suffix: str | None = None
) -> IO[bytes]:
    """The content of the file `name`, which is open as `stream`. Unpacking spends `budget`."""
    if not (codec := _CODECS.get(_suffix(name) if suffix is None else suffix)):
        return stream
    return io.BufferedReader(_Metered(codec(stream, "rb"), budget), 1 << 16)


def suffix_by_content(stream: IO[bytes]) -> str:
    """The ending that the stream's compression calls for; none if it is not compressed."""
    start = stream.read(10)
    stream.seek(0)
    return next((suffix for suffix, mark in _MARKS.items() if re.match(mark, start)), "")


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


class _Metered(io.RawIOBase):
    """A byte that is read again after a seek is not paid for again."""

    def __init__(self, content: io.BufferedIOBase, budget: Budget) -> None:
        self._content, self._budget, self._paid = content, budget, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._content.readinto1(buffer)
        self._pay_up_to(self.tell())
        return count

    def tell(self) -> int:
        return self._content.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(1 << 20):
            pass
        target = offset if whence == io.SEEK_SET else self.tell() + offset
        self._pay_up_to(target)
        return self._content.seek(target)

    def _pay_up_to(self, position: int) -> None:
        self._budget.spend_bytes(max(position - self._paid, 0))
        self._paid = max(position, self._paid)
