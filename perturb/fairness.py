"""Tells the changes that a fair mix leaves out: the give-aways, and the guesses."""

import re
from bisect import bisect_left

from ..syntax import Token
from .changes import Change
from .layout import Layout

_ODD_SPACING = re.compile(r"(?m)\S(?:  |\t| \t)|[ \t]$|\S [;,)\]]|[(\[] ")
_COMMENT_MARK = re.compile(r"//|/\*|\*/")
_NO_CODE = re.compile(r"\s*(//|/\*|\*[ /]|$)")
_PLAIN_NUMBER = re.compile(r"[01](\.0?)?[lLuUfF]*")
_WORD = re.compile(r"\w+")
# A size such as 100005 is known from its other uses. A 2 or a 26 is not.
_SHORTEST_TELLING_NUMBER = 3


def is_fair(layout: Layout, change: Change, *, is_part: bool = False) -> bool:
    """Whether the line looks as its author would have left it, and its repair can be known.

    What one part of a mistake loses, another may tell, so only a part's looks are judged.
    """
    code = layout.source.code
    head = code[code.rfind("\n", 0, change.start) + 1 : change.start]
    tail = code[change.end : _line_end(code, change.end)]
    removed = code[change.start : change.end]
    if _leaves_trace(head + removed + tail, head + change.text + tail):
        return False
    if is_part:
        return True
    tokens = layout.source.tokens
    first = bisect_left(tokens, change.start, key=lambda one: one.start)
    stop = bisect_left(tokens, change.end, first, key=lambda one: one.start)
    lost = range(first, stop)
    return all(_can_be_known(layout, at, lost, change.text, head + tail) for at in lost)


def _line_end(code: str, at: int) -> int:
    end = code.find("\n", at)
    return len(code) if end < 0 else end


def _leaves_trace(before: str, after: str) -> bool:
    return (
        _NO_CODE.match(after) is not None
        or len(_ODD_SPACING.findall(after)) > len(_ODD_SPACING.findall(before))
        or len(_COMMENT_MARK.findall(after)) != len(_COMMENT_MARK.findall(before))
        or _indent(after) not in map(_indent, before.split("\n"))
    )


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def _can_be_known(layout: Layout, at: int, lost: range, written: str, rest_of_line: str) -> bool:
    """Whether the broken program still says what the token at `at` was."""
    token = layout.source.tokens[at]
    if token.kind in ("string", "character"):
        return all(word in written for word in _WORD.findall(re.sub(r"\\.", " ", token.text)))
    if token.kind == "number":
        return _is_number_known(layout, token, lost, written)
    if at in layout.variable_uses:
        is_subscript = layout.source.text(at - 1) + layout.source.text(at + 1) == "[]"
        return (
            (is_subscript and at - 1 in lost)
            or token.text in _WORD.findall(rest_of_line)
            or any(_resembles(token.text, word) for word in _WORD.findall(written))
        )
    return at not in layout.variable_at or _occurs_outside(layout, token.text, lost)


def _is_number_known(layout: Layout, token: Token, lost: range, written: str) -> bool:
    if _PLAIN_NUMBER.fullmatch(token.text) or token.text[0] in written:
        return True
    is_telling = len(token.text) >= _SHORTEST_TELLING_NUMBER
    return is_telling and _occurs_outside(layout, token.text, lost)


def _occurs_outside(layout: Layout, text: str, lost: range) -> bool:
    return any(at not in lost for at in layout.places[text])


def _resembles(name: str, word: str) -> bool:
    """A slip, another case or a clipped form: the first letter stays, or most of the others."""
    name, word = name.lower(), word.lower()
    return name[0] == word[0] or name in word or 2 * len({*name} & {*word}) > len({*name, *word})
