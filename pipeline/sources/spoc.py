"""SPoC's table, which has one line of code to a row."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice

from ...schemas import Drop, RepairforgeError
from .columns import plain
from .layouts import SPOC_COLUMNS, SPOC_PRELUDE
from .records import Record, malformed

_MOST_LINES = 10_000
_Row = tuple[int, dict[str, str]]


def is_spoc(names: Iterable[str]) -> bool:
    return set(map(plain, names)).issuperset(SPOC_COLUMNS)


def unquoted(cell: str) -> str:
    """SPoC quotes nothing, but a spreadsheet that saves it quotes each cell that holds a quote."""
    cell = cell.strip()
    is_quoted = (
        len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in cell[1:-1].replace('""', "")
    )
    return next(csv.reader([cell]))[0].strip() if is_quoted else cell


def spoc_programs(
    names: Sequence[str], rows: Iterable[tuple[int, Sequence[str]]], file: str
) -> Iterator[Record | Drop]:
    """`rows` has each row's line in the file, and its cells."""
    program, columns = 0, list(map(plain, names))

    def program_of(row: _Row) -> int:
        nonlocal program
        program += _whole(row[1].get("line", "")) == 0
        return program

    named = (
        (number, dict(zip(columns, cells, strict=False)))
        for number, cells in rows
        if any(map(str.strip, cells))
    )
    for _, group in groupby(named, program_of):
        numbers, lines = zip(*islice(group, _MOST_LINES), strict=True)
        yield _program(lines, f"{file}:{numbers[0]}")


def _program(lines: Sequence[dict[str, str]], place: str) -> Record | Drop:
    if len(lines) == _MOST_LINES:
        raise RepairforgeError(f"{place}: a program has {_MOST_LINES:,} lines or more. Remove it.")
    code = SPOC_PRELUDE
    for position, line in enumerate(lines):
        is_whole = line.keys() >= set(SPOC_COLUMNS) and _whole(line["line"]) == position
        if not is_whole or (indent := _whole(line["indent"])) is None or indent > 99:
            return malformed(place, "a line of this program is missing or damaged")
        code += f"{'    ' * indent}{line['code']}\n"
    problem = f"codeforces/{lines[0]['probid']}"
    name = f"{problem}/{lines[0]['subid'].removesuffix('.0')}"
    fields = {"code": code, "id": name, "problem": problem}
    return Record(place, fields | {"language": "cpp", "license": "CC-BY-4.0"})


def _whole(cell: str) -> int | None:
    digits = cell.strip().removesuffix(".0")  # As pandas saves a column that has had a gap.
    return int(digits) if digits.isdecimal() and len(digits) < 10 else None
