"""Finds the code in a model's reply, or in text that was copied from one."""

import re
import textwrap
from typing import NamedTuple

from ..llm.fences import PYTHON_LABELS, fenced_blocks
from ..llm.reasoning import without_thinking
from .analysis.program import UnreadableError, parse

_DEFINED = re.compile(r"^\s*(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_TAG = re.compile(r"^</?(?:CORRECTION|CODE)>[ \t]*\n?", re.MULTILINE)


class Block(NamedTuple):
    """Code, and the text around it. One that is not `closed` may have been cut short."""

    code: str
    before: str = ""
    after: str = ""
    closed: bool = False


def find_code(text: str, like: str = "") -> Block:
    """Of several fenced blocks, the last that best matches `like`, or else the fullest."""
    if _is_python(text) or not (blocks := _blocks(text)):
        return Block(text)
    wanted = set(_DEFINED.findall(like))

    def merit(block: Block) -> tuple[int, bool, int]:
        defined = set(_DEFINED.findall(block.code))
        return (
            len(defined & wanted if wanted else defined),
            block.closed,
            len(block.before) * (bool(defined & wanted) or -1),
        )

    return max(blocks, key=merit)


def with_helpers(block: Block) -> str:
    """The block's code, with the other blocks that define only what it does not."""
    known = set(_DEFINED.findall(block.code))
    parts = []
    for other in _blocks(block.before + block.code + block.after) if block.closed else ():
        defined = set(_DEFINED.findall(other.code))
        if other == block or (other.closed and defined and not defined & known):
            parts.append(other.code)
            known |= defined
    return "\n\n".join(map(textwrap.dedent, parts)) if len(parts) > 1 else block.code


def code_in_reply(reply: str, like: str, *, cut_off: bool) -> str:
    """Empty if there is none. A reply that was cut off after its code still counts."""
    block = find_code(_TAG.sub("", without_thinking(reply)), like)
    if not block.code.strip() or (cut_off and not block.closed):
        return ""
    return textwrap.dedent(with_helpers(block)).strip("\n") + "\n"


def _is_python(text: str) -> bool:
    """Then any fence in it is inside a string."""
    if "```" not in text and "~~~" not in text:
        return True
    try:
        parse(text)
    except UnreadableError:
        return False
    return True


def _blocks(text: str) -> list[Block]:
    found = fenced_blocks(text, PYTHON_LABELS, ends_in_a_string=_ends_in_a_string)
    if len(found) == 1 and not found[0].closed and not found[0].label:
        # A completion of a prompt that opened the fence has only the closing one.
        head = text[: text.rfind("\n", 0, found[0].start - 1) + 1]
        if _DEFINED.search(head):
            return [Block(head, "", text[len(head) :], closed=True)]
    return [Block(one.code, text[: one.start], text[one.end :], one.closed) for one in found]


def _ends_in_a_string(code: str) -> bool:
    """A fence in a docstring's example is not Markdown."""
    return any(code.count(quotes) % 2 for quotes in ('"""', "'''"))
