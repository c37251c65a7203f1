"""Finds the names that `typedef`, `using` and `#define` give."""

import re
from dataclasses import dataclass

from ..lexer import spellings
from .reader import Reader

_DEFINE = re.compile(
    r"(?m)^[ \t]*(#[ \t]*define[ \t]+(\w+)(?:\([\w, ]*\))?[ \t]+(.*[^\s\\]))[ \t]*$"
)


@dataclass(frozen=True, slots=True)
class Alias:
    """`name` stands for `words`. `start` and `end` bound its definition, in characters."""

    name: str
    words: tuple[str, ...]
    start: int
    end: int


def find_aliases(code: str, reader: Reader) -> list[Alias]:
    """In the program's order. A macro of several lines is left out."""
    found = [
        Alias(one[2], tuple(spellings(one[3])), *one.span(1)) for one in _DEFINE.finditer(code)
    ]
    for at, token in enumerate(reader.tokens):
        if token.text == "typedef":
            meaning = range(at + 1, reader.marks_end(reader.type_end(at + 1)))
            name, end = meaning.stop, meaning.stop + 1
        elif token.text == "using" and reader.text(at + 2) == "=":
            meaning = range(at + 3, reader.marks_end(reader.type_end(at + 3)))
            name, end = at + 1, meaning.stop
        else:
            continue
        if meaning and reader.text(end) == ";":
            words = tuple(map(reader.text, meaning))
            found.append(Alias(reader.text(name), words, token.start, reader.tokens[end].end))
    return sorted(found, key=lambda one: one.start)
