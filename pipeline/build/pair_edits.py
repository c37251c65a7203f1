"""The edits that lie between a real broken program and its author's fix."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from rapidfuzz import fuzz

from ...files.diff import differences
from ...schemas import Action, Edit

MODULE = "real"
_PIECE = re.compile(r"\s+|\w+|.")


def changed_lines(broken: str, fixed: str) -> int:
    """Spacing and blank lines do not count."""
    old, new = (list(_squeezed(text.split("\n")).values()) for text in (broken, fixed))
    return sum(max(len(one.lost), len(one.added)) for one in differences(old, new))


def mended_lines(broken: str, fixed: str) -> list[list[str]]:
    """For each line of `broken`, the lines of `fixed` that take its place. Together they are all.

    New lines go with the line above them, or at the top with the one below.
    """
    old, new = broken.split("\n"), fixed.split("\n")
    mended: list[list[str]] = [[] for _ in old]
    above, new_above = -1, -1
    for at, new_at in (*_matched_lines(old, new), (len(old), len(new))):
        free, added = list(range(above + 1, at)), new[new_above + 1 : new_at]
        while above >= 0 and free and added and _is_blank(old[free[-1]]) and _is_blank(added[-1]):
            mended[free.pop()].append(added.pop())
        if free and (not all(_is_blank(old[one]) for one in free) or all(map(_is_blank, added))):
            mended[free[0]] += added
        else:
            mended[above if above >= 0 else min(at, len(old) - 1)] += added
        if at < len(old):
            mended[at].append(new[new_at])
        above, new_above = at, new_at
    return mended


def edits_of(broken: str, fixed: str) -> tuple[Edit, ...]:
    """What makes `broken` of `fixed`, exactly. Each edit lies within one line and its line end."""
    lines, mended, edits = broken.split("\n"), mended_lines(broken, fixed), list[Edit]()
    last_kept = max(number for number, own in enumerate(mended, 1) if own)
    for number, (line, own) in enumerate(zip(lines, mended, strict=True), 1):
        if own:
            edits += _edits_in_line(number, line, "\n".join(own))
        elif text := line + "\n" * (number < len(lines)):
            edits.append(_edit(number, 0, "", text))
        if number == last_kept < len(lines):
            edits.append(_edit(number, len(line), "", "\n"))
    return tuple(edits)


def _matched_lines(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """The places of the lines that are the same but for spacing, or else most alike."""
    was, now = _squeezed(old), _squeezed(new)
    old_places, new_places = list(was), list(now)

    def most_alike(lost: Sequence[int], added: Sequence[int]) -> list[tuple[int, int]]:
        if not lost or not added:
            return []
        a, b = max(
            product(range(len(lost)), range(len(added))),
            key=lambda at: fuzz.ratio(was[lost[at[0]]], now[added[at[1]]]),
        )
        before, after = most_alike(lost[:a], added[:b]), most_alike(lost[a + 1 :], added[b + 1 :])
        return [*before, (lost[a], added[b]), *after]

    matched, a, b = list[tuple[int, int]](), 0, 0
    for one in differences(list(was.values()), list(now.values())):
        matched += zip(old_places[a : one.old.start], new_places[b : one.new.start], strict=True)
        a, b = one.old.stop, one.new.stop
        matched += most_alike(old_places[one.old.start : a], new_places[one.new.start : b])
    return [*matched, *zip(old_places[a:], new_places[b:], strict=True)]


def _edits_in_line(number: int, line: str, mended: str) -> Iterator[Edit]:
    """A change of spacing joins its neighbour, so that it is not taken for a second mistake."""
    if line == mended:
        return
    old, new = _PIECE.findall(line), _PIECE.findall(mended)
    spans, is_joining = list[tuple[int, int, int, int]](), False
    for one in differences(old, new):
        is_spacing = _is_blank("".join([*one.lost, *one.added]))
        joins = bool(spans) and (is_spacing or is_joining)
        starts = spans.pop()[:2] if joins else (one.old.start, one.new.start)
        spans.append((*starts, one.old.stop, one.new.stop))
        is_joining = is_spacing and (is_joining or not joins)
    for a, b, a_stop, b_stop in spans:
        yield _edit(number, len("".join(old[:a])), "".join(new[b:b_stop]), "".join(old[a:a_stop]))


def _edit(line: int, offset: int, before: str, after: str) -> Edit:
    action: Action = "replace" if before and after else "insert" if after else "delete"
    return Edit(MODULE, action, line, offset + 1, before, after)


def _squeezed(lines: Sequence[str]) -> dict[int, str]:
    return {at: text for at, line in enumerate(lines) if (text := "".join(line.split()))}


def _is_blank(text: str) -> bool:
    return not text.strip()
