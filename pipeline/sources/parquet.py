"""Parquet, in bounded memory: a few hundred bytes of it can stand for gigabytes of cells."""

import re
from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...files.budget import Budget, most_held
from ...schemas import Drop, RepairforgeError
from .options import ReadOptions
from .records import Record
from .tables import Table

_MOST_BATCH_ROWS, _BATCH_BYTES = 512, 32 << 20
# What a value takes in Python, however short it is.
_BYTES_PER_VALUE = 64
_LARGEST_MEASURED, _LARGEST_UNEXAMINED = 4 << 20, 1 << 20
# In Thrift's compact form: the type of the page, then its unpacked size as a zigzag varint.
_DICTIONARY_HEADER = re.compile(rb"\x15\x04\x15([\x80-\xff]{0,4}[\x00-\x7f])")


def read_parquet(
    stream: IO[bytes], file: str, options: ReadOptions, budget: Budget, span: range | None
) -> Iterator[Record | Drop]:
    """The rows of the row groups in `span`."""
    parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    table = Table(parquet.schema_arrow.names, file, options)
    budget.spend_bytes(parquet.metadata.num_rows * _BYTES_PER_VALUE)
    groups = range(parquet.num_row_groups) if span is None else span
    number = sum(parquet.metadata.row_group(group).num_rows for group in range(groups.start))
    for group in groups:
        size = _largest_row(stream, parquet, group, table.needed, file)
        rows = max(1, min(_MOST_BATCH_ROWS, _BATCH_BYTES // max(size, 1)))
        for batch in parquet.iter_batches(rows, [group], table.needed, use_threads=False):
            budget.spend_bytes(batch.nbytes)
            for row in batch.to_pylist():
                number += 1
                yield from table.records(number, row)


def _largest_row(
    stream: IO[bytes], parquet: pq.ParquetFile, group: int, columns: list[str], file: str
) -> int:
    """What a row may add to a batch. Raises if a column is too large to hold."""
    about, total = parquet.metadata.row_group(group), 0
    for chunk in map(about.column, range(about.num_columns)):
        path, size = chunk.path_in_schema, chunk.total_uncompressed_size
        if path not in columns and path.partition(".")[0] not in columns:
            continue
        largest = most_held(chunk.total_compressed_size)
        if path not in columns:  # In a list, one row can repeat a value any number of times.
            size += (chunk.num_values - about.num_rows) * _BYTES_PER_VALUE
            is_text = chunk.physical_type == "BYTE_ARRAY"
            if is_text and size <= largest and chunk.total_compressed_size <= _LARGEST_MEASURED:
                size += _text_size(stream, parquet, group, path)
        if size > largest:
            raise RepairforgeError(
                f"{file}: its column {path!r} unpacks from {chunk.total_compressed_size:,} bytes "
                f"to over the limit of {largest >> 20:,} MiB. Save it in smaller row groups."
            )
        if path in columns and size > _LARGEST_UNEXAMINED:
            size = size // max(about.num_rows, 1) + _largest_repeat(stream, chunk)
        total += size
    return total


def _largest_repeat(stream: IO[bytes], chunk: Any) -> int:
    """A bound on a value that is stored once and given in many cells."""
    if "DELTA_BYTE_ARRAY" in chunk.encodings:
        return int(chunk.total_uncompressed_size)
    # A dictionary comes first in its column. Only its own header gives its size.
    stream.seek(chunk.dictionary_page_offset or chunk.data_page_offset)
    if header := _DICTIONARY_HEADER.match(stream.read(8)):
        return sum((byte & 127) << 7 * at for at, byte in enumerate(header[1])) // 2
    has_dictionary = any("DICTIONARY" in encoding for encoding in chunk.encodings)
    return chunk.total_uncompressed_size if has_dictionary else 0


def _text_size(stream: IO[bytes], parquet: pq.ParquetFile, group: int, path: str) -> int:
    """The bytes in a nested column of text, measured without making a copy of each repeat."""
    encoded = pq.ParquetFile(stream, metadata=parquet.metadata, read_dictionary=[path])
    return sum(map(_leaf_size, encoded.read_row_group(group, [path]).column(0).chunks))


def _leaf_size(values: Any) -> int:
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    if pa.types.is_struct(values.type):
        return sum(map(_leaf_size, values.flatten()))
    return _leaf_size(values.values) if pa.types.is_nested(values.type) else int(values.nbytes)
