"""Where two lists of tokens or lines differ."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import count
from typing import Generic, NamedTuple, TypeVar

from rapidfuzz.distance import Indel, Levenshtein

_Item = TypeVar("_Item", bound=Hashable)
# Indel keeps one bit for each pair of items, which is 128 MB at this size.
_MOST_PAIRS = 1 << 30


class Difference(NamedTuple, Generic[_Item]):
    """The `lost` items are at `old` in the first list, the `added` ones at `new` in the second."""

    old: range
    new: range
    lost: Sequence[_Item]
    added: Sequence[_Item]


def differences(old: Sequence[_Item], new: Sequence[_Item]) -> list[Difference[_Item]]:
    """In order, with at least one kept item between two of them. As many as can be are kept.

    Very long lists are aligned in linear memory instead, which may keep a few items fewer.
    """
    # rapidfuzz compares hashes. Numbering the items makes it compare values.
    numbers = defaultdict[_Item, int](count().__next__)
    was, now = (list(map(numbers.__getitem__, one)) for one in (old, new))
    align = Indel.editops if len(old) * len(new) <= _MOST_PAIRS else Levenshtein.editops
    found = []
    old_end = new_end = 0
    for kept in align(was, now).as_matching_blocks():
        if (kept.a, kept.b) != (old_end, new_end):
            lost, added = old[old_end : kept.a], new[new_end : kept.b]
            found.append(Difference(range(old_end, kept.a), range(new_end, kept.b), lost, added))
        old_end, new_end = kept.a + kept.size, kept.b + kept.size
    return found
