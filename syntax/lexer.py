"""A lossless lexer for C and C++. It takes any text, broken programs included."""

import functools
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

Kind = Literal["space", "comment", "string", "character", "number", "word", "punctuation"]

_SPLICE = re.compile(r"\\[ \t]*\n")
_PREFIX = r"(?:u8|[uUL])?"
_SPACE = r"[ \t\n\r\f\v]"
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_STRING = rf"""{_PREFIX}R"(?P<delimiter>[^\s()\\]{{0,16}})\(.*?(?:\)(?P=delimiter)"|\Z)
    | {_PREFIX}"(?:[^"\\\n]|\\[^\n])*+["]"""
_CHARACTER = rf"{_PREFIX}'(?:[^'\\\n]|\\[^\n])*+'"
_NUMBER = r"\.?[0-9](?:[eEpP][+-]|'?\w|\.)*+"
_WORD = r"[\w$]+"
_PUNCTUATION = r"<<=|>>=|<=>|\.\.\.|->\*?|\+\+|--|<<|>>|&&|\|\||::|\#\#|%:|[-+*/%&|^<>=!]=|."
_TOKEN = re.compile(
    rf"""(?P<space>{_SPACE}+) | (?P<comment>{_COMMENT}) | (?P<string>{_STRING})
      | (?P<character>{_CHARACTER}) | (?P<number>{_NUMBER}) | (?P<word>{_WORD})
      | (?P<punctuation>{_PUNCTUATION})""",
    re.VERBOSE | re.DOTALL,
)
# Skips spaces and comments inside the match, and tries the commonest tokens first.
_SPELLING = re.compile(
    rf"""{_SPACE}*+ (?:(?:{_COMMENT}){_SPACE}*+)*+
      ( [(){{}}\[\];,] | [a-tv-z][\w$]*+
      | {_STRING} | {_CHARACTER} | {_NUMBER} | {_WORD} | {_PUNCTUATION} | \Z )""",
    re.VERBOSE | re.DOTALL,
)
_WORTH_KEEPING = range(4000, 400_000)


class Token(NamedTuple):
    """`text` is `code[start:end]` less any backslash-newline. Lines count from 1."""

    kind: Kind
    text: str
    start: int
    end: int
    line: int
    in_directive: bool


def lex(code: str) -> Iterator[Token]:
    """Every token, spaces and comments too. Their spans cover `code` exactly."""
    return iter(_kept_tokens(code)) if len(code) in _WORTH_KEEPING else _lex(code)


@functools.lru_cache(maxsize=6)
def _kept_tokens(code: str) -> tuple[Token, ...]:
    """Judging one patch asks for the tokens of the same few files many times."""
    return tuple(_lex(code))


def _lex(code: str) -> Iterator[Token]:
    joined, splice_places, removed = _join_lines(code)
    start, line = 0, 1
    line_is_empty, in_directive = True, False
    for match in _TOKEN.finditer(joined):
        kind, text, end = cast(Kind, match.lastgroup), match[0], match.end()
        if splice_places:
            end = (
                len(code) if end == len(joined) else end + removed[bisect_left(splice_places, end)]
            )
        if kind == "space":
            if "\n" in text:
                line_is_empty, in_directive = True, False
        elif kind != "comment":
            in_directive |= line_is_empty and text in ("#", "%:")
            line_is_empty = False
        yield Token(kind, text, start, end, line, in_directive)
        line += code.count("\n", start, end)
        start = end
    if start < len(code):
        yield Token("space", "", start, len(code), line, False)


def code_tokens(code: str) -> list[Token]:
    """The tokens that a compiler sees: no spaces and no comments."""
    return [token for token in lex(code) if token.kind not in ("space", "comment")]


def spellings(code: str) -> list[str]:
    """The text of each of `code_tokens`, found several times as fast."""
    return [text for text, _ in _SPELLING.findall(_SPLICE.sub("", code)) if text]


def blank_comments(code: str) -> str:
    """The program with each comment emptied. Every token stays on its line."""
    pieces = []
    for token in lex(code):
        written = code[token.start : token.end]
        if token.kind == "comment":
            line_ends = "\n" * written.count("\n")
            written = f"//{line_ends}" if token.text.startswith("//") else f"/* {line_ends}*/"
        pieces.append(written)
    return "".join(pieces)


def _join_lines(code: str) -> tuple[str, list[int], list[int]]:
    """The text less its splices, where they were in it, and the length removed before each."""
    places, removed = [], [0]
    for splice in _SPLICE.finditer(code):
        places.append(splice.start() - removed[-1])
        removed.append(removed[-1] + len(splice[0]))
    return _SPLICE.sub("", code), places, removed
