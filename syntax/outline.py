"""What a program declares, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from .lexer import Token

Role = Literal["variable", "function", "type", "member"]


@dataclass(frozen=True, slots=True)
class Declaration:
    """A name, the index of the token that declares it, and that of the last that can see it."""

    name: str
    role: Role
    index: int
    scope_end: int


@dataclass(frozen=True)
class Outline:
    """Indexes are into the program's tokens outside directives. `types` are written types."""

    method: Literal["pycparser", "token_rules"]
    declarations: Sequence[Declaration]
    types: Sequence[range]


def pair_brackets(tokens: Sequence[Token]) -> dict[int, int]:
    """For each opening bracket, its partner's index, or the last token's if it has none."""
    partners, waiting = {}, []
    for index, token in enumerate(tokens):
        if token.text in ("(", "[", "{"):
            waiting.append(index)
        elif token.text in (")", "]", "}") and waiting:
            partners[waiting.pop()] = index
    return partners | dict.fromkeys(waiting, len(tokens) - 1)
