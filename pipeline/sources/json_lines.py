"""JSON Lines and JSON arrays as tables of programs."""

import io
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import IO, Any

from ...files.budget import Budget
from ...files.encoding import NotTextError
from ...files.json_document import NotJsonError
from ...files.json_lines import Row, is_document, json_rows
from ...schemas import Drop, RepairforgeError
from .columns import plain
from .options import ReadOptions
from .records import Record, malformed
from .tables import Table, holds_programs

_LINES_TO_FIND_COLUMNS = 1000


def read_json_lines(
    stream: IO[bytes], file: str, options: ReadOptions, budget: Budget, span: range | None
) -> Iterator[Record | Drop]:
    """The records on the lines that start within `span`, a range of bytes."""
    _require_programs(stream, file, options, budget)
    tables: dict[tuple[str, ...], Table] = {}
    for number, row in rows_in(stream, file, budget, span, options.encoding):
        if isinstance(row, Drop):
            yield row
        elif not holds_programs(row, options):
            yield malformed(f"{file}:{number}", "it has no code")
        else:
            if (names := tuple(row)) not in tables:
                # One row may lack a column that the user named; the file as a whole may not.
                asked = [*options.columns.values(), *options.keep_columns]
                tables = dict(list(tables.items())[-64:])
                tables[names] = Table([*names, *_absent(asked, names)], file, options)
            yield from tables[names].records(number, row)


def rows_in(
    stream: IO[bytes], file: str, budget: Budget, span: range | None, encoding: str
) -> Iterator[tuple[int, Row | Drop]]:
    """A `span` needs an encoding in which a line ends with the byte of `\\n`."""
    head = stream.read(1 << 16).decode("utf-8-sig", "replace")
    stream.seek(0)
    try:
        if span and not is_document(head, file):
            start, stop = _line_start(stream, span.start), _line_start(stream, span.stop)
            first_line = _count_lines(stream, start) + 1
            lines = io.BufferedReader(_Window(stream, stop - start))
            yield from json_rows(lines, file, budget, encoding, first_line=first_line)
        elif not (span and span.start):  # An array cannot be divided, so its first part has it all.
            yield from json_rows(stream, file, budget, encoding)
    except (NotJsonError, NotTextError) as error:
        # Rows have been taken, so the file can no longer be ignored.
        raise RepairforgeError(str(error)) from None


def _absent(asked: list[str], names: tuple[str, ...]) -> list[str]:
    return [name for name in asked if plain(name) not in map(plain, names)]


def _require_programs(stream: IO[bytes], file: str, options: ReadOptions, budget: Budget) -> None:
    names: dict[str, Any] = {}
    is_empty = True
    try:
        with closing(json_rows(stream, file, budget, options.encoding)) as rows:
            for _, row in islice(rows, _LINES_TO_FIND_COLUMNS):
                is_empty = False
                names |= {} if isinstance(row, Drop) else dict.fromkeys(row)
    except NotJsonError:
        if not holds_programs(names, options):
            raise
    stream.seek(0)
    if names:
        Table(names, file, options)
    elif not is_empty:
        raise NotJsonError(f"{file} is not JSON Lines. Put one JSON object on each line.")


def _line_start(stream: IO[bytes], position: int) -> int:
    """The first place after a `\\n` that is not before `position`."""
    stream.seek(max(position - 1, 0))
    while position and (rest := stream.readline(1 << 20)) and not rest.endswith(b"\n"):
        pass
    return stream.tell()


def _count_lines(stream: IO[bytes], size: int) -> int:
    """How many lines end in the first `size` bytes, which are read."""
    stream.seek(0)
    # Latin-1 takes any bytes, and text mode makes every line end a `\n`.
    text = io.TextIOWrapper(io.BufferedReader(_Window(stream, size)), "latin-1")
    return sum(block.count("\n") for block in iter(lambda: text.read(1 << 22), ""))


class _Window(io.RawIOBase):
    """The next `size` bytes of a stream."""

    def __init__(self, stream: IO[bytes], size: int) -> None:
        self._stream, self._remaining = stream, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        block = self._stream.read(min(len(buffer), self._remaining))
        buffer[: len(block)] = block
        self._remaining -= len(block)
        return len(block)
