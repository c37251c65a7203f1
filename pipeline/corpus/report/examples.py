"""Rows as diffs: the repair and the reported line in view, and the rest of the program folded."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from .survey import Row, Survey

_CONTEXT, _LONGEST_LINE, _LONGEST_FOLD = 2, 400, 4000
_TOKEN = re.compile(r"\w+|.", re.DOTALL)
Pieces = list[tuple[str, bool]]


class ShownLine(NamedTuple):
    """`kind` is `same`, `broken` or `repaired`. A piece is text, and whether it changed."""

    kind: str
    number: int | None
    pieces: Pieces


class Fold(NamedTuple):
    lines: int
    numbers: str
    text: str


class Diff(NamedTuple):
    row: Row
    modules: list[str]
    parts: list[ShownLine | Fold]


def choose_examples(survey: Survey, charted_classes: Iterable[str]) -> list[Diff]:
    """A sample of each language and module, and of each class that has a bar."""
    charted = set(charted_classes)
    rows = {
        row["id"]: row
        for (kind, name), kept in survey.examples.items()
        if kind != "class" or name in charted
        for row in kept
    }
    return [Diff(row, _modules(row), list(_parts(row))) for _, row in sorted(rows.items())]


def _modules(row: Row) -> list[str]:
    causes = (edit for edit in row["edits"] or () if edit and edit["line"] == row["target_line"])
    return sorted({edit["module"] or "unknown" for edit in causes})


def _parts(row: Row) -> Iterator[ShownLine | Fold]:
    target, reported = row["target_line"], row["error_line"]
    lines = row["broken_code"].split("\n")
    if not lines[-1] and len(lines) > max(target, reported):
        lines.pop()

    def is_in_view(line: tuple[int, str]) -> bool:
        return bool(abs(line[0] - target) <= _CONTEXT or line[0] == reported)

    for is_shown, group in groupby(enumerate(map(_shortened, lines), 1), is_in_view):
        run = list(group)
        if not is_shown and len(run) > 1:
            yield _fold(run)
            continue
        for number, text in run:
            if number == target:
                yield from _repair(number, text, row["target_text"])
            else:
                yield ShownLine("same", number, [(text, False)])


def _shortened(text: str, most: int = _LONGEST_LINE) -> str:
    return text if len(text) <= most else f"{text[:most]} … ({len(text) - most:,} more characters)"


def _fold(run: list[tuple[int, str]]) -> Fold:
    text = _shortened("\n".join(line for _, line in run), _LONGEST_FOLD)
    numbers = "\n".join(str(number) for number, _ in run[: text.count("\n") + 1])
    return Fold(len(run), numbers, text)


def _repair(number: int, broken: str, repaired: str) -> Iterator[ShownLine]:
    """The repair is one entry even if it has two lines, so that it is compared as a whole."""
    before, after = _TOKEN.findall(broken), _TOKEN.findall(_shortened(repaired))
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    old = [("".join(before[a:b]), change != "equal") for change, a, b, _, _ in changes if a < b]
    new = [("".join(after[a:b]), change != "equal") for change, _, _, a, b in changes if a < b]
    yield ShownLine("broken", number, old)
    yield ShownLine("repaired", None, new)
