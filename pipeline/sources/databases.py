"""Parquet and SQLite: tables that carry their own column names."""

import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing
from typing import IO

import pyarrow.parquet as pq

from ...schemas import Drop
from .columns import NoCodeColumnError, has_code_column
from .options import ReadOptions
from .records import Record
from .tables import Table

_BATCH_ROWS = 512


def read_parquet(
    stream: IO[bytes], file: str, options: ReadOptions, span: range | None
) -> Iterator[Record | Drop]:
    """The rows of the row groups in `span`."""
    parquet = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    table = Table(parquet.schema_arrow.names, file, options)
    groups = range(parquet.num_row_groups) if span is None else span
    number = sum(parquet.metadata.row_group(group).num_rows for group in range(groups.start))
    for batch in parquet.iter_batches(_BATCH_ROWS, list(groups), table.needed) if groups else ():
        for row in batch.to_pylist():
            number += 1
            yield table.record(number, row)


def read_sqlite(
    stream: IO[bytes], file: str, options: ReadOptions, span: range | None
) -> Iterator[Record | Drop]:
    """The rows of every table that has a code column."""
    with tempfile.NamedTemporaryFile() as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        with closing(sqlite3.connect(f"file:{copy.name}?immutable=1", uri=True)) as database:
            database.text_factory = lambda text: text.decode(errors="surrogateescape")
            listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            quoted = sorted(name.replace('"', '""') for (name,) in listed)
            cursors = [database.execute(f'SELECT * FROM "{name}"') for name in quoted]
            columns = {cursor: [about[0] for about in cursor.description] for cursor in cursors}
            holding_code = [
                cursor for cursor in cursors if has_code_column(columns[cursor], options)
            ]
            if not holding_code:
                raise NoCodeColumnError(
                    file, (name for names in columns.values() for name in names)
                )
            for cursor in holding_code:
                table = Table(columns[cursor], file, options)
                for number, cells in enumerate(cursor, 1):
                    yield table.record(number, dict(zip(columns[cursor], cells, strict=True)))
