"""The differences between two versions of a program, token by token."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import Indel

from ..syntax import Token, code_tokens, lex
from .site import place_of

_Item = TypeVar("_Item")


class Edit(NamedTuple):
    """`new` takes the place of `old`, which starts at `line` and `column`. Columns count bytes."""

    line: int
    column: int
    old: str
    new: str


class TokenChange(NamedTuple):
    """`dropped` gives way to `added`, between the tokens `before` and `after`."""

    line: int
    dropped: Sequence[Token]
    added: Sequence[Token]
    before: str
    after: str


def differing_runs(old: Sequence[_Item], new: Sequence[_Item]) -> Iterator[tuple[slice, slice]]:
    """Each run of `old` that is not kept, with the run of `new` that stands in its place."""
    old_end = new_end = 0
    for block in Indel.opcodes(old, new).as_matching_blocks():
        if (block.a, block.b) != (old_end, new_end):
            yield slice(old_end, block.a), slice(new_end, block.b)
        old_end, new_end = block.a + block.size, block.b + block.size


def edits_between(old: str, new: str) -> list[Edit]:
    """All places are in `old`."""
    was, now = ([code[token.start : token.end] for token in lex(code)] for code in (old, new))
    return [
        Edit(
            *place_of(old, sum(map(len, was[: gone.start]))), *map("".join, (was[gone], now[come]))
        )
        for gone, come in differing_runs(was, now)
    ]


def token_changes(old: str, new: str) -> Iterator[TokenChange]:
    """Spaces and comments do not count."""
    was, now = code_tokens(old), code_tokens(new)
    texts = [token.text for token in was]
    for gone, come in differing_runs(texts, [token.text for token in now]):
        near = was[gone] or was[max(gone.start - 1, 0) : gone.start + 1]
        before, after = texts[max(gone.start - 1, 0) : gone.start], texts[gone.stop : gone.stop + 1]
        line = near[0].line if near else 1
        yield TokenChange(line, was[gone], now[come], "".join(before), "".join(after))
