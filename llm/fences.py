"""Finds the fenced code in a model's reply, in any language, and drops the model's thinking."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

# What may follow an opening fence. A block with no label may be in any language.
C_LABELS = frozenset({"", "c", "cpp", "c++", "cc", "cxx"})
PYTHON_LABELS = frozenset({"", "py", "python", "python2", "python3"})

_LINE = re.compile(r"^.*$", re.MULTILINE)
_OPENING = re.compile(r"(?P<indent>\s*+)(?P<marks>`{3,}+|~{3,}+)\s*+(?P<label>[\w+#-]*+)[^`]*+")
_OPENING_AFTER_PROSE = re.compile(r"(?P<indent>)[^`]++(?P<marks>`{3,}+)(?P<label>[\w+#-]++)\s*+")
_THINKING_WORDS = "think|thinking|thought|thoughts|reasoning|analysis|scratchpad|seed:think"
_THINKING_TAG = re.compile(
    rf"(?:<(?:{_THINKING_WORDS})>|\[THINK\]|\u25c1think\u25b7|<\|channel>thought"
    r"|<\|(?:begin_of_thought|START_THINKING)\|>)",
    re.IGNORECASE,
)
_THINKING_OPENS = re.compile(rf"(?:\A\s*+|^){_THINKING_TAG.pattern}", re.IGNORECASE | re.MULTILINE)
_THINKING_CLOSES = re.compile(
    rf"</(?:{_THINKING_WORDS})>|\[/THINK\]|\u25c1/think\u25b7|<channel\|>"
    r"|<\|(?:end_of_thought|END_THINKING)\|>",
    re.IGNORECASE,
)
# gpt-oss's channels. A trainer that drops special tokens leaves only the words between them.
_ANALYSIS_CHANNEL = re.compile(
    r"\s*+(?:(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)|analysis(?=[A-Z]))"
)
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final\s*+<\|message\|>|assistantfinal")
_LONGEST_STRING = 500


class FencedBlock(NamedTuple):
    """`code` starts at offset `start` of the text. One that is not `closed` may be cut short."""

    code: str
    label: str
    start: int
    closed: bool

    @property
    def end(self) -> int:
        return self.start + len(self.code)


def without_thinking(reply: str) -> str:
    """What follows a reasoning model's drafts. Empty if it never finished thinking.

    Some chat templates write the opening `<think>` themselves, so a reply has only the closing tag.
    """
    if _ANALYSIS_CHANNEL.match(reply) or _FINAL_CHANNEL.search(reply):
        *drafts, final = _FINAL_CHANNEL.split(reply)
        return final if drafts else ""
    first_opening = _THINKING_OPENS.match(reply)
    if first_opening:
        closing = _THINKING_CLOSES.search(reply)
        reply = reply[closing.end() :] if closing else ""
    elif closing := next(marks_outside_strings(_THINKING_CLOSES, reply), None):
        # A pair of tags in the middle of a line is code, such as a regular expression.
        is_paired = _THINKING_TAG.search(reply, 0, closing.start())
        reply = reply if is_paired else reply[closing.end() :]
    kept = []
    at = 0
    while opening := _THINKING_OPENS.search(reply, at):
        kept.append(reply[at : opening.start()])
        closing = _THINKING_CLOSES.search(reply, opening.end())
        at = closing.end() if closing else len(reply)
    return "".join(kept) + reply[at:]


def ends_in_open_thinking(prompt: str) -> bool:
    """Whether a chat template has opened the reasoning, so that the reply must close it."""
    return bool(re.search(rf"{_THINKING_TAG.pattern}\s*\Z", prompt[-100:], re.IGNORECASE))


def marks_outside_strings(marks: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches that are not inside a string literal, as in `puts("</think>")`."""
    for mark in marks.finditer(text):
        before = text[max(mark.start() - _LONGEST_STRING, 0) : mark.start()].rpartition("\n")[2]
        after = text[mark.end() : mark.end() + _LONGEST_STRING].partition("\n")[0]
        is_quoted = before.count('"') % 2 and '"' in after
        if not is_quoted and not (before.endswith("'") and after.startswith("'")):
            yield mark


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
