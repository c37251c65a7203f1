"""Finds the runs of tokens that spell a type."""

from collections.abc import Collection, Sequence
from itertools import groupby

from .lexer import Token
from .words import BASIC_TYPES, CPP_TEMPLATES, TAGS

_LONGEST_TEMPLATE = 60


def type_macros(directive_tokens: Sequence[Token]) -> set[str]:
    """Names given to types by `#define`, such as `ll`."""
    lines = [[token.text for token in line] for _, line in groupby(directive_tokens, _line_of)]
    return {
        words[2]
        for words in lines
        if len(words) > 3
        and words[1] == "define"
        and (set(words[3:]) <= BASIC_TYPES or (words[3] in CPP_TEMPLATES and words[-1][-1] == ">"))
    }


def find_types(tokens: Sequence[Token], type_names: Collection[str]) -> list[range]:
    """Each whole type: `unsigned long`, `struct node`, `std::map<int, ll>::iterator`."""
    words = [token.text for token in tokens] + ["", "", ""]
    types, index = [], 0
    while index < len(tokens):
        end = _type_end(words, index, type_names)
        if end > index and words[index - 1] not in (".", "->"):
            types.append(range(index, end))
        index = max(end, index + 1)
    return types


def _line_of(token: Token) -> int:
    return token.line


def _type_end(words: list[str], index: int, type_names: Collection[str]) -> int:
    at = index + 2 if words[index] == "std" and words[index + 1] == "::" else index
    word = words[at]
    if word in BASIC_TYPES:
        while words[at] in BASIC_TYPES:
            at += 1
        return at
    if word in TAGS and words[at + 1].isidentifier() and words[at + 2] not in ("{", ":"):
        return at + 2
    if word in CPP_TEMPLATES and words[at + 1] == "<":
        end = _template_end(words, at + 1)
        return index if end is None else end + 2 * (words[end] == "::")
    return at + 1 if word in type_names and words[at - 1] not in TAGS else index


def _template_end(words: list[str], opening: int) -> int | None:
    depth = 0
    for index, word in enumerate(words[opening : opening + _LONGEST_TEMPLATE], opening):
        if word in (";", "{", "&&"):
            break
        depth += {"<": 1, ">": -1, ">>": -2}.get(word, 0)
        if depth <= 0:
            return index + 1
    return None
