"""Tokens as the model sees them.

They differ from the compiler's where a repair must reach inside one: `2n` is two tokens, and a
line with an unmatched quote has no literals, only their pieces. Each line is split by itself, so
that the lines which a program's variants share are split once.
"""

import re
from functools import lru_cache

LINE_END = "\n"
_LITERAL = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)++'"""
_PIECE = r"""0[xX][0-9a-fA-F]+[uUlL]*
    | (?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?(?:[uUlL]+\b|[fF]\b)?
    | [A-Za-z_$][A-Za-z0-9_$]* | <<= | >>= | \.\.\. | -> | \+\+ | -- | << | >> | && | \|\| | ::
    | [-+*/%&|^<>=!]= | [^ \t\r\n\f\v]"""
_TOKENS = re.compile(rf"{_LITERAL} | {_PIECE}", re.VERBOSE)
_PIECES = re.compile(_PIECE, re.VERBOSE)
_COMMENTS = re.compile(rf"{_LITERAL}|(//[^\n]*|/\*(?s:.*?)\*/)")
_VISIBLE = re.compile(r"[^\n]")
_NAME = re.compile(r"[A-Za-z_$]")
_LONGEST_CACHED = 200


def bare_lines(code: str) -> list[str]:
    """The lines with spaces for their comments, so that every token keeps its column."""
    if "//" in code or "/*" in code:
        code = _COMMENTS.sub(lambda at: _VISIBLE.sub(" ", at[0]) if at[1] else at[0], code)
    return code.split("\n")


def split_line(line: str) -> tuple[str, ...]:
    """The tokens of one of `bare_lines`."""
    return _split_cached(line) if len(line) <= _LONGEST_CACHED else _split(line)


def split_lines(lines: list[str]) -> list[tuple[str, ...]]:
    """As `split_line` for each, and faster."""
    are_short = max(map(len, lines)) <= _LONGEST_CACHED
    return list(map(_split_cached if are_short else split_line, lines))


def indent_width(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())


def split_pieces(text: str) -> list[str]:
    """Tokens, with each literal in pieces."""
    return _PIECES.findall(text)


def spans(line: str) -> list[tuple[int, int]]:
    """Where each token of `split_line` starts and ends."""
    pattern = _PIECES if has_open_quote(split_line(line)) else _TOKENS
    return [found.span() for found in pattern.finditer(line)]


def has_open_quote(tokens: tuple[str, ...] | list[str]) -> bool:
    return '"' in tokens or "'" in tokens


def is_word(token: str) -> bool:
    return bool(_NAME.match(token))


def is_quoted(token: str) -> bool:
    return len(token) > 1 and token[0] in "\"'"


def is_number(token: str) -> bool:
    return "0" <= token.removeprefix(".")[:1] <= "9"


def _split(line: str) -> tuple[str, ...]:
    tokens = _TOKENS.findall(line)
    return tuple(split_pieces(line) if has_open_quote(tokens) else tokens)


_split_cached = lru_cache(1 << 17)(_split)
