"""Converts between offsets in a text and a compiler's lines and columns, which count bytes."""

from ..schemas import Diagnostic


def characters_in(line: str, size: int) -> int:
    """How many characters the first `size` bytes of `line` hold."""
    if line.isascii():
        return min(size, len(line))
    return len(line.encode(errors="surrogateescape")[:size].decode(errors="surrogateescape"))


def line_span(code: str, line: int) -> tuple[int, int]:
    """Where line `line` (from 1) starts and ends, less its line end."""
    *before, rest = code.split("\n", max(line, 1) - 1)
    start = sum(map(len, before)) + len(before)
    return start, start + len(rest.partition("\n")[0])


def place_of(code: str, offset: int) -> tuple[int, int]:
    """The line and the column of the character at `offset`."""
    before = code[code.rfind("\n", 0, offset) + 1 : offset]
    return code.count("\n", 0, offset) + 1, len(before.encode(errors="surrogateescape")) + 1


def error_offset(code: str, error: Diagnostic) -> int:
    """The character that the error points at; the end if it points nowhere."""
    if error.line is None:
        return len(code)
    start, end = line_span(code, error.line)
    return start + characters_in(code[start:end], (error.column or 1) - 1)
