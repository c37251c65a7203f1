"""CSV and TSV, as spreadsheets save them."""

import csv
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from ...files.json_lines import LONGEST_RECORD
from ...schemas import Drop, RepairforgeError
from .columns import NoCodeColumnError, has_code_column, plain
from .layouts import SPOC_COLUMNS, spoc_programs
from .options import ReadOptions
from .records import Record, malformed
from .tables import Table

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 20


def read_delimited(
    stream: IO[bytes], file: str, options: ReadOptions, span: range | None
) -> Iterator[Record | Drop]:
    """The header is the first line with a code column, and it shows the separator."""
    csv.field_size_limit(LONGEST_RECORD)
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    lines = iter(lambda: text.readline(LONGEST_RECORD), "")
    top = list(islice(lines, _LINES_TO_FIND_HEADER))
    header_line, separator, names = _find_header(top, file, options)
    body = chain(top[header_line:], lines)
    if separator == "\t" and tuple(map(plain, names)) == SPOC_COLUMNS:
        yield from spoc_programs(enumerate(body, header_line + 1), file)
        return
    table = Table(names, file, options)
    reader = csv.reader(body, delimiter=separator, strict=True)
    number = header_line + 1
    try:
        for cells in reader:
            if any(map(str.strip, cells[len(names) :])):
                yield malformed(f"{file}:{number}", f"it has {len(cells)} cells, not {len(names)}")
            elif any(map(str.strip, cells)):
                yield table.record(number, dict(zip(names, cells, strict=False)))
            number = header_line + reader.line_num + 1
    except csv.Error as error:
        # Past a bad quote there is no telling where records start.
        raise RepairforgeError(
            f"{file}:{number}: the record cannot be read ({error}).\n"
            'Put each program in double quotes, and write a quote inside it as "".'
        ) from None


def _find_header(top: list[str], file: str, options: ReadOptions) -> tuple[int, str, list[str]]:
    if any("\0" in line for line in top[:1]):
        raise RepairforgeError(f"{file} is not UTF-8 text. Save it as CSV UTF-8.")
    splits = []
    for number, line in enumerate(top, 1):
        ways = [(mark, next(csv.reader([line], delimiter=mark), [])) for mark in _SEPARATORS]
        separator, cells = max(ways, key=lambda way: len(way[1]))
        splits.append((number, separator, [cell.strip() for cell in cells]))
    for number, separator, names in splits:
        if has_code_column(names, options):
            return number, separator, names
    raise NoCodeColumnError(file, next((names for _, _, names in splits if names[1:]), top[:1]))
