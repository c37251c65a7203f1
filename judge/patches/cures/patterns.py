"""Finds runs of tokens by a regular expression, and changes of lines."""

import re
from collections.abc import Callable, Iterator

from ....files.diff import differences
from ....files.edits import Edit, apply_edits
from ...reading import Program


def runs_like(pattern: re.Pattern[str], program: Program) -> Iterator[tuple[re.Match[str], range]]:
    """`pattern` matches tokens that are joined by spaces. A string or a character is one `"`."""
    joined = " ".join(
        '"' if one.kind in ("string", "character") else one.text for one in program.tokens
    )
    first = done = 0
    for found in pattern.finditer(joined):
        first, done = first + joined.count(" ", done, found.start()), found.start()
        yield found, range(first, first + found[0].count(" ") + 1)


def with_true_changes(repaired: str, broken: str, fixed: str, wanted: Callable[[str], bool]) -> str:
    """Applies each change of the true fix that the repair lacks, if its old lines are `wanted`."""
    ours, shown, theirs = (list(re.finditer(r"\S.*", text)) for text in (repaired, broken, fixed))
    true_changes = [
        (sorted(one.lost), one.added) for one in differences(_keys(shown), _keys(theirs))
    ]
    edits = []
    for one in differences(_keys(ours), _keys(theirs)):
        # Sorted, since a run of lines may be taken to start a line earlier or later.
        if one.old and (sorted(one.lost), one.added) in true_changes:
            start, end = ours[one.old.start].start(), ours[one.old.stop - 1].end()
            if wanted(repaired[start:end]):
                edits.append(Edit(start, end, "\n".join(theirs[at][0] for at in one.new)))
    return apply_edits(repaired, edits)


def _keys(lines: list[re.Match[str]]) -> list[str]:
    return ["".join(line[0].split()) for line in lines]
