"""What looks wrong in a program's blocks, though the compiler takes it.

A brace makes a program build in many places. These counts tell the places apart.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from ..syntax import Cursor, Token, code_tokens
from ..syntax.words import BASIC_TYPES

_JUMPS = ("return", "break")
# These may stand out from the statements around them.
_FREELY_INDENTED = ("case", "default", "public", "private", "protected", "{")


@dataclass
class _Block:
    """The indent of the line that opens it, and of its first and latest statements."""

    head: int
    first: int | None = None
    latest: int | None = None


def oddities(code: str) -> Counter[str]:
    tokens = [token for token in code_tokens(code) if not token.in_directive]
    cursor = Cursor([token.text for token in tokens])
    found = Counter(_of_indentation(code, tokens))
    found.update(_of_blocks(cursor))
    found["counter reused"] = len(list(reused_counters(cursor)))
    return found


def reused_counters(cursor: Cursor) -> Iterator[int]:
    """Each `for (i = ...` inside the braces of another that counts with `i`."""
    loops: list[tuple[str, range]] = []
    for at, text in enumerate(cursor.texts):
        name = at + 2 + (cursor.text(at + 2) in BASIC_TYPES)
        if text == "for" and cursor.text(name + 1) == "=":
            if any(cursor.text(name) == counter and at in body for counter, body in loops):
                yield at
            if cursor.text(body_start := cursor.skip(at + 1)) == "{":
                loops.append((cursor.text(name), cursor.bracketed(body_start)))


def _of_indentation(code: str, tokens: list[Token]) -> Iterator[str]:
    lines, blocks = code.expandtabs(4).split("\n"), [_Block(-1)]
    for before, token in zip([None, *tokens], tokens, strict=False):
        line, block = lines[token.line - 1], blocks[-1]
        indent = len(line) - len(line.lstrip())
        if before and before.line != token.line:
            if token.text == "}":
                yield from ["brace out of line"] * (indent != block.head)
            elif before.text in (";", "{", "}") and token.text not in _FREELY_INDENTED:
                block.first = indent if block.first is None else block.first
                yield from ["uneven indent"] * (block.latest not in (None, indent))
                yield from ["indent too small"] * (indent <= block.head < block.first)
                block.latest = indent
        if token.text == "{":
            blocks.append(_Block(indent))
        elif token.text == "}" and len(blocks) > 1:
            blocks.pop()


def _of_blocks(cursor: Cursor) -> Iterator[str]:
    depth = 0
    for at, text in enumerate(cursor.texts):
        depth += (text == "{") - (text == "}")
        if text != "{":
            continue
        head = cursor.partners.get(at - 1, at) - 1 if cursor.text(at - 1) == ")" else at - 1
        inside = range(at + 1, cursor.partners.get(at, at))
        starts = [one for one in cursor.outermost(inside) if cursor.text(one - 1) in ";{}"]
        words = [cursor.text(one) for one in starts]
        if not inside:
            yield "empty block"
        if cursor.text(head) in ("for", "while") and any(word in _JUMPS for word in words):
            yield "loop that never repeats"
        if "return" in words[:-1] and cursor.text(head) != "switch":
            yield "code after a return"
        if depth > 1 and cursor.is_name(head) and cursor.text(head - 1) in BASIC_TYPES:
            yield "nested function"
