"""Reads a patch, also as a model writes one: the lines are right, the counts seldom are."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...schemas import RepairforgeError
from .writing import NO_FILE, split_lines

_HUNK_HEADER = re.compile(
    r"^@@(?: -(\d{1,9})(?:,(\d{1,9}))? \+\d+(?:,(\d{1,9}))? @@|[ .]*(?:@@|\r?$)).*\n", re.MULTILINE
)
_OPENING = re.compile(r"\s*(?:diff --git |(?:diff .*\n(?:index .*\n)?)?(?:--- .*\n\+\+\+ .*\n)?@@)")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_NOT_TEXT = ("GIT binary patch", "Binary files ", "new file mode 1[26]", "new mode ", "copy from ")
_BLANK = ("\n", "\r\n")
_MOST_HUNKS = 1000


class PatchError(RepairforgeError):
    """A patch cannot be read, or does not fit its files."""


class Hunk(NamedTuple):
    """`start` is the index of its first old line, if its header is right.

    Each of `lines` is a mark (space, `-` or `+`), then the line with its end.
    """

    start: int
    lines: list[str]


@dataclass
class Section:
    """One file's part. A path is None for a file that is created or deleted, or empty if unsaid."""

    old_path: str | None = ""
    new_path: str | None = ""
    hunks: list[Hunk] = field(default_factory=list)


def is_patch(text: str, *, after_prose: bool = False) -> bool:
    return bool(_HUNK_HEADER.search(text) if after_prose else _OPENING.match(text))


def read_patch(patch: str) -> list[Section]:
    """Prose around the sections is passed over."""
    lines = split_lines(patch if patch.endswith("\n") else f"{patch}\n")
    sections: list[Section] = []
    at = hunks = 0
    in_git_header = False
    while at < len(lines):
        line, at = lines[at], at + 1
        if line.startswith("diff --git "):
            path = _path_in_git_header(line)
            sections.append(Section(path, path))
            in_git_header = True
        elif _names_files(lines, at - 1):
            if in_git_header:
                sections.pop()
            sections.append(Section(_path(line[4:], "a/"), _path(lines[at][4:], "b/")))
            at, in_git_header = at + 1, False
        elif header := _HUNK_HEADER.match(line):
            if (hunks := hunks + 1) > _MOST_HUNKS:
                raise PatchError(f"The patch has more than {_MOST_HUNKS:,} hunks.")
            sections = sections or [Section()]
            end = _end_by_counts(lines, at, header) or _end_by_marks(lines, at)
            sections[-1].hunks.append(_hunk(header, lines[at:end]))
            at, in_git_header = end, False
        elif in_git_header:
            _read_git_field(line, sections[-1])
    if not sections:
        raise PatchError("The text is not a unified diff: it has no hunk that starts with @@.")
    return sections


def _read_git_field(line: str, section: Section) -> None:
    if re.match("|".join(_NOT_TEXT), line):
        raise PatchError(f"A patch may only change, add, move or delete text files: {line.strip()}")
    if line.startswith("new file mode"):
        section.old_path = None
    elif line.startswith("deleted file mode"):
        section.new_path = None
    elif line.startswith("rename from "):
        section.old_path = _path(line.removeprefix("rename from "))
    elif line.startswith("rename to "):
        section.new_path = _path(line.removeprefix("rename to "))


def _names_files(lines: list[str], at: int) -> bool:
    return lines[at].startswith("--- ") and "".join(lines[at + 1 : at + 2]).startswith("+++ ")


def _end_by_counts(lines: list[str], start: int, header: re.Match[str]) -> int | None:
    """Only right counts tell a removed `-- x` and an added `++ y` from the next file's names."""
    if header[1] is None:
        return None
    old, new, at = int(header[2] or 1), int(header[3] or 1), start
    while at < len(lines) and (old > 0 or new > 0 or lines[at][0] == "\\"):
        mark = " " if lines[at] in _BLANK else lines[at][0]
        if mark not in " -+\\":
            return None
        old, new, at = old - (mark in " -"), new - (mark in " +"), at + 1
    return at if old == new == 0 and _end_by_marks(lines, at) == at else None


def _end_by_marks(lines: list[str], start: int) -> int:
    """An empty line is context that lost its space, unless no marked line follows."""
    end = start
    for at in range(start, len(lines)):
        if lines[at] not in _BLANK:
            is_signature = lines[at] == "-- \n" and at == start  # As `git format-patch` ends.
            if lines[at][0] not in " -+\\" or _names_files(lines, at) or is_signature:
                break
            end = at + 1
    return end


def _hunk(header: re.Match[str], body: list[str]) -> Hunk:
    lines: list[str] = []
    for line in body:
        if line[0] != "\\":
            lines.append(f" {line}" if line in _BLANK else line)
        elif lines:
            lines[-1] = lines[-1].removesuffix("\n")
    # A hunk with no old line goes after the line that its header names.
    has_old_lines = any(line[0] != "+" for line in lines)
    return Hunk(max(int(header[1] or 0) - has_old_lines, 0), lines)


def _path_in_git_header(line: str) -> str | None:
    """Both names are the same, and may hold spaces. A renamed file has its own fields."""
    names = line.removeprefix("diff --git ").rstrip("\r\n")
    return _path(names[len(names) // 2 + 1 :], "b/")


def _path(label: str, prefix: str = "") -> str | None:
    if quoted := re.match(_QUOTED, label):
        try:
            escaped = quoted[0][1:-1].encode(errors="surrogateescape")
            name = escaped.decode("unicode_escape").encode("latin-1")
        except UnicodeError:
            raise PatchError(f"The patch has a malformed file name: {quoted[0]!a}") from None
        return name.decode(errors="surrogateescape").removeprefix(prefix)
    plain = label.rstrip("\r\n").partition("\t")[0]
    return None if plain == NO_FILE else plain.removeprefix(prefix)
