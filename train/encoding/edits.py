"""A repair as changes to a line's tokens, and such changes as text in the author's style."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...files.diff import differences
from .tokens import (
    LINE_END,
    bare_lines,
    has_open_quote,
    is_number,
    is_quoted,
    is_word,
    spans,
    split_line,
    split_pieces,
)

_LINES_FOR_STYLE = 200
_QUOTES, _OPENERS, _CLOSERS = ('"', "'"), ("(", "[", "!", "&"), (",", ";", ")", "]", ".")


class TokenEdit(NamedTuple):
    """Replace the line's tokens from `start` up to `end` with `tokens`."""

    start: int
    end: int
    tokens: tuple[str, ...]


def repaired_tokens(old: str, new: Sequence[str]) -> list[str]:
    """The tokens of the lines `new`, with a literal split up if it is split up in `old`."""
    known, tokens = split_line(old), list[str]()
    for line in new:
        for token in split_line(line):
            is_loose = is_quoted(token) and token not in known and token[1:-1] in old
            in_pieces = is_loose or (is_quoted(token) and has_open_quote(known))
            tokens += split_pieces(token) if in_pieces else [token]
        if tokens and tokens[-1] != LINE_END:
            tokens.append(LINE_END)
    # Keep the old string where a repair also rewords it, or the model would learn to erase strings.
    lost = (token for token in known if token[0] == '"' and token[1:] and token not in tokens)
    return [
        next(lost, token) if token[0] == '"' and token[1:] and token not in known else token
        for token in tokens[:-1]
    ]


def find_changes(old: Sequence[str], new: Sequence[str]) -> list[TokenEdit]:
    old, new = tuple(old), tuple(new)
    if new[-len(old) - 1 :] == (LINE_END, *old):
        return [TokenEdit(0, 0, new[: -len(old)])]
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if set(old).isdisjoint(new):  # Most repairs, and far quicker.
        return [TokenEdit(head, head + len(old), new)] if old or new else []
    return [
        TokenEdit(head + one.old.start, head + one.old.stop, tuple(one.added))
        for one in differences(old, new)
    ]


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    unequal = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(unequal, min(len(one), len(other)))


class _Piece(NamedTuple):
    """A token, the gaps that the author left where it stands, and its place in the old line."""

    token: str
    before: str | None = None
    after: str | None = None
    at: int | None = None


class Writer:
    """Applies changes to a program's lines. What is not changed keeps every character."""

    def __init__(self, code: str) -> None:
        self._lines, self._bare = code.split("\n"), bare_lines(code)

    def write(self, line: int, changes: Sequence[TokenEdit]) -> str:
        """The new text of `line` (from 1). `changes` are in order and do not overlap."""
        text, bare = self._lines[line - 1], self._bare[line - 1]
        places, old = spans(bare), split_line(bare)
        gaps = [None, *(text[left[1] : right[0]] for left, right in pairwise(places)), None]
        pieces = [_Piece(token, gaps[at], gaps[at + 1], at) for at, token in enumerate(old)]
        for start, end, added in reversed(changes):
            pieces[start:end] = _new_pieces(
                added, gaps[start], gaps[end], is_insertion=start == end
            )
        written = text[: places[0][0]]
        indent, quotes = written if written.isspace() else "", 0
        comments = [gap for gap in gaps if gap and gap.strip()]
        for left, piece in pairwise([_Piece(LINE_END), *pieces]):
            if LINE_END not in (left.token, piece.token):
                gap = self._gap(left, piece, in_quotes=quotes % 2 == 1)
                if gap in comments:
                    comments.remove(gap)
                elif gap.strip():
                    gap = " "
                written += gap
            written += LINE_END + indent if piece.token == LINE_END else piece.token
            quotes += piece.token in _QUOTES
        written += "".join(comments) + text[places[-1][1] :]
        return written if written.strip() else ""

    def _gap(self, left: _Piece, right: _Piece, *, in_quotes: bool) -> str:
        if left.at is not None and right.at == left.at + 1:
            return right.before or ""
        if in_quotes:
            is_edge = left.token in _QUOTES or right.token in _QUOTES
            return "" if is_edge else right.before or ""
        if left.at is None or right.at is None:
            gap = left.after if left.at is None else None
            gap = right.before if right.at is None and gap is None else gap
        elif right.token in _CLOSERS:
            gap = right.before
        else:
            gap = left.after if left.token in _OPENERS else left.after or right.before
        if gap is None:
            gap = " " * self._is_spaced(_shape(left.token), _shape(right.token))
        return gap or " " * _would_fuse(left.token, right.token)

    def _is_spaced(self, before: str, after: str) -> bool:
        is_left_decisive = after == "x" or (before != "x" and after not in _CLOSERS)
        for key in ((before, after), (before, None) if is_left_decisive else (None, after)):
            if votes := self._habits[key]:
                return votes > 0
        return self._habits[None, None] > 0 and after not in _CLOSERS

    @cached_property
    def _habits(self) -> Counter[tuple[str | None, str | None]]:
        """How much more often the author puts a space between two kinds of token than not."""
        votes: Counter[tuple[str | None, str | None]] = Counter()
        for line in self._bare[:_LINES_FOR_STYLE]:
            shapes = [] if "#" in line else list(map(_shape, split_line(line)))
            for (before, left), (after, right) in pairwise(zip(shapes, spans(line), strict=False)):
                for key in ((before, after), (None, after), (before, None), (None, None)):
                    votes[key] += 1 if left[1] < right[0] else -1
        return votes


def _new_pieces(
    tokens: Sequence[str], before: str | None, after: str | None, *, is_insertion: bool
) -> list[_Piece]:
    pieces = [_Piece(token) for token in tokens]
    if pieces:
        # An insertion splits one gap. The space goes where such a token usually has one.
        hugs_left = is_insertion and tokens[0] in _CLOSERS
        hugs_right = is_insertion and not hugs_left and tokens[-1] not in _QUOTES
        pieces[0] = pieces[0]._replace(before=None if tokens[0] in _CLOSERS else before)
        is_free = hugs_right or (is_insertion and not after) or tokens[-1] == ","
        pieces[-1] = pieces[-1]._replace(after=None if is_free else after)
    return pieces


def _would_fuse(left: str, right: str) -> bool:
    joined = left + right
    is_one_word = (left[-1] + right[0]).replace("_", "a").isalnum()
    apart = [*split_pieces(left), *split_pieces(right)]
    return is_one_word or joined in ("//", "/*") or split_pieces(joined) != apart


def _shape(token: str) -> str:
    is_operand = is_word(token) or is_number(token) or token[0] in "\"'"
    return "x" if is_operand and token not in ("if", "for", "while", "else", "return") else token
