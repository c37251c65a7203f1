"""Writes the chunks that a cut keeps, spaced as the author had them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..lexer import lex
from .chunks import ExpandedFile, clear_spans, span_mask
from .pieces import BLANK_LINE, Function

_NOTICE = re.compile(r"copyright|licen[sc]e|public domain|warrant[yi]|\(c\)|©", re.IGNORECASE)
_LONGEST_COMMENT = 1200
_INDENT = re.compile(r"[ \t]*")


class Cut(NamedTuple):
    """`editable` has the start and end of each run of the functions' active lines."""

    code: str
    editable: tuple[tuple[int, int], ...]


class Layout:
    """A kept function is copied with its comments and conditionals. The rest loses both.

    `notice` is the file's opening licence comment, which no cut has.
    """

    def __init__(self, file: ExpandedFile) -> None:
        self._file, self._code, self._chunks = file, file.code, file.chunks
        self._renumbering = [
            range(one.start, one.end) for one in file.directives if one.name == "line"
        ]
        unread = [span for one in file.conditionals for span in one.unread]
        self._unread = span_mask(len(file.code), unread + self._renumbering)
        directives = [range(one.start, one.end) for one in file.directives]
        self._fixed = span_mask(len(file.code), unread + directives)
        notices = (one for one in self._comments_before(0) if _NOTICE.search(self._code, *one))
        start, end = next(notices, (0, 0))
        self.notice, self._notice_start, self._notice_end = self._code[start:end], start, end

    def whole(self) -> Cut:
        """The file less its licence comment. All of its active text may be edited."""
        start, rest = self._notice_start, self._code[self._notice_end :]
        end = len(self._code) - len(rest.lstrip() if self.notice else rest)
        code = self._code[:start] + self._code[end:]
        unread = self._unread[:start] + self._unread[end:]
        return Cut(code, tuple(clear_spans(unread, 0, len(code))))

    def write(
        self, kept: Iterable[int], stand_ins: Mapping[int, str], functions: Sequence[Function]
    ) -> Cut:
        """`stand_ins` has the text that follows a chunk in place of what is left out after it."""
        starts = {one.chunks.start: one for one in functions}
        editable: list[tuple[int, int]] = []
        texts, length = list[str](), 0
        previous, after_function = None, False
        for at in kept:
            if after_function and at <= (previous or 0):
                continue
            function = starts.get(at)
            gap = "" if previous is None else self._gap(previous, at, bool(function))
            if after_function:  # Its last line has been ended.
                gap = self._gap(previous or 0, at, own_line=True)[1:]
            if function:
                parts = [(gap.rstrip(" \t"), False), *self._function(function)]
            else:
                chunk = self._chunks[at]
                text = self._text(self._unread, chunk.start, chunk.end)
                parts = [(gap + text + stand_ins.get(at, ""), False)]
            for text, is_editable in parts:
                if is_editable:
                    start = editable.pop()[0] if editable and editable[-1][1] == length else length
                    editable.append((start, length + len(text)))
                texts.append(text)
                length += len(text)
            previous, after_function = function.chunks[-1] if function else at, bool(function)
        return Cut("".join(texts) + ("" if after_function else "\n"), tuple(editable))

    def _text(self, mask: bytearray, start: int, end: int) -> str:
        return "".join(self._code[left:right] for left, right in clear_spans(mask, start, end))

    def _indent(self, at: int) -> str:
        indent = _INDENT.match(self._code, self._code.rfind("\n", 0, self._chunks[at].start) + 1)
        assert indent is not None
        return indent[0]

    def _gap(self, previous: int, at: int, own_line: bool) -> str:
        before, after = self._chunks[previous], self._chunks[at]
        is_directive = before.directive or after.directive
        if not own_line and not is_directive and self._code.find("\n", before.end, after.start) < 0:
            return " " * (after.start > before.end)
        is_apart = at < previous or BLANK_LINE.search(self._code, before.end, after.start)
        return "\n" * (2 if is_apart else 1) + self._indent(at)

    def _function(self, function: Function) -> Iterator[tuple[str, bool]]:
        """Its whole lines, in runs that may or may not be edited."""
        code, first = self._code, function.chunks.start
        start, end = self._chunks[first].start, self._chunks[function.chunks[-1]].end
        for left, right in self._comments_before(first)[-1:]:
            is_above = code.count("\n", right, start) <= 2 and not code[right:start].strip()
            is_alone = not code[code.rfind("\n", 0, left) + 1 : left].strip()
            fits = right - left <= _LONGEST_COMMENT and left >= self._notice_end
            if is_above and is_alone and fits:
                yield f"{self._indent(first)}{code[left:right]}\n", False
        yield self._indent(first), True
        crossing = [
            span
            for one in self._file.conditionals
            if one.start < start < one.end or one.start < end < one.end
            for span in one.unread
        ]
        for left, right in clear_spans(span_mask(end, crossing + self._renumbering), start, end):
            for free, stop in clear_spans(self._fixed, left, right):
                yield code[left:free], False
                yield code[free:stop], True
                left = stop
            yield code[left:right], False
        yield "\n", True

    def _comments_before(self, at: int) -> list[tuple[int, int]]:
        """The blocks of comments between a chunk and the one before it."""
        if not self._chunks:
            return []
        offset = self._chunks[at - 1].end if at else 0
        blocks: list[tuple[int, int]] = []
        joins = False
        for token in lex(self._code[offset : self._chunks[at].start]):
            if token.kind == "comment" and not token.in_directive:
                start = blocks.pop()[0] if joins else offset + token.start
                blocks.append((start, offset + token.end))
                joins = True
            elif token.kind != "space" or token.text.count("\n") > 1:
                joins = False
        return blocks
