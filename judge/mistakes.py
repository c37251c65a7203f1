"""The mistakes in a row. Some compile without a word, and no answer can be asked to mend those."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from rapidfuzz.distance import Indel

from ..files.edits import Edit, apply_edits
from ..syntax import spellings


class Mistake(NamedTuple):
    """`undo` is an edit to the broken program. `is_silent` is None until a compiler has said."""

    undo: Edit
    is_silent: bool | None = None


def mistakes_of(row: Mapping[str, Any]) -> tuple[Mistake, ...]:
    """From a corpus row's `edits`, or an exported row's `mistakes`. None if they do not fit it."""
    code = row["broken_code"]
    try:
        if exported := row.get("mistakes"):
            found = [Mistake(Edit(*undo), is_silent) for *undo, is_silent in json.loads(exported)]
        else:
            found = [Mistake(undo) for undo in _undoing(code, row.get("edits") or ())]
        return tuple(found) if keeping(code, found, ()) == row["correct_code"] else ()
    except (IndexError, TypeError, ValueError):
        return ()


def as_column(mistakes: Sequence[Mistake]) -> str:
    """An exported row's `mistakes`. A reward needs them only if one is silent."""
    listed = [(*one.undo[:3], one.is_silent) for one in mistakes]
    return json.dumps(listed) if any(one.is_silent for one in mistakes) else ""


def keeping(code: str, mistakes: Sequence[Mistake], kept: Iterable[Mistake]) -> str:
    """The broken program `code`, with all of its mistakes undone but those `kept`."""
    left = set(kept)
    return apply_edits(code, (one.undo for one in mistakes if one not in left))


def tried(code: str, mistakes: Sequence[Mistake], compiles: Callable[[str], bool]) -> list[Mistake]:
    """A mistake is silent if the program compiles when it has no other."""
    if len(mistakes) == 1:
        return [mistakes[0]._replace(is_silent=False)]
    return [
        one._replace(is_silent=compiles(keeping(code, mistakes, [one])))
        if one.is_silent is None
        else one
        for one in mistakes
    ]


def fix_nearest_to(answer: str, code: str, mistakes: Sequence[Mistake]) -> str:
    """The correct program, with those silent mistakes in it that `answer` has left alone."""
    tokens, kept = spellings(answer), list[Mistake]()

    def distance(left: list[Mistake]) -> int:
        return Indel.distance(tokens, spellings(keeping(code, mistakes, left)))

    for one in mistakes:
        if one.is_silent and distance([*kept, one]) < distance(kept):
            kept.append(one)
    return keeping(code, mistakes, kept)


def _undoing(code: str, stored: Iterable[Mapping[str, Any]]) -> Iterable[Edit]:
    line_starts = [0, *accumulate(len(line) + 1 for line in code.split("\n"))]
    for one in stored:
        start = line_starts[one["line"] - 1] + one["column"] - 1
        yield Edit(start, start + len(one["after"]), one["before"])
