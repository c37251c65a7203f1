"""A few kilobytes can pack millions of records, and reading those would take hours."""

from collections import Counter
from collections.abc import Iterator

from ...files.compression import MAX_UNPACKED_BYTES, advice_to_raise
from ...files.json_lines import MOST_FAULTS_IN_A_ROW, RECORDS_ALWAYS_ALLOWED
from ...schemas import Drop, RepairforgeError
from .options import ReadOptions
from .records import Record

_MOST_COPIED_BYTES, _COPIED_PER_PACKED_BYTE = 16 << 20, 25
# What a record costs however short it is, and how many distinct programs are remembered.
_BYTES_PER_RECORD, _MOST_REMEMBERED = 256, 1024


def require_few_records(count: int, size: int, name: str, options: ReadOptions) -> None:
    """`count` is how many records or members a file of `size` bytes has given."""
    if count > RECORDS_ALWAYS_ALLOWED + size:
        _refuse(f"{name} unpacks to more records than it has bytes, so they must repeat.", options)


def without_floods(
    records: Iterator[Record | Drop], name: str, size: int, options: ReadOptions
) -> Iterator[Record | Drop]:
    """The records of a file of `size` bytes, until they show that it is packed with copies."""
    copies, most_copied = Counter[int](), _MOST_COPIED_BYTES + _COPIED_PER_PACKED_BYTE * size
    for count, record in enumerate(records, 1):
        require_few_records(count, size, name, options)
        if isinstance(record, Record) and isinstance(code := record.fields.get("code"), str):
            if len(copies) > _MOST_REMEMBERED:
                copies.clear()
            copied = copies[hash(code)]
            copies[hash(code)] = copied + len(code) + _BYTES_PER_RECORD
            if copied > most_copied:
                _refuse(
                    f"{name} unpacks to over {copied >> 20} MiB of copies of one program.", options
                )
        yield record


def require_some_readable(faults_in_a_row: int, name: str) -> None:
    if faults_in_a_row > MOST_FAULTS_IN_A_ROW:
        raise RepairforgeError(
            f"{name} has over {MOST_FAULTS_IN_A_ROW:,} unreadable records in a row."
        )


def _refuse(message: str, options: ReadOptions) -> None:
    if options.max_unpacked_bytes <= MAX_UNPACKED_BYTES:
        advice = advice_to_raise(options.max_unpacked_bytes)
        raise RepairforgeError(f"{message} If that is expected, {advice}.")
