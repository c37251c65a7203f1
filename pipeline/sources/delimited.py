"""CSV and TSV, as spreadsheets save them."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import IO

from ...files.budget import LONGEST_RECORD, SLIGHT, Budget
from ...files.encoding import open_text
from ...schemas import Drop, RepairforgeError
from .columns import NoCodeColumnError, count_fields, has_code_column
from .options import ReadOptions
from .records import SIGN_OF_CODE, Record, malformed
from .spoc import is_spoc, spoc_programs, unquoted
from .tables import Table

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER, _LONGEST_HEADER = 20, 1 << 20
# The line on which each row starts, and its cells.
_Rows = Iterator[tuple[int, list[str]]]


def read_delimited(
    stream: IO[bytes], file: str, options: ReadOptions, budget: Budget, span: range | None
) -> Iterator[Record | Drop]:
    """The header shows the separator."""
    csv.field_size_limit(LONGEST_RECORD)
    with open_text(stream, file, options.encoding, newline="") as text:
        yield from _read_table(_Lines(text, file, budget), file, options)


def _read_table(lines: "_Lines", file: str, options: ReadOptions) -> Iterator[Record | Drop]:
    top = [line[:_LONGEST_HEADER] for line in islice(lines, _LINES_TO_FIND_HEADER)]
    header_line, separator, names = _find_header(top, file, options)
    lines.start_at(header_line)
    if not is_spoc(names):
        yield from _records(_rows(lines, header_line, separator, file), names, file, options)
    elif separator != "\t":
        yield from spoc_programs(names, _rows(lines, header_line, separator, file), file)
    else:
        yield from spoc_programs(names, _unquoted_rows(lines, header_line), file)


def _records(
    rows: _Rows, names: list[str], file: str, options: ReadOptions
) -> Iterator[Record | Drop]:
    table = Table(names, file, options)
    for number, cells in rows:
        if any(map(str.strip, cells[len(names) :])):
            yield malformed(f"{file}:{number}", f"it has {len(cells)} cells, not {len(names)}")
        elif any(map(str.strip, cells)):
            yield from table.records(number, dict(zip(names, cells, strict=False)))


def _unquoted_rows(lines: "_Lines", header_line: int) -> _Rows:
    """A quote in SPoC's own files may never be closed."""
    for number, line in enumerate(lines, header_line + 1):
        lines.end_record()
        yield number, list(map(unquoted, line.split("\t")))


def _rows(lines: "_Lines", header_line: int, separator: str, file: str) -> _Rows:
    reader = csv.reader(lines, delimiter=separator, strict=True)
    number = header_line + 1
    try:
        for cells in reader:
            lines.end_record()
            yield number, cells
            number = header_line + reader.line_num + 1
    except csv.Error as error:
        # Past a bad quote there is no telling where records start.
        raise RepairforgeError(
            f"{file}:{number}: the record cannot be read ({error}).\n"
            'Put each program in double quotes, and write a quote inside it as "".'
        ) from None


class _Lines:
    """A table's lines, with a limit on those of one record."""

    def __init__(self, text: IO[str], file: str, budget: Budget) -> None:
        self._text, self._file, self._budget, self._record_size = text, file, budget, 0

    def __iter__(self) -> Iterator[str]:
        while line := self._text.readline(LONGEST_RECORD):
            self._record_size += len(line)
            self._budget.spend_records(SLIGHT)
            if self._record_size >= 2 * LONGEST_RECORD:
                raise RepairforgeError(
                    f"{self._file} has a record that is over the limit of "
                    f"{2 * LONGEST_RECORD:,} characters. Remove it."
                )
            yield line

    def end_record(self) -> None:
        self._record_size = 0

    def start_at(self, line: int) -> None:
        """Go on after the first `line` lines."""
        self._text.seek(0)
        for _ in range(line):
            self._text.readline(LONGEST_RECORD)
        self.end_record()


def _find_header(top: list[str], file: str, options: ReadOptions) -> tuple[int, str, list[str]]:
    """Of the lines above the first program that name a code column, the one that names most.

    A title may name one too, as `Program,Intro to C` does. So of two that are equal, the later.
    """
    headers: list[tuple[int, int, str, list[str]]] = []
    first_cells = None
    for number, line in enumerate(top, 1):
        line = line.removeprefix("\ufeff")
        ways = [(mark, next(csv.reader([line], delimiter=mark), [])) for mark in _SEPARATORS]
        separator, cells = max(ways, key=lambda way: len(way[1]))
        names = [cell.strip() for cell in cells]
        if headers and (line.count('"') % 2 or any(map(SIGN_OF_CODE.search, names))):
            break
        if has_code_column(names, options):
            headers.append((count_fields(names, options), number, separator, names))
        first_cells = first_cells or (names if names[1:] else None)
    if not headers:
        raise NoCodeColumnError(file, first_cells or top[:1])
    return max(headers)[1:]
