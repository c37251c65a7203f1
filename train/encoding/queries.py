"""A program and its first error as one row of tokens: the message, then each line with code."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...compiler.columns import characters_in
from ...compiler.diagnostics import (
    CLOSING_QUOTE,
    OPENING_QUOTE,
    Kind,
    ParsedDiagnostic,
    standard_wording,
)
from ...schemas import Diagnostic, Language
from .notes import choose_notes, notes_in
from .tokens import (
    LINE_END,
    bare_lines,
    spans,
    split_line,
    split_lines,
    split_pieces,
)

Array = NDArray[np.int64]
_LONGEST_MESSAGE, _LONGEST_PSEUDOCODE = 48, 40
_LINE_END = (LINE_END,)
_LONGEST_NOTE, _LONGEST_NOTES = 20, 36
QUERY_COLUMNS = (
    "broken_code", "language", "error_line", "error_column", "error_message", "pseudocode"
)  # fmt: skip
NOTES_COLUMN = "compiler_output"


@dataclass(frozen=True)
class Query:
    """A program with `\\n` line ends, and its first error. The column counts bytes from 1.

    `pseudocode`, if there is any, has an entry for each line. `notes` are the error's own.
    """

    code: str
    language: Language
    error_line: int
    error_column: int | None
    error_message: str
    pseudocode: Sequence[str] | None = ()
    notes: Sequence[Diagnostic] = ()

    @classmethod
    def of(cls, row: Mapping[str, Any]) -> "Query":
        """The question that a row of a corpus asks."""
        notes = notes_in(row.get(NOTES_COLUMN), row["language"])
        code, language, line, column, message, pseudocode = (row[name] for name in QUERY_COLUMNS)
        return cls(code, language, line, column, message, pseudocode, notes)

    def with_notes(self, notes: Sequence[Diagnostic]) -> "Query":
        return replace(self, notes=notes)


class Pointer(NamedTuple):
    """A note's kind, and the index of the token that it points at."""

    kind: Kind
    token: int


@dataclass(frozen=True)
class Tokenized:
    """Line 0 is the message, and every line ends with a `LINE_END` token and then its pseudocode.

    By token: `symbols` is an index into `spellings`, and `lines` is the token's line. By line:
    `line_numbers` is its number in the program, and `starts` is its first token's index.
    `code_lines` is the program without comments. `error` is the index of the token at the error.
    `visible` has the indexes that the model sees: in a long program, those around the error.
    `note_text` is the part of line 0 that the notes say.
    """

    code_lines: list[str]
    spellings: list[str]
    symbols: Array
    lines: Array
    line_numbers: list[int]
    starts: Array
    is_argument: NDArray[np.bool_]
    is_code: NDArray[np.bool_]
    error: int | None
    visible: Array
    note_text: slice
    pointers: list[Pointer]


def tokenize(query: Query, window: int, *, with_message: bool = True) -> Tokenized | None:
    """None for a program with no tokens."""
    code_lines = bare_lines(query.code)
    split = split_lines(code_lines)
    numbers = [0, *compress(count(1), split)]
    if len(numbers) == 1:
        return None
    reported = Diagnostic(query.error_line, query.error_column, query.error_message)
    line, in_line = _place(reported, query.code, code_lines, numbers)
    onward = chain(split[numbers[line] - 1][in_line:], *split[numbers[line] :])
    wording = standard_wording(query.error_message, query.language, next(onward, ""))
    message = split_pieces(wording)[:_LONGEST_MESSAGE] if with_message else []
    notes: list[ParsedDiagnostic] = []
    if query.notes and with_message:
        reported, notes = choose_notes(query.code, query.language, reported, query.notes)
        line, in_line = _place(reported, query.code, code_lines, numbers)
    said = [token for note in notes for token in _note_tokens(note)][:_LONGEST_NOTES]
    said = said[: max(window // 2 - len(message), 0)]
    note_text = slice(len(message), len(message) + len(said))
    quoted, message = _in_quotes(message) + _in_quotes(said), message + said
    rows = [tokens + _LINE_END for tokens in (tuple(message), *filter(None, split))]
    lengths = code_lengths = np.fromiter(map(len, rows), np.int64)
    if query.pseudocode:
        told = dict(enumerate(query.pseudocode, 1))
        rows = [row + _pseudocode_tokens(told.get(n)) for n, row in zip(numbers, rows, strict=True)]
        lengths = np.fromiter(map(len, rows), np.int64)
    starts = np.zeros(len(rows) + 1, np.int64)
    total = int(lengths.cumsum(out=starts[1:])[-1])
    ids: dict[str, int] = defaultdict(count().__next__)
    symbols = np.fromiter(map(ids.__getitem__, chain.from_iterable(rows)), np.int64, total)
    error = int(starts[line]) + in_line
    is_argument = np.zeros(total, np.bool_)
    is_argument[: len(message)] = quoted
    pointed = ((note.kind, *_place(note, query.code, code_lines, numbers)) for note in notes)
    lines = np.arange(len(rows)).repeat(lengths)
    is_code = lines > 0
    if query.pseudocode:
        is_code &= np.arange(total) < (starts[:-1] + code_lengths)[lines]
    return Tokenized(
        code_lines=code_lines,
        spellings=list(ids),
        symbols=symbols,
        lines=lines,
        line_numbers=numbers,
        starts=starts,
        is_argument=is_argument,
        is_code=is_code,
        error=error if with_message else None,
        visible=_window(len(rows[0]), total, error, window),
        note_text=note_text,
        pointers=[Pointer(kind, int(starts[row]) + at) for kind, row, at in pointed],
    )


def _pseudocode_tokens(pseudocode: str | None) -> tuple[str, ...]:
    return split_line(pseudocode)[:_LONGEST_PSEUDOCODE] if pseudocode else ()


def _note_tokens(note: ParsedDiagnostic) -> list[str]:
    tokens = [";", *split_pieces(note.wording)][:_LONGEST_NOTE]
    is_cut_in_quotes = tokens.count(OPENING_QUOTE) > tokens.count(CLOSING_QUOTE)
    return tokens + [CLOSING_QUOTE] * is_cut_in_quotes


def _place(at: Diagnostic, code: str, code_lines: list[str], numbers: list[int]) -> tuple[int, int]:
    """The row of a diagnostic, and the token there that its column lies in or comes before."""
    number = at.line or 1
    row = max(1, bisect_right(numbers, number) - 1)
    text = code_lines[numbers[row] - 1]
    if numbers[row] != number:
        return row, len(split_line(text)) if numbers[row] < number else 0
    column = max(0, (at.column or 1) - 1)
    if not code.isascii():
        column = characters_in(code.split("\n", number)[number - 1], column)
    return row, sum(end <= column for _, end in spans(text))


def _in_quotes(message: list[str]) -> list[bool]:
    marks, is_inside = [], False
    for token in message:
        is_inside = is_inside and token != CLOSING_QUOTE
        marks.append(is_inside)
        is_inside = is_inside or token == OPENING_QUOTE
    return marks


def _window(message: int, total: int, error: int, size: int) -> Array:
    if total <= size:
        return np.arange(total)
    room = size - message
    # A cause lies before its error far more often than after it.
    first = max(message, min(error - room * 7 // 8, total - room))
    return np.concatenate((np.arange(message), np.arange(first, min(total, first + room))))
