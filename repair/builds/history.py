"""The changes that came before a build broke: the work tree's, and those of the last commits."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.distance import Indel

from ...files.diff import differences
from ...files.patch import PatchError
from ...files.patch.reading import read_patch
from ...project.bounds import MOST_FILE_BYTES, is_code
from ...project.git import Repository, repository_around
from ...schemas import RepairforgeError, normalize_text
from ...syntax import spellings

_MOST_COMMITS, _MOST_FILES_OF_A_COMMIT, _MOST_LINES_TO_PAIR = 20, 500, 60
_LEAST_LIKENESS = 0.5
_RAW_CHANGE = re.compile(rb":\d+ \d+ (\w+) (\w+) \w\0([^\0]*)\0")


class Revision(NamedTuple):
    """One file before and after a change. A text is empty where there was no file."""

    path: str
    old: str
    new: str

    def edited_lines(self, word: str = "") -> Iterator[tuple[list[str], list[str]]]:
        """The tokens of each line that had the word, and of the line that took its place."""
        for change in differences(self.old.split("\n"), self.new.split("\n")):
            if word in "".join(change.lost) and len(change.added) <= _MOST_LINES_TO_PAIR:
                lost, added = (list(map(spellings, one)) for one in (change.lost, change.added))
                yield from (pair for pair in _paired(lost, added) if not word or word in pair[0])


class History:
    """Each change is a list of revisions. They are read when first needed, newest first."""

    def __init__(self, read: Callable[[], Iterable[Sequence[Revision]]] = tuple) -> None:
        self._read = read

    @cached_property
    def changes(self) -> list[Sequence[Revision]]:
        found: list[Sequence[Revision]] = []
        with suppress(RepairforgeError):  # A shallow or damaged repository tells what it can.
            for change in self._read():
                found.append(change)
        return found

    def touching(self, word: str) -> Iterator[list[Revision]]:
        """Of each change, the files that had or have the word."""
        for change in self.changes:
            if found := [one for one in change if word in one.old or word in one.new]:
                yield found


def _paired(lost: list[list[str]], added: list[list[str]]) -> Iterator[tuple[list[str], list[str]]]:
    """Line by line if as many came as went. Else each with the likest, which must be unique."""
    if len(lost) == len(added):
        yield from ((a, b) for a, b in zip(lost, added, strict=True) if a != b and a not in added)
        return
    for line in (one for one in lost if one and one not in added):
        fresh = (one for one in added if one not in lost)
        scored = sorted((Indel.normalized_similarity(line, one), one) for one in fresh)[::-1]
        is_tie = len(scored) > 1 and scored[0][0] == scored[1][0] and scored[0] != scored[1]
        if scored and scored[0][0] >= _LEAST_LIKENESS and not is_tie:
            yield line, scored[0][1]


def history_of_patch(patch: str | None, files: Mapping[str, str], top: str) -> History:
    """For a patch that has been applied to `files`, which lie in the folder `top`."""

    def read() -> Iterator[list[Revision]]:
        try:
            sections = read_patch(patch or "")
        except PatchError:
            return
        revisions = []
        for section in sections:
            path = f"{top}/{section.new_path or section.old_path}"
            old, new = files.get(path, ""), files.get(path, "")
            for hunk in section.hunks:
                was, now = (
                    "".join(line[1:] for line in hunk.lines if line[0] != mark) for mark in "+-"
                )
                if now and now in old:
                    old = old.replace(now, was, 1)
                else:  # The file is not part of the build, or is gone.
                    old, new = old + was, new + now
            revisions.append(Revision(path, old, new))
        yield revisions

    return History(read)


def history_in_git(root: Path, top: str, files: Mapping[str, str]) -> History:
    """Only git's objects are read: `git diff` would run the filters that a repository names."""

    def read() -> Iterator[list[Revision]]:
        repository = repository_around(root)
        folder = "".join(f"{part}/" for part in root.relative_to(repository.top).parts)
        commits = repository.text("rev-list", "--first-parent", f"-n{_MOST_COMMITS + 1}", "HEAD")
        names = commits.split()

        def stored(name: bytes) -> str | None:
            path = name.decode(errors="surrogateescape")
            is_inside = path.startswith(folder) and is_code(path)
            return f"{top}/{path.removeprefix(folder)}" if is_inside else None

        if names:
            listed = re.findall(
                rb"blob (\w+)\t([^\0]*)\0", repository.run("ls-tree", "-rz", "HEAD")
            )
            head = {path: blob for blob, name in listed if (path := stored(name))}
            edited = {path: blob for path, blob in head.items() if blob != _blob(files.get(path))}
            texts = _texts(repository, edited.values())
            paths = [*edited, *(one for one in files.keys() - head.keys() if one.startswith(top))]
            yield [
                Revision(path, texts.get(head.get(path, b""), ""), files.get(path, ""))
                for path in sorted(paths)
            ]
        for commit, parent in pairwise(names):
            raw = repository.run("diff-tree", "-r", "-z", "--raw", "--no-renames", parent, commit)
            found = [
                (path, a, b) for a, b, name in _RAW_CHANGE.findall(raw) if (path := stored(name))
            ]
            if len(found) <= _MOST_FILES_OF_A_COMMIT:
                texts = _texts(repository, (blob for _, *blobs in found for blob in blobs))
                yield [Revision(path, texts.get(a, ""), texts.get(b, "")) for path, a, b in found]

    return History(read)


def _blob(text: str | None) -> bytes:
    """git's name for a text. A file with other line ends is then read, and found to be the same."""
    content = (text or "").encode(errors="surrogateescape")
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest().encode()


def _texts(repository: Repository, blobs: Iterable[bytes]) -> dict[bytes, str]:
    """Of those that the repository has, and that are not too large."""
    sizes = repository.run("cat-file", "--batch-check", stdin=b"\n".join(blobs), check=False)
    wanted = [
        (blob, int(size))
        for blob, size in re.findall(rb"(\w+) blob (\d+)", sizes)
        if int(size) <= MOST_FILE_BYTES
    ]
    asked = b"\n".join(blob for blob, _ in wanted)
    printed, at, found = repository.run("cat-file", "--batch", stdin=asked, check=False), 0, {}
    for blob, size in wanted:
        start = printed.find(b"\n", at) + 1
        found[blob] = normalize_text(printed[start : start + size].decode(errors="surrogateescape"))
        at = start + size + 1
    return found
