"""Rows of JSON, read and written as a stream."""

import json
import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

from ..schemas import Drop, RepairforgeError
from . import Place
from .budget import LONGEST_RECORD, Budget
from .compression import compressing, decompressed, format_suffix, naming_damage
from .encoding import open_text
from .folder import Folder
from .json_document import NotJsonError, document_rows
from .outputs import Outputs

Row = dict[str, Any]
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_BLOCK = 1 << 16
_FILLED_LINE = re.compile(r"\S.*")


def is_json_lines(place: Place) -> bool:
    return format_suffix(os.fspath(place)) in JSON_SUFFIXES


def read_rows(
    place: Place, encoding: str | None = None, longest: int = LONGEST_RECORD
) -> Iterator[tuple[int, Row | Drop]]:
    """As `json_rows`, from a file that may be remote or compressed, and has to hold JSON."""
    folder, name = Folder.holding(place)
    if not folder.exists(name):
        raise RepairforgeError(f"{place} does not exist.")
    is_empty, has_rows = True, False
    with folder.open(name) as stream, naming_damage(str(place)):
        budget = Budget.of(stream, str(place))
        content = decompressed(stream, str(place), budget)
        for number, row in json_rows(content, str(place), budget, encoding, longest=longest):
            budget.spend_records()
            is_empty, has_rows = False, has_rows or isinstance(row, dict)
            yield number, row
    if not is_empty and not has_rows:
        raise NotJsonError(f"{place} is not JSON Lines. Put one JSON object on each line.")


def read_objects(place: Place, longest: int = LONGEST_RECORD) -> Iterator[tuple[str, Row]]:
    """Each row and where it stands, from a file in which a bad row is an error."""
    for number, row in read_rows(place, longest=longest):
        if isinstance(row, Drop):
            raise RepairforgeError(f"{row.message}. Mend or remove that line.")
        yield f"{place}:{number}", row


def json_rows(
    stream: IO[bytes],
    file: str,
    budget: Budget,
    encoding: str | None = None,
    *,
    first_line: int = 1,
    longest: int = LONGEST_RECORD,
) -> Generator[tuple[int, Row | Drop], None, None]:
    """Each row's number and its object, or what is wrong with it.

    In JSON Lines the number is the line's. In an array, or in a `.json` file whose objects run
    over several lines, it is the row's position. Bytes that are not text become surrogates.
    `encoding` is None for a file to which no --encoding applies.
    """
    with open_text(stream, file, encoding) as text:
        head = text.read(_BLOCK).removeprefix("\ufeff")
        if first_line == 1 and is_document(head, file):
            for number, value in enumerate(document_rows(head, text, budget, file, longest), 1):
                yield number, _as_row(value, f"{file}:{number}")
        else:
            yield from _line_rows(head, text, file, first_line, longest)


def is_document(head: str, file: str) -> bool:
    """Whether a file that begins with `head` has rows that are not one to a line."""
    if format_suffix(file) != ".json":
        return re.match(r"\s*\[\s*\{", head) is not None
    first, is_whole, _ = head.lstrip().partition("\n")
    is_unclosed = (
        bool(is_whole) and first.startswith("{") and not first.rstrip().endswith(("}", "},"))
    )
    return first.startswith("[") or is_unclosed


def write_rows(
    place: Place, rows: Iterable[Mapping[str, Any]], outputs: Outputs | None = None
) -> int:
    """Write a file whole or not at all, compressed as its name says, and count its rows."""
    count = 0
    with writing_rows(place, outputs or Outputs("rows")) as write:
        for row in rows:
            write(row)
            count += 1
    return count


@contextmanager
def writing_rows(place: Place, outputs: Outputs) -> Iterator[Callable[[Mapping[str, Any]], object]]:
    """As `write_rows`, one row at a time."""
    with outputs.writing(place) as stream, compressing(stream, os.fspath(place)) as content:
        yield lambda row: content.write(json_line(row))


def json_line(row: Mapping[str, Any]) -> bytes:
    # A lone surrogate becomes the JSON escape that it was read from.
    return (json.dumps(row, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def _line_rows(
    block: str, text: IO[str], file: str, number: int, longest: int
) -> Iterator[tuple[int, Row | Drop]]:
    """Blocks of whole lines are searched, so that blank lines cost next to nothing."""
    while block:
        block, at = block + text.readline(longest + 1), 0
        for filled in () if block.isspace() else _FILLED_LINE.finditer(block):
            start = block.rfind("\n", at, filled.start()) + 1
            number, at = number + block.count("\n", at, start), filled.end()
            yield number, _parse(block[start:at], f"{file}:{number}", longest)
        number += block.count("\n", at)
        while block and not block.endswith("\n"):  # The rest of a line that was too long.
            block = text.readline(_BLOCK)
            number += block.endswith("\n")
        block = text.read(_BLOCK)


def _parse(line: str, place: str, longest: int) -> Row | Drop:
    if len(line) > longest:
        return Drop(place, "too_large", f"{place}: over the limit of {longest:,} characters")
    try:
        # Files that were joined with `cat` each bring their byte-order mark. Rows that were cut
        # from an array keep their commas.
        return _as_row(json.loads(line.removeprefix("\ufeff").strip().removesuffix(",")), place)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep, or too long a number")
        return Drop(place, "malformed", f"{place}: it is not JSON ({cause})")


def _as_row(value: object, place: str) -> Row | Drop:
    if isinstance(value, dict):
        return value
    return Drop(place, "malformed", f"{place}: it is not a JSON object")
