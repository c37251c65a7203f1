"""What a program declares, and where."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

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
