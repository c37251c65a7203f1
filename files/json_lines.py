"""Rows of JSON, read and written as a stream."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any

from ..schemas import Drop, RepairforgeError
from . import Place
from .compression import compressing, decompressed, format_suffix, naming_damage
from .encoding import UTF8, looks_like_utf16, utf16_advice
from .folder import Folder
from .outputs import Outputs

Row = dict[str, Any]
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
LONGEST_RECORD, MOST_FAULTS_IN_A_ROW, RECORDS_ALWAYS_ALLOWED = 16 << 20, 100_000, 100_000
_BLOCK, _MOST_BLANK_CHARACTERS = 1 << 16, 256 << 20
_VALUE_START, _FILLED_LINE = re.compile(r"[^\s,]"), re.compile(r"\S.*")
_DECODER = json.JSONDecoder()


class NotJsonError(RepairforgeError):
    """The file as a whole, or all of it from some point on, cannot be read as JSON."""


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
        content = decompressed(stream, str(place))
        rows = json_rows(content, str(place), encoding, longest=longest)
        for count, (number, row) in enumerate(rows, 1):
            if count > RECORDS_ALWAYS_ALLOWED and stream.seekable() and count > stream.tell():
                raise RepairforgeError(
                    f"{place} unpacks to more records than it has bytes, so they must repeat. "
                    "If that is expected, unpack it yourself."
                )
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
    encoding: str | None = None,
    *,
    first_line: int = 1,
    longest: int = LONGEST_RECORD,
) -> Iterator[tuple[int, Row | Drop]]:
    """Each row's number and its object, or what is wrong with it.

    In JSON Lines the number is the line's. In an array, or in a `.json` file whose objects run
    over several lines, it is the row's position. Bytes that are not text become surrogates.
    `encoding` is None for a file to which no --encoding applies.
    """
    text = io.TextIOWrapper(stream, encoding or UTF8, "surrogateescape")
    try:
        head = _next_lines(text, longest).removeprefix("\ufeff")
        if first_line == 1 and looks_like_utf16(head):
            raise NotJsonError(f"{file}: {utf16_advice(has_option=bool(encoding))}.")
        if first_line == 1 and is_document(head, file):
            rows: Iterator[tuple[int, Row | Drop]] = enumerate(
                _document_rows(head, text, file, longest), 1
            )
        else:
            rows = _line_rows(head, text, file, first_line, longest)
        faults = 0
        for number, row in rows:
            if (faults := faults + 1 if isinstance(row, Drop) else 0) > MOST_FAULTS_IN_A_ROW:
                raise NotJsonError(f"{file} has over {faults - 1:,} unreadable rows in a row.")
            yield number, row
    except UnicodeError:
        raise NotJsonError(f"{file} is not {encoding} text. Check --encoding.") from None
    finally:
        if not stream.closed:
            text.detach()  # Else the wrapper would close the caller's stream.


def is_document(head: str, file: str) -> bool:
    """Whether a file that begins with `head` has rows that are not one to a line."""
    if format_suffix(file) != ".json":
        return re.match(r"\s*\[\s*\{", head) is not None
    first = head.lstrip().partition("\n")[0].rstrip()
    return first.startswith("[") or (first.startswith("{") and not first.endswith("}"))


def write_rows(
    place: Place, rows: Iterable[Mapping[str, Any]], outputs: Outputs | None = None
) -> int:
    """Write a file whole or not at all, compressed as its name says, and count its rows."""
    count, outputs = 0, outputs or Outputs("rows")
    with outputs.writing(place) as stream, compressing(stream, os.fspath(place)) as content:
        for row in rows:
            content.write(json_line(row))
            count += 1
    return count


def json_line(row: Mapping[str, Any]) -> bytes:
    # A lone surrogate becomes the JSON escape that it was read from.
    return (json.dumps(row, ensure_ascii=False) + "\n").encode(errors="backslashreplace")


def require_writable(place: Place) -> None:
    """Fail before the work, not after it."""
    Outputs("rows").claim(place)


def _next_lines(text: IO[str], longest: int) -> str:
    """A block of whole lines, unless the last is longer than `longest`."""
    return text.read(_BLOCK) + text.readline(longest + 1)


def _line_rows(
    block: str, text: IO[str], file: str, number: int, longest: int
) -> Iterator[tuple[int, Row | Drop]]:
    blank = 0
    while block:
        blank, at = blank + len(block), 0
        for filled in () if block.isspace() else _FILLED_LINE.finditer(block):
            start = block.rfind("\n", at, filled.start()) + 1
            number, at = number + block.count("\n", at, start), filled.end()
            blank -= at - start + 1
            yield number, _parse(block[start:at], f"{file}:{number}", longest)
        if blank > _MOST_BLANK_CHARACTERS:
            raise RepairforgeError(
                f"{file} has over {_MOST_BLANK_CHARACTERS >> 20} MiB of blank lines."
            )
        number += block.count("\n", at)
        while block and not block.endswith("\n"):  # The rest of a line that was too long.
            block = text.readline(_BLOCK)
            number += block.endswith("\n")
        block = _next_lines(text, longest)


def _parse(line: str, place: str, longest: int) -> Row | Drop:
    if len(line) > longest:
        return Drop(place, "too_large", f"{place}: over the limit of {longest:,} characters")
    try:
        # Files that were joined with `cat` each bring their byte-order mark. Rows that were cut
        # from an array keep their commas.
        return _as_row(json.loads(line.removeprefix("\ufeff").strip().removesuffix(",")), place)
    except (ValueError, RecursionError) as error:
        return Drop(place, "malformed", f"{place}: it is not JSON ({_cause(error)})")


def _as_row(value: object, place: str) -> Row | Drop:
    if isinstance(value, dict):
        return value
    return Drop(place, "malformed", f"{place}: it is not a JSON object")


def _cause(error: Exception) -> str:
    return getattr(error, "msg", "too deep, or too long a number")


def _document_rows(buffer: str, text: IO[str], file: str, longest: int) -> Iterator[Row | Drop]:
    """The values in arrays, or one after another. Past a fault, no row's start can be told."""
    at, number, is_in_array, brackets = 0, 1, False, 0
    while True:
        start = _VALUE_START.search(buffer, at)
        if start and start[0] == ("]" if is_in_array else "["):
            at, is_in_array = start.end(), not is_in_array
            if (brackets := brackets + 1) > 2 * (number + MOST_FAULTS_IN_A_ROW):
                raise NotJsonError(f"{file} has over {MOST_FAULTS_IN_A_ROW:,} empty arrays.")
            continue
        fault = "the file is cut short" if is_in_array else None
        if start:
            try:
                value, at = _DECODER.raw_decode(buffer, start.start())
            except (ValueError, RecursionError) as error:
                fault = _cause(error)
            else:
                yield _as_row(value, f"{file}:{number}")
                number += 1
                continue
        buffer, at = buffer[at:], 0
        is_too_long = len(buffer) > longest
        if not is_too_long and (more := text.read(max(_BLOCK, len(buffer)))):
            buffer += more
        elif fault or is_too_long:
            limit = f", or is over the limit of {longest:,} characters" * is_too_long
            raise NotJsonError(f"{file}: row {number} is not JSON ({fault or 'blank'}){limit}.")
        else:
            return
