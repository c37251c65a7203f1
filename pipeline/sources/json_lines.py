"""JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from ...schemas import Drop
from .columns import NoCodeColumnError, has_code_column, plain
from .options import ReadOptions
from .records import Record, malformed, too_large
from .tables import LONGEST_RECORD, Table

_LINES_TO_FIND_COLUMNS = 1000


class NotJsonLinesError(NoCodeColumnError):
    def __init__(self, file: str) -> None:
        Exception.__init__(
            self, f"{file} is not JSON Lines. Save it as UTF-8, with one JSON object on each line."
        )


def read_json_lines(
    stream: IO[bytes], file: str, options: ReadOptions, span: range | None
) -> Iterator[Record | Drop]:
    """The records on the lines that start within `span`, a range of bytes."""
    _require_programs(stream, file, options)
    tables: dict[tuple[str, ...], Table] = {}
    for number, row in json_rows(stream, file, span):
        if isinstance(row, Drop):
            yield row
        elif not has_code_column(row, options):
            yield malformed(f"{file}:{number}", "it has no code")
        else:
            if (names := tuple(row)) not in tables:
                # One row may lack a column that the user named; the file as a whole may not.
                asked = [*options.columns.values(), *options.keep_columns]
                tables = dict(list(tables.items())[-64:])
                tables[names] = Table([*names, *_absent(asked, names)], file, options)
            yield tables[names].record(number, row)


def json_rows(
    stream: IO[bytes], file: str, span: range | None = None
) -> Iterator[tuple[int, dict[str, Any] | Drop]]:
    """Each line's number and its object, or what is wrong with it. Empty lines are skipped."""
    number = _skip_to(stream, span.start) if span else 0
    while (span is None or stream.tell() < span.stop) and (line := stream.readline(LONGEST_RECORD)):
        number += 1
        place = f"{file}:{number}"
        if len(line) == LONGEST_RECORD and not line.endswith(b"\n"):
            _finish_line(stream)
            yield number, too_large(place, place, LONGEST_RECORD)
        elif text := line.decode("utf-8-sig", "surrogateescape").strip():
            try:
                row = json.loads(text)
            except (ValueError, RecursionError) as error:
                row = malformed(place, f"it is not JSON ({getattr(error, 'msg', 'too deep')})")
            is_usable = isinstance(row, dict | Drop)
            yield number, row if is_usable else malformed(place, "it is not a JSON object")


def _absent(asked: list[str], names: tuple[str, ...]) -> list[str]:
    return [name for name in asked if plain(name) not in map(plain, names)]


def _require_programs(stream: IO[bytes], file: str, options: ReadOptions) -> None:
    names: dict[str, Any] = {}
    is_empty = True
    for _, row in islice(json_rows(stream, file), _LINES_TO_FIND_COLUMNS):
        is_empty = False
        names |= {} if isinstance(row, Drop) else dict.fromkeys(row)
    stream.seek(0)
    if names:
        Table(names, file, options)
    elif not is_empty:
        raise NotJsonLinesError(file)


def _skip_to(stream: IO[bytes], start: int) -> int:
    """Move to the first line that starts at or after `start`; return how many lines precede it."""
    if start == 0:
        return 0
    lines, remaining = 1, start - 1
    while remaining and (block := stream.read(min(remaining, 1 << 22))):
        lines, remaining = lines + block.count(b"\n"), remaining - len(block)
    _finish_line(stream)
    return lines


def _finish_line(stream: IO[bytes]) -> None:
    while (rest := stream.readline(1 << 20)) and not rest.endswith(b"\n"):
        pass
