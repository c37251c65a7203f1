"""The lines of a broken project that a single prompt has to show."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random

from ...files.edits import Edit, apply_edits
from ...schemas.tasks import Excerpt

# A margin of random width keeps an excerpt's middle from pointing at the fix.
_MARGINS, _LONGEST_EVIDENCE = range(3, 12), 40


def excerpts_for(
    files: Mapping[str, str],
    edits: Sequence[Edit],
    evidence: Sequence[tuple[str, int, int]],
    errors: Sequence[tuple[str, int]],
    rng: Random,
) -> list[Excerpt]:
    """`edits` and `evidence` have offsets in `files`; `errors` have lines of the broken text."""
    named = {path for path, _, _ in evidence} | {path for path, _ in errors}
    paths = sorted(named | {edit.path for edit in edits})
    own = {path: [edit for edit in edits if edit.path == path] for path in paths}
    broken = {path: apply_edits(files[path], own[path]) for path in paths}

    def line_at(path: str, offset: int) -> int:
        shift = sum(len(one.text) - (one.end - one.start) for one in own[path] if one.end < offset)
        return broken[path].count("\n", 0, offset + shift) + 1

    spans = defaultdict[str, list[tuple[int, int]]](list)
    places = [(path, line, line) for path, line in errors]
    for edit in edits:
        first = line_at(edit.path, edit.start)
        places.append((edit.path, first, first + edit.text.count("\n")))
    for path, first, last in places:
        spans[path].append((first - rng.choice(_MARGINS), last + rng.choice(_MARGINS)))
    for path, start, end in evidence:
        first = line_at(path, start)
        spans[path].append((first, min(line_at(path, end), first + _LONGEST_EVIDENCE)))
    return [
        Excerpt(path, max(1, first), min(last, len(broken[path].splitlines())))
        for path in paths
        for first, last in _merged(spans[path])
    ]


def _merged(spans: Sequence[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    (first, last), *rest = sorted(spans)
    for start, end in rest:
        if start > last + 2:
            yield first, last
            first = start
        last = max(last, end)
    yield first, last
