"""Which declaration each use of a name means."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TypeVar

from .lexer import Token
from .outline import Declaration

_D = TypeVar("_D", bound=Declaration)


def resolve_uses(tokens: Sequence[Token], declarations: Sequence[_D]) -> dict[int, _D]:
    """Each token that uses a declared name, with the latest declaration that it can see."""
    declared_at = {one.index: one for one in declarations}
    names = {one.name for one in declarations}
    visible = defaultdict[tuple[str, bool], list[_D]](list)
    uses = {}
    for index, token in enumerate(tokens):
        if declaration := declared_at.get(index):
            visible[declaration.name, declaration.role == "member"].append(declaration)
        elif token.text in names:
            candidates = visible[token.text, index > 0 and tokens[index - 1].text in (".", "->")]
            while candidates and candidates[-1].scope_end < index:
                candidates.pop()
            if candidates:
                uses[index] = candidates[-1]
    return uses
