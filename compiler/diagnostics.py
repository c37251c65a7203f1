"""Reads what a compiler prints into a form that means the same for every compiler."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from ..schemas import Diagnostic, Language
from .clang import messages as clang_messages
from .clang import output as clang_output
from .gcc import messages as gcc_messages
from .gcc import output as gcc_output
from .gcc.messages import CLOSING_QUOTE, OPENING_QUOTE, without_quotations
from .gcc.output import PROGRAM, undefined_symbols
from .kinds import Kind

__all__ = [
    "CLOSING_QUOTE",
    "OPENING_QUOTE",
    "FixIt",
    "Kind",
    "ParsedDiagnostic",
    "error_class",
    "errors_in_log",
    "parse",
    "read_error",
    "read_errors",
    "read_warnings",
    "standard_wording",
    "undefined_reference",
    "undefined_symbols",
    "without_quotations",
]


class FixIt(NamedTuple):
    """Put `text` in place of the program from one place up to another. Columns count bytes."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str


@dataclass(frozen=True, eq=False, kw_only=True)
class ParsedDiagnostic(Diagnostic):
    """A `Diagnostic` that can say what it means. Each part is worked out when it is asked for.

    `line` and `column` are always in the program. `file` is where the compiler found the fault,
    which may be a header. `following` is the token at that place, if `parse` was told it.
    `output` is all that the compiler printed, and `end` is where this message ends in it.
    """

    language: Language = "c"
    file: str = PROGRAM
    following: str | None = None
    output: str = field(default="", repr=False)
    end: int = field(default=0, repr=False)

    @property
    def is_in_program(self) -> bool:
        return self.file == PROGRAM

    @property
    def wording(self) -> str:
        """The message as gcc 12 would word it."""
        return standard_wording(self.message, self.language, self.following)

    @property
    def kind(self) -> Kind:
        return self._meaning[0]

    @property
    def arguments(self) -> Mapping[str, str]:
        """The parts that `Kind` lists for this kind."""
        return self._meaning[1]

    @property
    def quoted(self) -> tuple[str, ...]:
        """Every name, type and token that the message quotes."""
        return gcc_messages.quotations(self.wording)

    @property
    def is_at_end_of_input(self) -> bool:
        return gcc_messages.is_at_end_of_input(self.wording)

    @property
    def flag(self) -> str | None:
        """The warning's name, such as `unused-value`."""
        return gcc_output.flag(self.message)

    @cached_property
    def notes(self) -> tuple["ParsedDiagnostic", ...]:
        """A note about a header has no line."""
        notes = _notes(self._rest_of_output, 0)
        return tuple(_parsed(note, self.language, _own_place(note)) for note in notes)

    @cached_property
    def fix_its(self) -> tuple[FixIt, ...]:
        """Changes to make together. Each note may have others, which are alternatives."""
        rest = self._rest_of_output
        following = next(gcc_output.entries(rest), None)
        own = rest[: following.start()] if following else rest
        return tuple(FixIt(*parts) for parts in gcc_output.fix_its(own))

    @cached_property
    def _rest_of_output(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return gcc_output.with_plain_notes(self.output[self.end :], place)

    @cached_property
    def _meaning(self) -> tuple[Kind, dict[str, str]]:
        return gcc_messages.meaning(self.wording)


def read_error(output: str, language: Language) -> ParsedDiagnostic | None:
    """The first error, placed at the program's own line even when it arose in a header."""
    return next(read_errors(output, language), None)


def read_errors(output: str, language: Language) -> Iterator[ParsedDiagnostic]:
    for entry in gcc_output.entries(output):
        if entry["severity"] == "error":
            yield _parsed(entry, language, _place_in_program(entry))


def errors_in_log(log: str, language: Language) -> Iterator[ParsedDiagnostic]:
    """Every error in the log of a build. Here `line` and `column` are in the error's `file`."""
    for entry in gcc_output.entries(gcc_output.without_colours(log).replace("\r\n", "\n")):
        if entry["severity"] == "error" and entry["line"]:
            yield _parsed(entry, language, (entry["line"], entry["column"]))


def read_warnings(output: str, language: Language) -> tuple[ParsedDiagnostic, ...]:
    """The warnings about the program's own lines."""
    return tuple(
        _parsed(entry, language, _own_place(entry))
        for entry in gcc_output.entries(output)
        if entry["severity"] == "warning" and entry["file"] == PROGRAM and entry["line"]
    )


def parse(error: Diagnostic, language: Language, following: str | None = None) -> ParsedDiagnostic:
    """A diagnostic from anywhere, such as a row of a corpus.

    `following` is the token at its place, or "" at the end of the program. With it, clang's
    syntax errors say as much as gcc's.
    """
    if isinstance(error, ParsedDiagnostic):
        return replace(error, language=language, following=following)
    return ParsedDiagnostic(
        error.line, error.column, error.message, language=language, following=following
    )


def undefined_reference(
    symbol: str, language: Language, line: int | None = None, column: int | None = None
) -> ParsedDiagnostic:
    """The error of a linker that misses `symbol`."""
    return parse(Diagnostic(line, column, gcc_messages.undefined_reference(symbol)), language)


@lru_cache(1 << 12)
def standard_wording(message: str, language: Language, following: str | None = None) -> str:
    """Any compiler's message as gcc 12 would word it. An unknown one changes only its quotes."""
    curled = gcc_messages.curl_quotes(message)
    if not gcc_messages.has_curly_quotes(message):
        translated = clang_messages.standardize(curled, language, following)
        if translated is not None:
            return translated
    return gcc_messages.standardize(curled)


def error_class(message: str, language: Language = "c") -> str:
    """The standard wording less what is particular to one program.

    Hints, the token that follows and the flag in brackets are cut off. A quotation becomes `_`
    unless it is only punctuation, and a number becomes `N`. `language` matters for clang, which
    has one message where gcc has one for C and another for C++.
    """
    return gcc_messages.class_of(standard_wording(message, language))


def _parsed(entry: re.Match[str], language: Language, place: gcc_output.Place) -> ParsedDiagnostic:
    line, column = (int(number) if number else None for number in place)
    return ParsedDiagnostic(
        line,
        column,
        entry["message"],
        language=language,
        file=entry["file"],
        output=entry.string,
        end=entry.end(),
    )


def _own_place(entry: re.Match[str]) -> gcc_output.Place:
    return (entry["line"], entry["column"]) if entry["file"] == PROGRAM else (None, None)


def _place_in_program(error: re.Match[str]) -> gcc_output.Place:
    if error["file"] == PROGRAM:
        return _own_place(error)
    place = clang_output.place_that_led_to(_notes(error.string, error.end()))
    return place or gcc_output.place_that_led_to(error, error.string)


def _notes(output: str, start: int) -> Iterator[re.Match[str]]:
    return takewhile(lambda entry: entry["severity"] == "note", gcc_output.entries(output, start))
