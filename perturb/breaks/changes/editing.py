"""Edits to tokens, lists and lines that leave a file looking as its author would have left it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from ....files.edits import Edit
from ....syntax import Source

_PADDING = re.compile(r"(?<=\S) {2,}(?=\S)")
_ONLY_COMMENT = re.compile(r"[ \t]*(//.*|/\*.*\*/[ \t]*)?\n?")
_BLANK_LINE = re.compile(r"[ \t]*\n")


class InFile(Protocol):
    """A `Declared` or a `Use`."""

    @property
    def path(self) -> str: ...
    @property
    def source(self) -> Source: ...


def replaced(where: InFile, tokens: int | range, text: str) -> Edit:
    return Edit(*where.source.extent(tokens), text, where.path)


def put_before(where: InFile, token: int, text: str) -> Edit:
    start = where.source.tokens[token].start
    return Edit(start, start, text, where.path)


def put_after(where: InFile, token: int, text: str) -> Edit:
    end = where.source.tokens[token].end
    return Edit(end, end, text, where.path)


def removed(where: InFile, tokens: int | range) -> Edit:
    """With the space up to the next token."""
    start, end = where.source.extent(tokens)
    code = where.source.code
    return Edit(start, len(code) - len(code[end:].lstrip()), "", where.path)


def without_item(where: InFile, items: Sequence[range], number: int) -> Edit:
    """Drops an argument or a parameter, with one comma."""
    start, end = where.source.extent(items[number])
    if number:
        start = where.source.extent(items[number - 1])[1]
    elif len(items) > 1:
        end = where.source.extent(items[1])[0]
    return Edit(start, end, "", where.path)


def with_item(where: InFile, opening: int, items: Sequence[range], number: int, text: str) -> Edit:
    """Adds an argument or a parameter to the brackets at `opening`. It replaces a lone `void`."""
    source = where.source
    if not items:
        end = source.tokens[source.cursor.partners[opening]].start
        return Edit(source.tokens[opening].end, end, text, where.path)
    is_tight = len(items) > 1 and not source.code[source.tokens[items[0].stop].end].isspace()
    comma = "," if is_tight else ", "
    if number:
        return put_after(where, items[number - 1][-1], comma + text)
    return put_before(where, items[0].start, text + comma)


def line_start(code: str, offset: int) -> int:
    return code.rfind("\n", 0, offset) + 1


def line_end(code: str, offset: int) -> int:
    """After the line's `\\n`."""
    return code.find("\n", offset) + 1 or len(code)


def indent_at(code: str, offset: int) -> str:
    line = code[line_start(code, offset) : line_end(code, offset)]
    return line[: len(line) - len(line.lstrip(" \t"))]


def without_lines(where: InFile, tokens: range) -> Edit | None:
    """Drops the lines of a declaration or a statement, and the comment that is about it alone.

    None if they hold other code.
    """
    source, code = where.source, where.source.code
    first, last = source.extent(tokens)
    start, end = line_start(code, first), line_end(code, last)
    if code[start:first].strip() or not _ONLY_COMMENT.fullmatch(code[last:end]):
        return None
    earlier = [one.end for one in source.directives if one.end <= start][-1:]
    earlier += [line_end(code, source.tokens[tokens.start - 1].end)] if tokens.start else []
    above = code[max(earlier, default=start) : start]
    comment = re.split(r"\n[ \t]*\n", f"\n{above}")[-1].removeprefix("\n")
    is_whole = comment.lstrip().startswith(("//", "/*"))
    if is_whole and (_BLANK_LINE.match(code, end) or re.match(r"\s*(/[/*]|})", code[end:])):
        start -= len(comment)
    return without_gap(code, Edit(start, end, "", where.path))


def without_gap(code: str, edit: Edit) -> Edit:
    """Widens a removal of whole lines that would leave a blank line too many."""
    above, blank = code[: edit.start].rstrip(" \t"), _BLANK_LINE.match(code, edit.end)
    if blank and (above.endswith(("\n\n", "{\n", ":\n")) or not above):
        return edit._replace(end=blank.end())
    is_last = code[edit.end :].lstrip(" \t")[:1] in ("}", "")
    return edit._replace(start=edit.start - 1) if is_last and above.endswith("\n\n") else edit


def realigned(files: Mapping[str, str], edits: Sequence[Edit]) -> list[Edit]:
    """With more edits that keep columns and continuation lines aligned."""
    by_line, found = defaultdict[tuple[str, int], list[Edit]](list), list(edits)
    for edit in edits:
        if "\n" not in files[edit.path][edit.start : edit.end] + edit.text:
            by_line[edit.path, line_start(files[edit.path], edit.start)].append(edit)
    for (path, start), own in by_line.items():
        for more in _shifts(files[path], start, own):
            near = (one for one in found if one.path == path)
            if not any(one.start < more.end and more.start < one.end for one in near):
                found.append(more)
    return found


def _shifts(code: str, start: int, edits: Sequence[Edit]) -> Iterator[Edit]:
    """`edits` are all on the line at `start`."""
    end, path = line_end(code, start), edits[0].path

    def column(offset: int) -> int:
        return len(code[line_start(code, offset) : offset].expandtabs())

    def growth(until: int) -> int:
        earlier = (one for one in edits if column(one.end) <= until and column(one.start) < until)
        return sum(len(one.text) - (one.end - one.start) for one in earlier)

    if gap := _PADDING.search(code, max(one.end for one in edits), end):
        at = column(gap.end())
        around = code[line_start(code, max(start - 1, 0)) : start], code[end : line_end(code, end)]
        is_column = any(re.fullmatch(r" \S", one.expandtabs()[at - 1 : at + 1]) for one in around)
        if is_column or code.startswith("\\\n", gap.end()):
            yield Edit(*gap.span(), " " * max(1, len(gap[0]) - growth(at)), path)
            return
    line, aligned_at = code[start:end].expandtabs(), None
    while end < len(code) and not code[start:end].rstrip().endswith((";", "{", "}")):
        start, end = end, line_end(code, end)
        indent = indent_at(code, start)
        width = len(indent.expandtabs())
        if aligned_at is None:
            is_deep = width > len(indent_at(line, 0)) + 4
            if not (is_deep and re.fullmatch(r"[( ]\S", line[width - 1 : width + 1])):
                return
            aligned_at = width
        if width < aligned_at or not (shift := growth(aligned_at)):
            return
        tabs = (width + shift) // 8 if "\t" in indent else 0
        yield Edit(start, start + len(indent), "\t" * tabs + " " * (width + shift - 8 * tabs), path)
