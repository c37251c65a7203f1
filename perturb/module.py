"""What a kind of corruption has to provide."""

from random import Random
from typing import ClassVar

from ..schemas import Action
from ..syntax import Source
from .changes import Change


class Module:
    """One kind of mistake in one program.

    A subclass finds its sites once, in `__init__`, and overrides the actions that it has. An action
    makes one change, using no randomness but `rng`, or returns None where it does not apply.
    """

    name: ClassVar[str]

    def __init__(self, source: Source) -> None:
        self.source = source

    def delete(self, rng: Random) -> Change | None:
        return None

    def insert(self, rng: Random) -> Change | None:
        return None

    def replace(self, rng: Random) -> Change | None:
        return None

    @classmethod
    def actions(cls) -> tuple[Action, ...]:
        every: tuple[Action, ...] = ("delete", "insert", "replace")
        return tuple(name for name in every if getattr(cls, name) is not getattr(Module, name))
