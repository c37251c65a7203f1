"""A program and its first error as one row of tokens: the message, then each line with code."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...schemas import Language
from .tokens import LINE_END, bare_lines, spans, split_line, split_pieces

Array = NDArray[np.int64]
_LONGEST_MESSAGE, _LONGEST_PSEUDOCODE = 48, 40


class Query(NamedTuple):
    """A program with `\\n` line ends, and its first error. The column counts bytes from 1.

    `pseudocode`, if there is any, has an entry for each line.
    """

    code: str
    language: Language
    error_line: int
    error_column: int | None
    error_message: str
    pseudocode: Sequence[str] | None = ()

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Query":
        """The question that a row of a corpus asks."""
        return cls(*(row[name] for name in QUERY_COLUMNS))


QUERY_COLUMNS = ("broken_code", *Query._fields[1:])


@dataclass(frozen=True)
class Reading:
    """Line 0 is the message, and every line ends with a `LINE_END` token and then its pseudocode.

    `symbols` numbers equal tokens alike, and `spellings` gives each number's text. `numbers` has
    each line's number in the program and `starts` its first token. `error` is a token's place.
    `visible` is the places that the model sees: in a long program, those around the error.
    """

    bare: list[str]
    spellings: list[str]
    symbols: Array
    lines: Array
    numbers: list[int]
    starts: Array
    is_argument: NDArray[np.bool_]
    is_code: NDArray[np.bool_]
    error: int | None
    visible: Array


def read(query: Query, window: int, *, with_message: bool = True) -> Reading | None:
    """None for a program with no tokens."""
    bare = bare_lines(query.code)
    split = list(map(split_line, bare))
    numbers = [0, *(number for number, tokens in enumerate(split, 1) if tokens)]
    if len(numbers) == 1:
        return None
    message = split_pieces(query.error_message)[:_LONGEST_MESSAGE] if with_message else []
    rows = [(*tokens, LINE_END) for tokens in (message, *filter(None, split))]
    code_lengths = np.fromiter(map(len, rows), np.int64)
    if query.pseudocode:
        notes = dict(enumerate(query.pseudocode, 1))
        rows = [row + _said(notes.get(n)) for n, row in zip(numbers, rows, strict=True)]
    tokens = list(chain.from_iterable(rows))
    ids = {token: index for index, token in enumerate(dict.fromkeys(tokens))}
    lengths = np.fromiter(map(len, rows), np.int64)
    starts = np.concatenate(([0], lengths.cumsum()))
    line = max(1, bisect_right(numbers, query.error_line) - 1)
    error = int(starts[line]) + _token_at(query, numbers[line], bare)
    is_argument = np.zeros(len(tokens), np.bool_)
    is_argument[: len(message)] = _quoted(message)
    lines = np.arange(len(rows)).repeat(lengths)
    return Reading(
        bare=bare,
        spellings=list(ids),
        symbols=np.fromiter(map(ids.__getitem__, tokens), np.int64, len(tokens)),
        lines=lines,
        numbers=numbers,
        starts=starts,
        is_argument=is_argument,
        is_code=(lines > 0) & (np.arange(len(lines)) < (starts[:-1] + code_lengths)[lines]),
        error=error if with_message else None,
        visible=_window(len(rows[0]), len(tokens), error, window),
    )


def _said(pseudocode: str | None) -> tuple[str, ...]:
    return split_line(pseudocode)[:_LONGEST_PSEUDOCODE] if pseudocode else ()


def _token_at(query: Query, number: int, bare: list[str]) -> int:
    """The token of line `number` that the error's column lies in, or else comes before."""
    if number != query.error_line:
        return len(split_line(bare[number - 1])) if number < query.error_line else 0
    column = max(0, (query.error_column or 1) - 1)
    if not query.code.isascii():
        written = query.code.split("\n", number)[number - 1].encode(errors="replace")
        column = len(written[:column].decode(errors="ignore"))
    return sum(end <= column for _, end in spans(bare[number - 1]))


def _quoted(message: list[str]) -> list[bool]:
    marks, is_inside = [], False
    for token in message:
        is_inside = is_inside and token != "’"
        marks.append(is_inside)
        is_inside = is_inside or token == "‘"
    return marks


def _window(message: int, total: int, error: int, size: int) -> Array:
    room = size - message
    # A cause lies before its error far more often than after it.
    first = max(message, min(error - room * 7 // 8, total - room))
    return np.concatenate((np.arange(message), np.arange(first, min(total, first + room))))
