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

    A subclass overrides the actions that it has, with `rewriting`, `deleting`, `one_of` or a plain
    method. An action makes one change, using no randomness but `rng`, or returns None where it does
    not apply. A mistake in several places is a list of changes, and is the only one in its variant.
    The module is made when it is first drawn for a program, so `__init__` may look for sites.
    """

    name: ClassVar[str]
    languages: ClassVar[tuple[Language, ...]] = ("c", "cpp")
    # The most lines that the repair of one change may have.
    longest_repair: ClassVar[int] = 2
    # Whether the mistake is in a comment's own marks. A fair mix rejects other changes to those.
    changes_comments: ClassVar[bool] = False
    # The actions that only beginners or contestants take. A fair mix skips them in a project.
    unlikely_in_projects: ClassVar[tuple[Action, ...]] = ()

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
