"""An edit: new text for a stretch of a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from .diff import differences


class Edit(NamedTuple):
    """Replace `original[start:end]` with `text`. `path` is empty where there is only one file."""

    start: int
    end: int
    text: str
    path: str = ""


def apply_edits(original: str, edits: Iterable[Edit]) -> str:
    """Every offset is in `original`. Insertions at one offset keep the order that they have."""
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        if not done <= edit.start <= edit.end <= len(original):
            raise ValueError(f"{edit} overlaps another edit, or lies outside the text")
        pieces += (original[done : edit.start], edit.text)
        done = edit.end
    pieces.append(original[done:])
    return "".join(pieces)


def edit_files(files: Mapping[str, str], edits: Iterable[Edit]) -> dict[str, str]:
    """The new text of each file that an edit names."""
    by_path = defaultdict[str, list[Edit]](list)
    for edit in edits:
        by_path[edit.path].append(edit)
    return {path: apply_edits(files[path], own) for path, own in by_path.items()}


def edits_between(old: Sequence[str], new: Sequence[str], path: str = "") -> list[Edit]:
    """The edits that turn one text into another. Each is given in pieces: tokens, or lines."""
    starts = [0, *accumulate(map(len, old))]
    return [
        Edit(starts[one.old.start], starts[one.old.stop], "".join(one.added), path)
        for one in differences(old, new)
    ]
