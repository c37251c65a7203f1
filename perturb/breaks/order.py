"""The order in which a module offers its breaks."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from random import Random
from typing import TypeVar

from ...files.edits import Edit
from .module import Break

_ROUNDS = 6
_T = TypeVar("_T")


def shuffled(items: Iterable[_T], rng: Random) -> list[_T]:
    rng.shuffle(found := list(items))
    return found


def in_rounds(one_round: Callable[[], Iterable[Break | None]]) -> Iterator[Break]:
    """Each subject gives one break before any gives a second. No two have the same sites."""
    seen = set[frozenset[Edit]]()
    for _ in range(_ROUNDS):
        count = len(seen)
        for found in filter(None, one_round()):
            if (key := frozenset(chain(*found.sites))) not in seen:
                seen.add(key)
                yield found
        if len(seen) == count:
            return
