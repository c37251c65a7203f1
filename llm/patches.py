"""Applies a unified diff as a model writes it: the lines are right, the counts seldom are."""

import re
from typing import NamedTuple

_HUNK = re.compile(r"^@@(?: -(\d{1,9})(?:,\d+)? \+\d+(?:,\d+)? @@|[ .]*(?:@@|$)).*\n", re.MULTILINE)
_OPENING = re.compile(r"\s*(?:diff .*\n(?:index .*\n)?)?(?:--- .*\n\+\+\+ .*\n)?@@")
_MOST_HUNKS = 1000


class _Hunk(NamedTuple):
    """`line` is where its header says that it starts, from 1."""

    line: int
    old: list[str]
    new: list[str]


def is_diff(text: str, *, after_prose: bool = False) -> bool:
    return bool(_HUNK.search(text) if after_prose else _OPENING.match(text))


def apply_diff(code: str, diff: str) -> str | None:
    """None unless the old lines of every hunk are in `code`. The nearest such place is taken."""
    _, *parts = _HUNK.split(diff)
    if not parts or len(parts) > 2 * _MOST_HUNKS:
        return None
    lines = code.removesuffix("\n").split("\n")
    trimmed = [line.rstrip() for line in lines]
    patched, done = list[str](), 0
    for number, body in zip(parts[::2], parts[1::2], strict=True):
        hunk = _read_hunk(int(number or 0), body)
        if (start := _place(hunk, trimmed, done)) is None:
            return None
        patched += lines[done:start] + hunk.new
        done = start + len(hunk.old)
    return "\n".join(patched + lines[done:]) + "\n"


def _read_hunk(number: int, body: str) -> _Hunk:
    hunk = _Hunk(number, [], [])
    marked = re.split(r"\n+(?=[^-+ \\\n])", body, maxsplit=1)[0]  # Prose may follow.
    for line in marked.rstrip("\n").split("\n"):
        if not line.startswith(("+", "\\")):
            hunk.old.append(line[1:].rstrip())
        if not line.startswith(("-", "\\")):
            hunk.new.append(line[1:])
    return hunk


def _place(hunk: _Hunk, lines: list[str], first: int) -> int | None:
    if not hunk.old:
        return hunk.line if first <= hunk.line <= len(lines) else None
    starts = (at for at in range(first, len(lines)) if lines[at] == hunk.old[0])
    nearest_first = sorted(starts, key=lambda at: abs(at + 1 - hunk.line))
    return next((at for at in nearest_first if lines[at : at + len(hunk.old)] == hunk.old), None)
