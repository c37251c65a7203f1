"""A few kilobytes can unpack to gigabytes, or to millions of records. A budget stops that early."""

import io
from typing import IO

from ..schemas import RepairforgeError

MAX_UNPACKED_BYTES = 8 << 30
LONGEST_RECORD = 16 << 20
# An empty row or a JSON token takes far less time than a record.
SLIGHT = 1 / 32
_BYTES_ALWAYS_ALLOWED, _RECORDS_ALWAYS_ALLOWED = 256 << 20, 100_000
# Source code packs to about a fifth of its size, and to a tenth in a tar of small files.
_ORDINARY_RATIO, _MOST_RATIO = 25, 200
_ALWAYS_HELD, _MOST_HELD_RATIO = 128 << 20, 100


class Budget:
    """The bytes and records that a file of `size` bytes may give, with all the files inside it.

    `limit` is --max-unpacked-gb. At its default, both budgets grow with the file.
    """

    def __init__(self, name: str, size: int, limit: int = MAX_UNPACKED_BYTES) -> None:
        self._name, self._limit = name, limit
        self._most_bytes = _allowed_bytes(size, limit)
        self._most_records = _RECORDS_ALWAYS_ALLOWED + size
        self._bytes, self._records = 0, 0.0

    @classmethod
    def of(cls, stream: IO[bytes], name: str, limit: int = MAX_UNPACKED_BYTES) -> "Budget":
        """For a file that has just been opened. A pipe has no size, and counts as a large file."""
        if not stream.seekable():
            return cls(name, MAX_UNPACKED_BYTES // _ORDINARY_RATIO, limit)
        size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        return cls(name, size, limit)

    def spend_bytes(self, count: int) -> None:
        self._bytes += count
        if self._bytes > self._most_bytes:
            raise self._refusal(f"more than the limit of {self._most_bytes / 2**30:.3g} GiB")

    def spend_records(self, count: float = 1) -> None:
        self._records += count
        if self._records > self._most_records and self._limit <= MAX_UNPACKED_BYTES:
            raise self._refusal("more records than it has bytes, so they must repeat")

    def _refusal(self, excess: str) -> RepairforgeError:
        return RepairforgeError(
            f"{self._name} unpacks to {excess}. If that is expected, unpack it yourself or "
            f"set --max-unpacked-gb above {max(self._limit, MAX_UNPACKED_BYTES) / 2**30:.3g}."
        )


def most_held(packed_size: int) -> int:
    """What a piece may unpack to, if its library holds all of it in memory at once."""
    return max(_ALWAYS_HELD, _MOST_HELD_RATIO * packed_size)


def _allowed_bytes(size: int, limit: int) -> int:
    if limit < MAX_UNPACKED_BYTES:
        return limit
    if limit == MAX_UNPACKED_BYTES:
        limit = min(limit, max(_BYTES_ALWAYS_ALLOWED, _MOST_RATIO * size))
    return max(limit, _ORDINARY_RATIO * size)
