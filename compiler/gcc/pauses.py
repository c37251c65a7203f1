"""Finds the places in a program where gcc can be paused: before a declaration or a statement.

The compiler has the last word on each. A place that it refuses only costs time.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...syntax import Token, code_tokens
from ..prelude import CARRIED_PRAGMA

# cc1plus acts on a pragma after it has lexed the whole file, but a pause lets it act sooner.
_REACHES_THE_LEXER = re.compile(
    rf"#\s*pragma\b(?![ \t]+{CARRIED_PRAGMA})|GCC\s+diagnostic\s+error"
    r"|(?:_Pragma|PRAGMA|pragma)\w*\s*\(.*\b(?:optimize|target)\b"
)
_STANDS_FOR_ELSE = re.compile(r"#\s*define\s+(\w+)(?:\(.*?\))?\s+(?:else|catch|while)\b")
_FALLS_THROUGH = re.compile(r"[Ff](?:all|ALL)[sS]?[ \t-]*(?:thr|THR)")
_CONTINUES_A_STATEMENT = frozenset(("else", "catch", "__attribute__", "__label__"))
_OPENS_NO_BLOCK = frozenset(("=", "[", "return", "enum"))
_OPENS_A_CLASS = frozenset(("struct", "class", "union"))
_BEFORE_A_BLOCK = frozenset(("else", "do", "try", ":", "(", "namespace", "extern"))


class Pause(NamedTuple):
    """Line `line` starts at `offset`. A text can go on from here if it is the same up to `shared`.

    That takes in the next token, which could otherwise turn into an `else`.
    """

    offset: int
    line: int
    shared: int
    column: int


def find_pauses(code: str, start: int) -> Iterator[Pause]:
    """Those after `start`, in order."""
    stop = found.start() if (found := _REACHES_THE_LEXER.search(code)) else len(code)
    continuations = _CONTINUES_A_STATEMENT.union(_STANDS_FOR_ELSE.findall(code))
    previous_start = 0
    for token in _statement_starts(code_tokens(code)):
        offset = code.rfind("\n", 0, token.start) + 1
        opens_line = (
            not code[offset : token.start].strip() and "\\" not in code[offset - 3 : offset]
        )
        # Such a comment must reach the lexer together with the label that follows it.
        follows_mark = _FALLS_THROUGH.search(code, previous_start, offset)
        previous_start = token.start
        if (
            start < offset < stop
            and opens_line
            and token.text not in continuations
            and not follows_mark
        ):
            yield Pause(offset, token.line, token.end + 1, token.start - offset + 1)


def _statement_starts(tokens: list[Token]) -> Iterator[Token]:
    """None is in a class, a lambda, an initialiser, brackets or a conditional."""
    statement: set[str] = set()
    enclosing: list[tuple[bool, set[str]]] = []
    conditionals, previous = 0, ""
    for token in tokens:
        word = token.text
        if token.in_directive:
            if previous == "#":
                conditionals += word.startswith("if") - (word == "endif")
            previous = word
            continue
        in_blocks = not enclosing or enclosing[-1][0]
        if in_blocks and not statement and not conditionals and word != ";":
            yield token
        if word in ("(", "[", "{"):
            is_block = in_blocks and word == "{" and _is_head_of_block(statement)
            enclosing.append((is_block, set() if is_block else statement | {word}))
            statement = set()
        elif word in (")", "]", "}") and enclosing:
            statement = enclosing.pop()[1]
        elif word == ";":
            statement = set()
        else:
            statement.add(word)


def _is_head_of_block(words: set[str]) -> bool:
    is_class = not words.isdisjoint(_OPENS_A_CLASS) and "(" not in words
    is_head = not words or not words.isdisjoint(_BEFORE_A_BLOCK)
    return is_head and not is_class and words.isdisjoint(_OPENS_NO_BLOCK)
