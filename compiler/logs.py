"""Finds the first error of each compile in a build's log. Later ones may only follow from it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..schemas import Language
from ..syntax.languages import language_of_file
from .diagnostics import ParsedDiagnostic, errors_in_log
from .gcc.output import without_colours

# What a CI service, a container build or a file system puts before a compiler's line.
_PREFIX = re.compile(
    r"(?m)^(?:\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,]*Z?\]? |#\d+ [\d.]+ |##\[error\]"
    r"|[A-Za-z]:(?=[\\/]))+"
)
_BETWEEN_COMPILES = re.compile(
    r"(?m)^(?=g?make(?:\[\d+\])?: |FAILED: |\[[ \d%/]+\] |ninja: |compilation terminated"
    r"|(?:\d+ warnings? and )?\d+ errors? generated"
    r"|(?:[$+] )?(?:ccache )?\S*(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+)(?:-[\d.]+)? )"
)
_SOURCE_FILE = re.compile(r"\.(?:c|cc|cpp|cxx|c\+\+)\b(?![.+])")
_CPP_SIGN = re.compile(r"\+\+ |\bCXX\b|::|was not declared in this scope|does not name a type")


def first_errors_in_log(log: str) -> Iterator[ParsedDiagnostic]:
    """As `errors_in_log` gives them, each with the language of its compile.

    Where no command or summary divides two compiles, the second shows by naming another source
    file, or an earlier line of the same one.
    """
    plain = _PREFIX.sub("", without_colours(log).replace("\r\n", "\n"))
    for part in _BETWEEN_COMPILES.split(plain):
        if "error: " not in part:
            continue
        language, last = _language_of(part), None
        for found in errors_in_log(part, language):
            error = replace(found, language=language_of_file(found.file) or language)
            is_source = bool(language_of_file(error.file)) or error.is_in_program
            if last is None or (is_source and _begins_compile(error, last)):
                yield error
            if is_source or last is None:
                last = error


def _begins_compile(error: ParsedDiagnostic, last: ParsedDiagnostic) -> bool:
    if error.file == last.file:
        return (error.line or 0) < (last.line or 0)
    return language_of_file(last.file) is not None


def _language_of(part: str) -> Language:
    """For an error in a header, or in a program that came on stdin."""
    named = _SOURCE_FILE.search(part)
    language = named and language_of_file(f"name{named[0]}")
    return language or ("cpp" if _CPP_SIGN.search(part) else "c")
