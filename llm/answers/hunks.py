"""Edits that quote the lines that they replace: diffs, `apply_patch` and SEARCH/REPLACE."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from ...files.diff import differences
from ...files.edits import Edit, edits_between
from ...files.patch import PatchError, apply_hunks, apply_patch
from ...files.patch.writing import split_lines
from .files import File, Files, squeezed
from .prose import is_prose

_SEARCH = re.compile(r"^[ \t]*[<-]{3,9} ?SEARCH>?[ \t]*\n", re.MULTILINE)
_DIVIDER = re.compile(r"^[ \t]*={3,9}[ \t]*\n", re.MULTILINE)
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_REPLACE = re.compile(r"^[ \t]*[>+]{3,9} ?REPLACE", re.MULTILINE)
_FILE_HEADER = re.compile(r"\*\*\* (Update|Add|Delete) File: *(.+)|(\+\+\+) +([^\t]+)")
_OTHER_HEADER = re.compile(r"\*\*\* |--- +\S+\.\w|--- /dev|diff -|index \w+\.\.|\\ No newline")
_HUNK_HEADER = re.compile(r"@@(?: *-(\d{1,9}))?(?:.*?@@)? *(.*)")
_HAS_HEADER = re.compile(r"^(?:@@|\*\*\* Begin Patch|\+\+\+ )", re.MULTILINE)
# Every line is as `git diff` writes it, from the first header on.
_WELL_FORMED = re.compile(
    r"\s*(?=diff --git|--- |@@ -\d)(?:(?:@@ -\d|[-+ \\]|diff |index |\w+ (?:file )?mode "
    r"|rename |similarity ).*(?:\n|\Z))++\s*"
)
_LINE_NUMBER = re.compile(r"\s*\d{1,9}:(?!:) ?")
_MOST_HUNKS = 200


@dataclass
class _Hunk:
    """Each of `lines` is a mark (space, `-` or `+`) and a text. `heading` is a line above it."""

    file: File | None
    start: int | None = None
    heading: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)


def has_hunk_marks(text: str, files: Files) -> bool:
    """Whether it surely is one of these forms. A program may quote their marks in a comment."""
    marked = (
        line for line in text.split("\n") if _HAS_HEADER.match(line) or _SEARCH.match(f"{line}\n")
    )
    return not all(map(files.has_line, marked))


def is_hunk_form(text: str, files: Files, *, labelled: bool = False) -> bool:
    """`labelled` says that its fence calls it a diff."""
    if has_hunk_marks(text, files):
        return True
    marked = (line for line in text.split("\n") if line[:1] in ("-", "+") and line[1:].strip())
    return any(
        labelled or (files.has_line(line[1:]) if line[0] == "-" else not _is_bullet(line))
        for line in marked
        if not files.has_line(line) and not line.startswith("++")
    )


def read_hunks(
    text: str, files: Files, default: File | None, taken: Sequence[Edit] = ()
) -> list[Edit] | None:
    """None unless every hunk has a place. `default` is the file for those that name none.

    Searches apply one after another, so each passes over what is `taken` if it has another match.
    """
    if is_search := bool(_SEARCH.search(text)):
        hunks = list(_search_blocks(text, files, default))
    elif _WELL_FORMED.fullmatch(text) and (exact := _as_git_applies(text, files)) is not None:
        return exact
    else:
        hunks = _diff_hunks(text, files, default)
    hunks = [hunk for hunk in hunks if any(mark != " " for mark, _ in hunk.lines)]
    edits: list[Edit] = []
    for hunk in hunks[:_MOST_HUNKS]:
        placed = _place(_without_line_numbers(hunk), edits, taken if is_search else ())
        if placed is None:
            return None
        edits += placed
    return edits if 0 < len(hunks) <= _MOST_HUNKS else None


def _as_git_applies(patch: str, files: Files) -> list[Edit] | None:
    try:
        if files.only:
            changed: dict[str, str | None] = {files.only.path: apply_hunks(files.only.text, patch)}
        else:
            changed = apply_patch(files.texts, patch)
    except PatchError:
        return None
    return [
        edit
        for path, new in changed.items()
        for edit in edits_between(
            split_lines(files.texts.get(path, "")), split_lines(new or ""), path
        )
    ]


def _search_blocks(text: str, files: Files, file: File | None) -> Iterator[_Hunk]:
    before, *blocks = _SEARCH.split(text)
    for block in blocks:
        file = files.last_mentioned(before) or file
        body, *rest = _REPLACE.split(block, maxsplit=1)
        # Each merge conflict that the search quotes has a divider of its own.
        parts, conflicts = _DIVIDER.split(body), len(_CONFLICT.findall(body))
        old, new = "=======\n".join(parts[: conflicts + 1]), parts[conflicts + 1 :]
        before = "".join(rest)
        if not (new and rest):
            yield _Hunk(None, lines=[("-", old)])  # It was cut off.
        elif file:
            old, replacement = _as_whole_lines(old, "=======\n".join(new), file)
            yield _Hunk(file, lines=_marked(old.split("\n")[:-1], replacement.split("\n")[:-1]))


def _as_whole_lines(old: str, new: str, file: File) -> tuple[str, str]:
    """A search may be for a part of one line."""
    holding = [at for at, line in enumerate(file.lines) if old.strip() in line]
    if not old.strip() or not holding or file.has_line(old):
        return old, new
    line = file.lines[min(holding, key=lambda at: abs(at - file.near))]
    return f"{line}\n", line.replace(old.strip(), new.strip(), 1) + "\n"


def _marked(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    lines, done = list[tuple[str, str]](), 0
    for one in differences(old, new):
        lines += ((" ", line) for line in old[done : one.old.start])
        lines += (*(("-", line) for line in one.lost), *(("+", line) for line in one.added))
        done = one.old.stop
    return [*lines, *((" ", line) for line in old[done:])]


def _diff_hunks(text: str, files: Files, file: File | None) -> list[_Hunk]:
    """Headers and the space before a context line may be missing. A sentence ends a hunk."""
    hunks, is_open = [_Hunk(file)], not _HAS_HEADER.search(text)
    has_headers, previous = not is_open, ""
    for line in text.split("\n"):
        if named := _FILE_HEADER.match(line):
            action, name = named[1] or named[3], (named[2] or named[4]).strip()
            file = files.new(name) if action == "Add" else files.named(name)
            removed = [("-", one) for one in file.lines] if file and action == "Delete" else []
            hunks.append(_Hunk(file, lines=removed))
            is_open = True
        elif header := _HUNK_HEADER.match(line):
            hunks.append(_Hunk(file, int(header[1]) - 1 if header[1] else None, header[2]))
            is_open = True
        elif _OTHER_HEADER.match(line) or line.strip() == "...":
            hunks.append(_Hunk(file))
        elif _ends_hunk(line, previous, file):
            hunks.append(_Hunk(file))
            is_open = not has_headers
        elif is_open:
            mark = line[0] if line[:1] in ("-", "+") else " "
            hunks[-1].lines.append((mark, line.removeprefix(mark)))
        previous = line
    return hunks


def _ends_hunk(line: str, previous: str, file: File | None) -> bool:
    if file and (file.has_line(line) or (line[:1] == "-" and file.has_line(line[1:]))):
        return False
    if line[:1] in ("-", "+"):
        return _is_bullet(line) and (line[0] == "-" or not previous.strip())
    return not line.startswith(" ") and is_prose(line)


def _is_bullet(line: str) -> bool:
    return bool(re.match(r"[-+] \S", line)) and is_prose(line[2:])


def _without_line_numbers(hunk: _Hunk) -> _Hunk:
    """A model that was shown numbered lines may copy the numbers."""
    old = [text for mark, text in hunk.lines if mark != "+" and text.strip()]
    if not old or not all(map(_LINE_NUMBER.match, old)):
        return hunk
    lines = [(mark, re.sub(f"^{_LINE_NUMBER.pattern}", "", text)) for mark, text in hunk.lines]
    return _Hunk(hunk.file, int(old[0].partition(":")[0]) - 1, "", lines)


def _place(hunk: _Hunk, earlier: Sequence[Edit], taken: Sequence[Edit]) -> list[Edit] | None:
    """As `patch` does, it gives up context that does not match before it gives up."""
    if (file := hunk.file) is None:
        return None
    lines = [(mark, text) for mark, text in hunk.lines if mark == "+" or text.strip()]
    if all(mark == "+" for mark, _ in lines):
        at = 0 if hunk.start is None else min(hunk.start + 1, len(file.lines))
        return [file.replacing(at, at, [text for _, text in lines])] if lines else []
    if taken and (edits := _edits_at_best_place(file, hunk, lines, [*earlier, *taken])):
        return edits
    if (edits := _edits_at_best_place(file, hunk, lines, earlier)) is not None:
        return edits
    edits = []
    runs = [list(run) for _, run in groupby(lines, lambda line: line[0] == " ")]
    for at, run in enumerate(runs):
        if run[0][0] != " ":
            before, after = runs[at - 1][-1:] if at else [], [*runs, []][at + 1][:1]
            ways = ([*before, *run, *after], [*before, *run], [*run, *after], run)
            tried = (_edits_at_best_place(file, hunk, way, [*earlier, *edits]) for way in ways)
            if not (found := next(filter(None, tried), None)):
                return None
            edits += found
    return edits


def _edits_at_best_place(
    file: File, hunk: _Hunk, lines: list[tuple[str, str]], earlier: Sequence[Edit]
) -> list[Edit] | None:
    """White space and blank lines do not count."""
    old = [squeezed(text) for mark, text in lines if mark != "+"]
    numbers = [at for at, line in enumerate(file.squeezed_lines) if line]
    texts = [file.squeezed_lines[at] for at in numbers]
    starts = [at for at, text in enumerate(texts) if old and text == old[0]]
    places = [numbers[at : at + len(old)] for at in starts if texts[at : at + len(old)] == old]
    heading = squeezed(hunk.heading)
    below = next((at for at, line in enumerate(file.squeezed_lines) if heading in line), 0)
    expected = file.near if hunk.start is None else hunk.start
    places.sort(key=lambda place: (place[0] < below, abs(place[0] - expected)))
    for place in places[:_MOST_HUNKS]:
        edits = list(_edits_at(file, lines, place))
        if not any(overlaps(one, other) for one in edits for other in earlier):
            return edits
    return None


def _edits_at(file: File, lines: list[tuple[str, str]], place: list[int]) -> Iterator[Edit]:
    """`place` has the file's line for each old line of the hunk."""
    done = 0
    for is_context, group in groupby(lines, lambda line: line[0] == " "):
        run = list(group)
        added = [text for mark, text in run if mark == "+"]
        old = place[done : done + len(run) - len(added)]
        if not is_context:
            start = old[0] if old else place[done - 1] + 1 if done else place[0]
            yield file.replacing(start, old[-1] + 1 if old else start, added)
        done += len(old)


def overlaps(one: Edit, other: Edit) -> bool:
    is_same_place = (one.start, one.end) == (other.start, other.end)
    return one.path == other.path and (
        is_same_place or (one.start < other.end and other.start < one.end)
    )
