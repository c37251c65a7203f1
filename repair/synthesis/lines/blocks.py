"""Where a program's blocks open and close, and a line's braces made to agree with that."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....syntax.brackets import partners_of
from .spacing import Tokens

_CONTROL = ("if", "else", "for", "while")


class Role(NamedTuple):
    """Whether a line starts with `}`, ends with `{`, and has deeper lines after it."""

    closes: bool
    opens: bool
    has_body: bool


def find_roles(
    indents: Sequence[int], guesses: Sequence[Tokens], given: Sequence[bool]
) -> list[Role]:
    """`guesses` holds each given line, and the best candidate for each of the others."""
    closes, opens = [False] * len(indents), [False] * len(indents)
    # A label stands to the left of its block without ending it.
    lines = [at for at, guess in enumerate(guesses) if not _is_label(guess)]
    for head, end in _siblings(lines, indents):
        if given[end]:
            is_block = guesses[end][:1] == ("}",)
        else:
            is_block = end > head + 1 and _ends_block(guesses[head], guesses[end])
        opens[head] = closes[end] = is_block
    has_body = [depth < following for depth, following in pairwise([*indents, 0])]
    return list(map(Role, closes, opens, has_body))


def _siblings(lines: Sequence[int], indents: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Pairs of lines at one depth with only deeper lines between them."""
    enclosing: list[int] = []
    for line in lines:
        while enclosing and indents[enclosing[-1]] >= indents[line]:
            if indents[head := enclosing.pop()] == indents[line]:
                yield head, line
        enclosing.append(line)


def _ends_block(head: Tokens, line: Tokens) -> bool:
    """The depths cannot tell whether `else` needs braces before it, but they do no harm."""
    return line[:1] in (("else",), ("}",)) or head[:1] in (("do",), ("struct",), ("class",))


def _is_label(tokens: Tokens) -> bool:
    return tokens[1:] in ((":",), (":", ";")) and tokens[0] != "default"


def core(tokens: Tokens) -> Tokens:
    """The line without its unmatched braces."""
    paired = partners_of(tokens)
    return tuple(it for at, it in enumerate(tokens) if it not in ("{", "}") or at in paired)


def agree(tokens: Tokens, role: Role) -> Tokens:
    """The line with the braces that its role calls for, and no other unmatched ones."""
    return ("}",) * role.closes + core(tokens) + ("{",) * role.opens


def suits(tokens: Tokens, role: Role) -> bool:
    """False if no braces can make it agree: a statement for a block's head, or the reverse."""
    inner = core(tokens)
    is_whole = inner[-1:] in ((";",), ("}",))
    is_head = inner[:1] != () and inner[0] in _CONTROL and not is_whole
    if role.opens:
        return bool(inner) and not is_whole
    return role.has_body or not is_head
