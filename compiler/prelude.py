"""Splits a program into the headers that a server loads once, and the rest."""

import functools
import re

_COMMENT = r"//[^\n\\?]*(?=\n)|/\*(?:[^*\\?]|\*(?!/))*\*/"
_INCLUDE = r"\#[ \t]*include[ \t]*(?:<[\w./+-]+>|\"[\w./+-]+\")"
# A line with a splice, a trigraph or a comment inside ends the prelude.
_SETTING = r"\#[ \t]*(?:define|undef|pragma)[ \t](?:[^\n\\/?]|/(?![*/])|\\(?!\s)|\?(?!\?))*+"
_GAP = rf"(?:[ \t]|{_COMMENT})*+"
_LEADING_LINES = re.compile(rf"(?:(?:{_GAP}(?:{_SETTING}{_GAP})?\n)*+{_GAP}{_INCLUDE}{_GAP}\n)*+")
_PIECE = re.compile(rf"{_COMMENT}|({_INCLUDE})|({_SETTING})")


def split_prelude(code: str) -> tuple[str, str]:
    """The program's own leading includes, and the program with those lines left blank."""
    leading = _LEADING_LINES.match(code)
    assert leading is not None
    return _as_header(leading[0]), "\n" * leading[0].count("\n") + code[leading.end() :]


@functools.lru_cache(maxsize=64)
def _as_header(leading: str) -> str:
    pieces = _PIECE.findall(leading)
    if any(setting for _, setting in pieces):
        # An error can point into a macro, which must therefore keep its place.
        return f'#line 1 "<stdin>"\n{leading}'
    # One spelling, so that programs with the same includes share a server.
    return "".join(re.sub(r"[ \t]", "", include) + "\n" for include, _ in pieces if include)
