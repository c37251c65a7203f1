"""Lines that are given by their number, as in `12: text` or `Line 12: text`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from ...files.edits import Edit
from .files import File, squeezed
from .prose import prose_lines

_NUMBER = r"(?:[Ll]ines? ?|L)?(?P<first>\d{1,9})(?: ?[-\u2013] ?(?P<last>\d{1,9}))?"
_BARE = re.compile(rf"[ \t]*{_NUMBER} ?(?::(?!:)|\|(?!\|)) ?(?P<text>.*)")
_IN_MARKDOWN = re.compile(
    rf"(?:[\s>*#-]|\d\. )*+(?:[A-Z][\w ,'*]{{0,80}}:\**\s+)?(?P<bold>\*\*)?{_NUMBER}"
    r"(?:\*\*)?:(?!:)(?:\*\*)? ?(?P<text>.*)"
)
INLINE_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)([^`]+)\1(?!`)")
_SIMILAR, _MOST_SHIFT, _MOST_SPANS = 0.7, 4, 200


@dataclass
class _Entry:
    """New `lines` for those from `start` up to `stop`, which count from 0."""

    start: int
    stop: int
    lines: list[str]


def is_numbered(text: str) -> bool:
    return bool(_BARE.match(text.lstrip().removeprefix("...").lstrip()))


def read_numbered(text: str, file: File) -> list[Edit] | None:
    """All of `text` is code. A line with no number goes with the line above it."""
    entries: list[_Entry] = []
    for line in text.strip("\n").split("\n"):
        if numbered := _BARE.fullmatch(line):
            entries.append(_entry(numbered, numbered["text"]))
        elif entries and line.strip() != "...":
            entries[-1].lines.append(line)
    return _edits(entries, file)


def numbered_in_prose(text: str, file: File) -> Iterator[tuple[int, list[Edit]]]:
    """Each group of numbered lines among sentences, with the index of its first line."""
    lines = text.split("\n")
    heads = [_BARE.fullmatch(line) or _IN_MARKDOWN.fullmatch(line[:2000]) for line in lines]
    codes = [_code_of(head, line) for head, line in zip(heads, lines, strict=True)]
    prose = list(prose_lines(codes, file.has_line))
    found = [
        (text.count("\n", 0, span.start()), read_numbered(span[2], file))
        for span in list(INLINE_CODE.finditer(text))[-_MOST_SPANS:]
        if is_numbered(span[2])
    ]
    entries: list[_Entry] = []
    first = 0
    for at, head in enumerate((*heads, None)):
        if at == len(lines) or prose[at] or (not entries and _is_heading(heads, codes, prose, at)):
            found.append((first, _edits(entries, file)))
            entries = []
        elif head:
            first = first if entries else at
            entries.append(_entry(head, codes[at]))
        elif entries and codes[at].strip() != "...":
            entries[-1].lines.append(codes[at])
    yield from ((at, edits) for at, edits in sorted(found, key=lambda one: one[0]) if edits)


def _code_of(head: re.Match[str] | None, line: str) -> str:
    if head is None:
        return line
    text: str = head["text"].removesuffix("**") if head.groupdict().get("bold") else head["text"]
    span = INLINE_CODE.match(text.strip())
    # A remark in brackets or after a dash may follow, but `x` may also begin a sentence.
    is_code = span and re.fullmatch(r"\.?|\s*[(\u2013\u2014-].*", text.strip()[span.end() :])
    return span[2] if span and is_code else text


def _is_heading(
    heads: list[re.Match[str] | None], codes: list[str], prose: list[bool], at: int
) -> bool:
    """`Line 7:` before a sentence or a fence introduces it. A plain `7:` empties the line."""
    head = heads[at]
    if not head or codes[at].strip() or head[0].strip()[0].isdigit():
        return False
    following = next((n for n in range(at + 1, len(codes)) if codes[n].strip()), None)
    return following is None or prose[following]


def _entry(head: re.Match[str], text: str) -> _Entry:
    return _Entry(int(head["first"]) - 1, int(head["last"] or head["first"]), [text])


def _edits(entries: list[_Entry], file: File) -> list[Edit] | None:
    by_line: dict[int, _Entry] = {}
    for entry in entries:
        while len(entry.lines) > 1 and not entry.lines[-1].strip():
            entry.lines.pop()
        is_quotation = squeezed("".join(entry.lines)) == _old_text(entry, file)
        if not (is_quotation and entry.start in by_line):
            by_line[entry.start] = entry
    edits, done = [], 0
    for run in _consecutive(sorted(by_line.values(), key=lambda entry: entry.start)):
        for entry in _as_inserted(run, file) or run:
            # The line after the last may be named, to add to the end.
            if not done <= entry.start < entry.stop <= len(file.lines) + 1:
                return None
            edits.append(file.replacing(entry.start, min(entry.stop, len(file.lines)), entry.lines))
            done = entry.stop
    return edits or None


def _old_text(entry: _Entry, file: File) -> str:
    return "".join(file.squeezed_lines[entry.start : entry.stop])


def _consecutive(entries: list[_Entry]) -> Iterator[list[_Entry]]:
    start = 0
    for at in range(1, len(entries) + 1):
        if at == len(entries) or entries[at].start != entries[at - 1].stop:
            yield entries[start:at]
            start = at


def _as_inserted(run: list[_Entry], file: File) -> list[_Entry] | None:
    """A model that adds a line may number the lines after it anew. They then replace fewer."""
    start, stop, old = run[0].start, run[-1].stop, file.squeezed_lines
    lines = [line for entry in run for line in entry.lines]
    if len(run) < 2 or len(lines) > len(run) or start >= len(old):
        return None
    last = squeezed(lines[-1])
    is_listing = start == 0 and last == old[-1] and stop >= len(old) - _MOST_SHIFT and len(run) > 5
    if stop > len(old) or (is_listing and last != _old_text(run[-1], file)):
        return [_Entry(start, len(old), lines)]
    ends = (end for end in range(stop, max(stop - _MOST_SHIFT, start), -1) if old[end - 1] == last)
    end = next(ends, stop)
    is_moved = any(
        Indel.normalized_similarity(skipped, squeezed(line)) > _SIMILAR
        for skipped in filter(None, old[end:stop])
        for line in lines
    )
    # A last line such as `}` is too common to show a shift by itself.
    is_sure = len(last) > 2 or squeezed(lines[-2]) in old[start:end]
    return [_Entry(start, end, lines)] if end < stop and is_sure and not is_moved else None
