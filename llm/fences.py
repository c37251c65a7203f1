"""Finds the fenced code in a model's reply, in any language."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

# What may follow an opening fence. A block with no label may be in any language.
C_LABELS = frozenset({"", "c", "cpp", "c++", "cc", "cxx"})
PYTHON_LABELS = frozenset({"", "py", "python", "python2", "python3"})

_LINE = re.compile(r"^.*$", re.MULTILINE)
_OPENING = re.compile(r"(?P<indent>\s*+)(?P<marks>`{3,}+|~{3,}+)\s*+(?P<label>[\w+#-]*+)[^`]*+")
_OPENING_AFTER_PROSE = re.compile(r"(?P<indent>)[^`]++(?P<marks>`{3,}+)(?P<label>[\w+#-]++)\s*+")


class FencedBlock(NamedTuple):
    """`code` starts at offset `start` of the text. One that is not `closed` may be cut short."""

    code: str
    label: str
    start: int
    closed: bool

    @property
    def end(self) -> int:
        return self.start + len(self.code)


def fenced_blocks(
    text: str,
    labels: Collection[str] | None = None,
    *,
    ends_in_a_string: Callable[[str], bool] = lambda _: False,
) -> list[FencedBlock]:
    """The blocks with one of `labels` (in lower case), or all of them.

    `ends_in_a_string` is for a language whose strings can hold fences. It is given the text from
    the previous fence up to a doubtful one.
    """
    blocks, opening, start = [], None, 0
    for line in _LINE.finditer(text):
        if opening is None:
            fence = _OPENING.fullmatch(line[0]) or _OPENING_AFTER_PROSE.fullmatch(line[0])
            if fence and not ends_in_a_string(text[start : line.start()]):
                opening, start = fence, min(line.end() + 1, len(text))
            continue
        content = line[0].rstrip()
        if not content.endswith(opening["marks"]):
            continue
        before = content.rstrip(opening["marks"][0])
        if before.strip() and not _is_code_before_a_fence(before, opening["marks"]):
            continue
        end = line.start() + (len(before) if before.strip() else 0)
        is_level = not before.strip() and len(before) <= len(opening["indent"])
        if is_level or not ends_in_a_string(text[start:end]):
            blocks.append(FencedBlock(text[start:end], opening["label"].lower(), start, True))
            opening, start = None, line.end()
    if opening:
        blocks.append(FencedBlock(text[start:], opening["label"].lower(), start, False))
    return [block for block in blocks if labels is None or block.label in labels]


def _is_code_before_a_fence(before: str, marks: str) -> bool:
    """Models close a block on its last line, as in `}```'. A comment may end in such marks too."""
    is_comment = "//" in before or before.lstrip().startswith(("#", "*", "/*"))
    return marks[0] == "`" and marks not in before and not is_comment
