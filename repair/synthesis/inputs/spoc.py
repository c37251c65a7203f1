"""SPoC's table: one line of a program to a row, with its pseudocode and its depth."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ....files import Place
from ....files.encoding import UTF8, open_text, with_replacements
from ....pipeline.sources.layouts import SPOC_COLUMNS
from ....pipeline.sources.spoc import unquoted
from ....schemas import RepairforgeError

MOST_LINES, _DEEPEST, _LONGEST_ROW = 2000, 99, 1 << 16
_LINES_TO_FIND_HEADER = 20


class AnnotatedLine(NamedTuple):
    """A line without pseudocode is given: the search may use its `code`, and no other line's."""

    pseudocode: str
    code: str
    indent: int


@dataclass(frozen=True)
class Annotated:
    """One program as one worker described it. `id` is `subid-probid-workerid`."""

    id: str
    problem: str
    lines: tuple[AnnotatedLine, ...]


def read_spoc(table: Place, encoding: str = UTF8) -> list[Annotated]:
    """Every program in the table, in order."""
    programs: dict[str, tuple[str, list[AnnotatedLine]]] = {}
    for number, row in _rows(table, encoding):
        place = f"{table}:{number}"
        worker = row["workerid"]
        name = f"{row['subid']}-{row['probid']}-{worker.lstrip('0') or worker[:1]}"
        lines = programs.setdefault(name, (row["probid"], []))[1]
        if (position := _number(row, "line", MOST_LINES - 1, place)) != len(lines):
            raise RepairforgeError(
                f"{place}: expected line {len(lines)} of program {name}, not line {position}.\n"
                "List each program once, with its lines in order from 0."
            )
        lines.append(
            AnnotatedLine(row["text"], row["code"], _number(row, "indent", _DEEPEST, place))
        )
    if not programs:
        raise RepairforgeError(f"{table} has a header but no programs.")
    return [Annotated(name, problem, tuple(lines)) for name, (problem, lines) in programs.items()]


def _number(row: dict[str, str], column: str, most: int, place: str) -> int:
    text = row[column].removesuffix(".0")  # As pandas saves a column that has had a gap.
    if not text.isdecimal() or len(text) > 9 or int(text) > most:
        raise RepairforgeError(
            f"{place}: `{column}` must be a whole number from 0 to {most}, not {text[:40]!r}."
        )
    return int(text)


def _rows(table: Place, encoding: str) -> Iterator[tuple[int, dict[str, str]]]:
    lines = _lines(table, encoding)
    names = _header(lines, table)
    for number, line in lines:
        cells = line.split("\t")
        if len(cells) < len(names) or any(map(str.strip, cells[len(names) :])):
            raise RepairforgeError(
                f"{table}:{number} has {len(cells)} cells, not {len(names)}. "
                "Cells are separated by tabs and hold no tab or line break."
            )
        yield number, dict(zip(names, map(unquoted, cells), strict=False))


def _header(lines: Iterator[tuple[int, str]], table: Place) -> list[str]:
    for _, line in islice(lines, _LINES_TO_FIND_HEADER):
        names = [unquoted(cell).lower() for cell in line.rstrip().split("\t")]
        if set(names) >= set(SPOC_COLUMNS):
            return names
    raise RepairforgeError(
        f"{table} is not a SPoC table. It must be text in UTF-8 or the --encoding, "
        "separated by tabs, "
        f"with the columns {', '.join(SPOC_COLUMNS)}."
    )


def _lines(table: Place, encoding: str) -> Iterator[tuple[int, str]]:
    with open(table, "rb") as stream, open_text(stream, str(table), encoding) as text:
        for number, line in enumerate(iter(lambda: text.readline(_LONGEST_ROW), ""), 1):
            if len(line) == _LONGEST_ROW:
                raise RepairforgeError(f"{table}:{number} is over {_LONGEST_ROW:,} characters.")
            if line.strip():
                yield number, with_replacements(line.removesuffix("\n").removeprefix("\ufeff"))
