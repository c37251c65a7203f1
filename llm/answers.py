"""Reads a model's repair of a C or C++ program: numbered lines, a diff, or the whole program."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..files.program_text import refusal
from ..schemas import normalize_text
from ..syntax import lex
from .fences import C_LABELS, FencedBlock, fenced_blocks, without_thinking
from .patches import apply_diff, is_diff

# Text, or the messages of a chat.
Completion = str | Sequence[Mapping[str, Any]] | None

_NUMBERED = re.compile(r"[ \t]*(\d{1,9}):(?!:) ?(.*)", re.DOTALL)
_LABELS = C_LABELS | {"diff", "patch", "udiff", "h", "hpp"}
_SIGN_OF_CODE = re.compile(r"[;{}]|^\s*#\s*[a-z]", re.MULTILINE)
_MAIN = re.compile(r"\bmain\s*\(")


class Answer(NamedTuple):
    """The repaired program. `lines` has the new text by line number, if that was the form."""

    program: str
    lines: Mapping[int, str] | None = None


def text_of(completion: Completion) -> str | None:
    """Of a chat, that of the model's last message."""
    if completion is None or isinstance(completion, str):
        return completion
    said = [one.get("content") for one in completion if one.get("role", "assistant") == "assistant"]
    if said and isinstance(said[-1], list):
        return "".join(str(part.get("text") or "") for part in said[-1] if isinstance(part, dict))
    return said[-1] if said and isinstance(said[-1], str) else None


def read_answer(code: str, reply: str) -> Answer | None:
    """What `reply` makes of `code`, or None if it holds no repair that applies.

    A reply has one reading, so that a list of guesses is worth no more than one of them.
    """
    if refusal(reply):
        return None
    text = without_thinking(normalize_text(reply))
    if not _is_edit(text):
        text = _chosen_block(text) or text
    if _NUMBERED.match(text.lstrip("\n")):
        return _with_lines(code, _numbered_lines(text.strip("\n")))
    if is_diff(text, after_prose=True):
        patched = apply_diff(code, text)
        if patched is not None or is_diff(text):  # Else a program quotes a diff in a comment.
            return None if patched is None else Answer(patched)
    return Answer(text) if _SIGN_OF_CODE.search(text) else None


def _is_edit(text: str) -> bool:
    return is_diff(text) or bool(_NUMBERED.match(text.lstrip("\n")))


def _chosen_block(text: str) -> str | None:
    """Models quote the fault before they mend it, so the last whole answer is taken."""
    if "```" not in text and "~~~" not in text:
        return None
    blocks = fenced_blocks(text, ends_in_a_string=_ends_in_comment_or_string)
    in_c = [block for block in blocks if block.label in _LABELS] or blocks
    whole = [block for block in in_c if _is_whole(block)]
    return whole[-1].code if whole else max((b.code for b in reversed(in_c)), key=len, default=None)


def _is_whole(block: FencedBlock) -> bool:
    return _is_edit(block.code) or bool(_MAIN.search(block.code))


def _ends_in_comment_or_string(text: str) -> bool:
    """What looks like a fence may be part of the program. Only its last lines are looked at."""
    text = text[-4096:]
    if "/*" not in text and 'R"' not in text:
        return False
    *_, last = lex(text + "\n")
    return last.kind != "space"


def _numbered_lines(text: str) -> dict[int, str]:
    """Several lines if each has its number, else one whose new text may be many lines long."""
    each = [_NUMBERED.match(line) for line in text.split("\n")]
    found = [(int(one[1]), one[2]) for one in each if one]
    if len(found) == len(each) and all(a < b for (a, _), (b, _) in pairwise(found)):
        return dict(found)
    number, rest = found[0][0], text.partition(":")[2]
    return {number: rest.removeprefix(" ")}


def _with_lines(code: str, changed: Mapping[int, str]) -> Answer | None:
    lines = code.split("\n")
    if not all(1 <= number <= len(lines) for number in changed):
        return None
    program = "\n".join(changed.get(number, line) for number, line in enumerate(lines, 1))
    return Answer(program, changed)
