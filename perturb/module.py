"""What a kind of corruption has to provide."""

import sys
from random import Random
from typing import ClassVar

from ..schemas import Action, Language
from ..syntax import Source
from .changes import Made
from .sites import sites_of


class Module:
    """One kind of mistake in one program.

    A subclass overrides the actions that it has, with methods or with the tables of `rules.py`. An
    action makes one change, using no randomness but `rng`, or returns None where it does not apply.
    It is made when it is first drawn for a program, so `__init__` is the place to find sites.

    A mistake in several places is a list of changes, and is then the only one in its variant.
    `longest_repair` is the number of lines that one change may turn into one. A fair mix takes a
    change that `is_seen_in_comments` although it adds or drops a comment's mark.
    """

    name: ClassVar[str]
    languages: ClassVar[tuple[Language, ...]] = ("c", "cpp")
    longest_repair: ClassVar[int] = 2
    is_seen_in_comments: ClassVar[bool] = False

    def __init__(self, source: Source) -> None:
        self.source, self.layout = source, sites_of(source)

    def delete(self, rng: Random, /) -> Made:
        return None

    def insert(self, rng: Random, /) -> Made:
        return None

    def replace(self, rng: Random, /) -> Made:
        return None

    @classmethod
    def actions(cls) -> tuple[Action, ...]:
        every: tuple[Action, ...] = ("delete", "insert", "replace")
        return tuple(name for name in every if getattr(cls, name) is not getattr(Module, name))

    @classmethod
    def summary(cls) -> str:
        """The first line of the docstring of the class, or else of its file."""
        text = cls.__doc__ or getattr(sys.modules.get(cls.__module__), "__doc__", None) or ""
        return text.strip().partition("\n")[0]
