"""A commit's changes to a file, in the smallest runs of lines that can stand alone."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz import fuzz

from ....files.diff import differences
from ....files.edits import Edit
from ....files.patch.writing import split_lines
from ....syntax.lexer import Token, lex
from ....syntax.words import RESERVED

KEYWORDS = RESERVED["c"] | RESERVED["cpp"]
_LEAST_LIKENESS, _MOST_PAIRS, _MOST_LEADING_LINES = 60, 2500, 8
# A longer hunk is never a fix, and its start is enough to show that.
_MOST_READ = 6000
_ENDS_STATEMENT = re.compile(r"([;{}]|\*/|^\s*#.*|^\s*|:)\s*(//.*)?$")
_TRAILING_COMMENT = re.compile(r"\s*(/\*.*|//.*)?\s*$", re.DOTALL)


class Swap(NamedTuple):
    """Tokens that a hunk changes. `undo` takes just this back.

    `before` and `after` are the other tokens of its statement, as far as the hunk shows them.
    """

    lost: tuple[str, ...]
    added: tuple[str, ...]
    before: Sequence[str]
    after: Sequence[str]
    undo: Edit

    @property
    def callee(self) -> str | None:
        """The function in whose brackets it stands."""
        depth = 0
        for at in reversed(range(len(self.before))):
            depth += {"(": -1, ")": 1}.get(self.before[at], 0)
            if depth < 0:
                # A library may write `int (name) (int a)`, to keep a macro from expanding.
                return next((one for one in self.before[:at][:-3:-1] if is_name(one)), None)
        return None


@dataclass(frozen=True)
class Hunk:
    """`undo` has offsets in the new text. `leading` is the start of its first statement.

    Hunks with no unchanged line between them have one `block`. It `is_alone` in its own, or not.
    """

    undo: Edit
    new: str
    leading: str
    is_in_comment: bool
    block: tuple[str, int]
    is_alone: bool

    @property
    def path(self) -> str:
        return self.undo.path

    @cached_property
    def lost(self) -> list[str]:
        return [token.text for token in self._old_tokens]

    @cached_property
    def added(self) -> list[str]:
        return [token.text for token in self._new_tokens]

    @cached_property
    def names(self) -> set[str]:
        """Those of its statements, before and after."""
        return set(filter(is_name, (*self._leading, *self.lost, *self.added)))

    @property
    def is_include(self) -> bool:
        lines = f"{self.undo.text}\n{self.new}".split("\n")
        kept = [line for line in lines if _TRAILING_COMMENT.sub("", line)]
        return bool(kept) and all(re.match(r"\s*#\s*include\b", line) for line in kept)

    @property
    def cuts_a_comment(self) -> bool:
        texts = self.undo.text, self.new
        return self.is_in_comment or any(one.count("/*") != one.count("*/") for one in texts)

    @cached_property
    def swaps(self) -> list[Swap]:
        old, new, found = self._old_tokens, self._new_tokens, []
        shift = self.undo.start - len(self._opening)
        for one in differences(self.lost, self.added):
            start = new[one.new.start].start if one.new.start < len(new) else len(self.new)
            end = new[one.new.stop - 1].end if one.new else start
            text = " ".join(old[at].text for at in one.old)
            undo = Edit(shift + start, shift + end, f" {text} ", self.path)
            before, after = self.added[: one.new.start], self.added[one.new.stop :]
            found.append(
                Swap(tuple(one.lost), tuple(one.added), self._leading + before, after, undo)
            )
        return found

    @property
    def _opening(self) -> str:
        return "/*" if self.is_in_comment else ""

    @cached_property
    def _old_tokens(self) -> list[Token]:
        return _code(self._opening + self.undo.text)

    @cached_property
    def _new_tokens(self) -> list[Token]:
        return _code(self._opening + self.new)

    @cached_property
    def _leading(self) -> list[str]:
        return [token.text for token in _code(self.leading)]


def is_name(token: str) -> bool:
    return token.isidentifier() and token not in KEYWORDS


def hunks_between(before: Mapping[str, str | None], after: Mapping[str, str | None]) -> list[Hunk]:
    """Of the files that both have."""
    texts = ((path, old, after.get(path)) for path, old in sorted(before.items()))
    return [hunk for path, old, new in texts if old and new for hunk in _hunks(path, old, new)]


def _hunks(path: str, old: str, new: str) -> Iterator[Hunk]:
    was, now = split_lines(old), split_lines(new)
    starts = [0, *accumulate(map(len, now))]
    for found in differences(was, now):
        parts = list(_paired(was, now, found.old, found.new))
        for lost, added in parts:
            start, end, first = starts[added.start], starts[added.stop], added.start
            while first > max(0, added.start - _MOST_LEADING_LINES) and not _ENDS_STATEMENT.search(
                now[first - 1][-200:]
            ):
                first -= 1
            yield Hunk(
                Edit(start, end, "".join(was[lost.start : lost.stop]), path),
                new[start:end],
                new[starts[first] : start],
                is_in_comment=new.rfind("/*", 0, start) > new.rfind("*/", 0, start),
                block=(path, found.new.start),
                is_alone=len(parts) == 1,
            )


def _paired(
    was: Sequence[str], now: Sequence[str], old: range, new: range
) -> Iterator[tuple[range, range]]:
    """Each line with the one that it became, and the runs of lines between such pairs."""
    if not (old or new):
        return
    pairs = ((i, j) for i in old for j in new) if 1 < len(old) * len(new) <= _MOST_PAIRS else ()
    scored = ((fuzz.ratio(was[i].strip(), now[j].strip()), -i, -j) for i, j in pairs)
    for likeness, i, j in sorted(scored, reverse=True):
        if likeness >= _LEAST_LIKENESS and (shape := _shape(was[-i])) and shape == _shape(now[-j]):
            yield from _paired(was, now, range(old.start, -i), range(new.start, -j))
            yield range(-i, 1 - i), range(-j, 1 - j)
            yield from _paired(was, now, range(1 - i, old.stop), range(1 - j, new.stop))
            return
    yield old, new


def _shape(line: str) -> tuple[int, str] | None:
    """Lines of one shape can take each other's place. A part of a statement has none.

    A statement may have been wrapped anew, so one of its old lines fits none of its new ones.
    """
    code = _TRAILING_COMMENT.sub("", line[:500]).removesuffix("\\").rstrip()
    is_whole = code.endswith((";", "{", "}", ")")) or code.lstrip().startswith("#")
    if not is_whole or code.count("(") != code.count(")"):
        return None
    return code.count("{") - code.count("}"), code[-1] if code[-1] in ";{" else ""


def _code(text: str) -> list[Token]:
    return [token for token in lex(text[:_MOST_READ]) if token.kind not in ("space", "comment")]
