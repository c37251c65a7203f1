"""SQLite databases."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from typing import IO

from ...files.budget import LONGEST_RECORD, Budget
from ...sandbox import scratch_folder
from ...schemas import Drop
from .columns import NoCodeColumnError, NoProgramsError, has_code_column
from .options import ReadOptions
from .records import Record
from .tables import Table

_MARK = b"SQLite format 3\0"


def read_sqlite(
    stream: IO[bytes], file: str, options: ReadOptions, budget: Budget, span: range | None
) -> Iterator[Record | Drop]:
    """The rows of every table that has a code column."""
    if stream.read(len(_MARK)) != _MARK:  # Windows leaves a Thumbs.db in folders.
        raise NoProgramsError(f"{file} cannot be read: it is not an SQLite database.")
    stream.seek(0)
    with scratch_folder() as folder, open(folder / "copy", "wb") as copy:
        shutil.copyfileobj(stream, copy)
        copy.flush()
        with closing(sqlite3.connect(f"file:{copy.name}?immutable=1", uri=True)) as database:
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LONGEST_RECORD)
            database.text_factory = lambda text: text.decode(errors="surrogateescape")
            listed = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            cursors = [_stored_cells(database, name) for (name,) in sorted(listed)]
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
                    # A column's default is stored once, and can be given in every row.
                    budget.spend_bytes(
                        sum(len(one) for one in cells if isinstance(one, str | bytes))
                    )
                    yield from table.records(number, dict(zip(columns[cursor], cells, strict=True)))


def _stored_cells(database: sqlite3.Connection, table: str) -> sqlite3.Cursor:
    """Not those of a computed column, whose few bytes of SQL can take any time and memory."""
    stored = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden IN (0, 3)"
    columns = ", ".join(_quoted(name) for (name,) in database.execute(stored, (table,)))
    return database.execute(f"SELECT {columns} FROM {_quoted(table)}")


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
