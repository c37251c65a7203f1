"""Finds the code in a model's reply, or in text that was copied from one."""

import re
import textwrap
from typing import NamedTuple

from .program import UnreadableError, parse

_FENCE = re.compile(r"\s*(?P<marks>`{3,}|~{3,})\s*(?P<language>[\w+-]*)[^`]*")
_PYTHON = re.compile(r"|py|python[\d]*", re.IGNORECASE)
_DEFINED = re.compile(r"^\s*(?:async +)?(?:def|class) +(\w+)", re.MULTILINE)
_TAG = re.compile(r"^</?(?:CORRECTION|CODE)>[ \t]*\n?", re.MULTILINE)
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)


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
    block = find_code(_TAG.sub("", _THINKING.sub("", reply)), like)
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
    blocks, opening, start, at, outside = [], None, 0, 0, 0
    for line in text.split("\n"):
        fence = _FENCE.fullmatch(line)
        if fence and not opening and not _is_in_a_string(text[outside:at]):
            opening, start = fence, at + len(line) + 1
        elif fence and opening and _closes(fence, opening):
            if _PYTHON.fullmatch(opening["language"]):
                blocks.append(Block(text[start:at], text[:start], text[at:], closed=True))
            opening, outside = None, at
        at += len(line) + 1
    if opening and _PYTHON.fullmatch(opening["language"]):
        # A completion of a prompt that opened the fence has only the closing one.
        head = text[: max(start - len(opening[0]) - 1, 0)]
        if not blocks and not opening["language"] and _DEFINED.search(head):
            return [Block(head, "", text[len(head) :], closed=True)]
        blocks.append(Block(text[start:], text[:start]))
    return blocks


def _is_in_a_string(before: str) -> bool:
    """Code with a syntax error is not Markdown because its docstring has an example."""
    return any(before.count(quotes) % 2 for quotes in ('"""', "'''"))


def _closes(fence: re.Match[str], opening: re.Match[str]) -> bool:
    """A fence that is indented further belongs to a docstring."""
    is_bare = fence[0].strip() == fence["marks"]
    is_level = fence.start("marks") <= opening.start("marks")
    return is_bare and is_level and fence["marks"].startswith(opening["marks"])
