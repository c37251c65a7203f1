"""Applies a patch to texts in memory. Nothing is written."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from .reading import Hunk, PatchError, read_patch
from .writing import split_lines


def apply_patch(files: Mapping[str, str], patch: str) -> dict[str, str | None]:
    """The new text of each file that the patch names, or None for one that it deletes."""
    changed: dict[str, str | None] = {}
    for section in read_patch(patch):
        source, target = section.old_path, section.new_path
        for path in (one for one in (source, target) if one is not None):
            _require_inside(path)
        old = "" if source is None else changed.get(source, files.get(source))
        if old is None:
            raise PatchError(f"The patch changes {source!r}, and there is no such file.")
        if target not in (None, source) and changed.get(target, files.get(target)) is not None:
            raise PatchError(f"The patch creates {target!r}, which exists.")
        new = _patched(old, section.hunks, repr(source or target))
        if source is not None:
            changed[source] = None
        if target is not None:
            changed[target] = new
        elif new:
            raise PatchError(f"The patch deletes {source!r} without removing all of its lines.")
    return changed


def apply_hunks(text: str, patch: str) -> str:
    """For a patch of one file, whatever it calls that file."""
    hunks = [hunk for section in read_patch(patch) for hunk in section.hunks]
    if not hunks:
        raise PatchError("The patch has no hunk.")
    return _patched(text, hunks, "the file")


def _require_inside(path: str) -> None:
    if not path:
        raise PatchError("The patch does not name its file. Start with --- a/PATH and +++ b/PATH.")
    if "\0" in path or not {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/")):
        raise PatchError(f"The patch names {path!r}, which is not a plain path inside the project.")


class _Finder:
    """Finds consecutive lines in a file, whatever white space they end in."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._text = self._joined(lines)
        self._offsets = [0, *accumulate(len(line.rstrip()) + 1 for line in lines)]

    def nearest(self, wanted: Sequence[str], expected: int, first: int) -> int | None:
        """The index, from `first` on, that is nearest to `expected`."""
        last = len(self._offsets) - 1
        if not wanted:
            return expected if first <= expected <= last else None
        needle, middle = self._joined(wanted), self._offsets[min(max(expected, first), last)]
        after = self._text.find(needle, middle)
        before = self._text.rfind(needle, self._offsets[first], middle + len(needle))
        found = (bisect_left(self._offsets, at) for at in (before, after) if at >= 0)
        return min(found, key=lambda index: abs(index - expected), default=None)

    @staticmethod
    def _joined(lines: Iterable[str]) -> str:
        return "\n" + "".join(f"{line.rstrip()}\n" for line in lines)


def _patched(text: str, hunks: Sequence[Hunk], name: str) -> str:
    lines = split_lines(text)
    finder, patched, done = _Finder(lines), list[str](), 0
    for number, hunk in enumerate(hunks, 1):
        old = [line[1:] for line in hunk.lines if line[0] != "+"]
        start = finder.nearest(old, hunk.start, done)
        if start is None:
            raise PatchError(f"Hunk {number} of {name} does not apply: its old lines are absent.")
        patched += lines[done:start] + _new_lines(hunk, old, lines[start : start + len(old)])
        done = start + len(old)
    patched += lines[done:]
    # A patch may add lines after a last line that had no end, without saying so.
    ended = (line if line.endswith("\n") else f"{line}\n" for line in patched[:-1])
    return "".join([*ended, *patched[-1:]])


def _new_lines(hunk: Hunk, quoted: Sequence[str], actual: Sequence[str]) -> list[str]:
    """Context keeps the file's own bytes. If the patch lost the file's CRs, new lines get them."""
    has_lost_cr = _has_crlf(actual) and not _has_crlf(quoted)
    own, new = iter(actual), []
    for line in hunk.lines:
        if line[0] == " ":
            new.append(next(own))
        elif line[0] == "-":
            next(own)
        else:
            needs_cr = has_lost_cr and not line.endswith("\r\n")
            new.append(line[1:].replace("\n", "\r\n") if needs_cr else line[1:])
    return new


def _has_crlf(lines: Iterable[str]) -> bool:
    return any(line.endswith("\r\n") for line in lines)
