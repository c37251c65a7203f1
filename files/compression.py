"""Compressed files, known by the ending of their names, and the limit on what they unpack to."""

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

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_UNPACKED_BYTES = 8 << 30
# Source code packs to about a fifth of its size, and to a tenth in a tar of small files.
_ORDINARY_RATIO = 25
# Unpacking 8 GiB takes minutes, so a file that is packed as no real data is gets less.
_MOST_RATIO, _ALWAYS_ALLOWED = 200, 256 << 20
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
    stream: IO[bytes], name: str, limit: int = MAX_UNPACKED_BYTES, suffix: str | None = None
) -> IO[bytes]:
    """The content of the file `name`, which is open as `stream`. Reading past the limit raises."""
    if not (codec := _CODECS.get(_suffix(name) if suffix is None else suffix)):
        return stream
    if stream.seekable():
        limit = allowance(stream.seek(0, io.SEEK_END), limit)
        stream.seek(0)
    return io.BufferedReader(_Limited(codec(stream, "rb"), name, limit), 1 << 16)


def unpacked_size(content: IO[bytes]) -> int:
    """How far a stream from `decompressed` has been unpacked; 0 if the file is not compressed."""
    raw = getattr(content, "raw", None)
    return raw.furthest if isinstance(raw, _Limited) else 0


def suffix_by_content(stream: IO[bytes]) -> str:
    """The ending that the stream's compression calls for; none if it is not compressed."""
    start = stream.read(10)
    stream.seek(0)
    return next((suffix for suffix, mark in _MARKS.items() if re.match(mark, start)), "")


def allowance(packed_size: int, limit: int) -> int:
    """What a file may unpack to. Unless the user has set a limit, it grows with the file."""
    if limit < MAX_UNPACKED_BYTES:
        return limit
    if limit == MAX_UNPACKED_BYTES:
        limit = min(limit, max(_ALWAYS_ALLOWED, _MOST_RATIO * packed_size))
    return max(limit, _ORDINARY_RATIO * packed_size)


def require_within(limit: int, size: int, name: str) -> None:
    if size > limit:
        raise RepairforgeError(
            f"{name} unpacks to more than the limit of {limit / 2**30:.3g} GiB. "
            f"If that is expected, unpack it yourself or {advice_to_raise(limit)}."
        )


def advice_to_raise(limit: int) -> str:
    return f"set --max-unpacked-gb above {max(limit, MAX_UNPACKED_BYTES) / 2**30:.3g}"


def _suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


class _Limited(io.RawIOBase):
    def __init__(self, content: io.BufferedIOBase, name: str, limit: int) -> None:
        self._content, self._name, self._limit = content, name, limit
        self.furthest = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._content.readinto1(buffer)
        self.furthest = max(self.furthest, self._content.tell())
        require_within(self._limit, self.furthest, self._name)
        return count

    def tell(self) -> int:
        return self._content.tell()

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        while whence == io.SEEK_END and self.read(1 << 20):
            pass
        target = offset if whence == io.SEEK_SET else self.tell() + offset
        require_within(self._limit, target, self._name)
        return self._content.seek(target)
