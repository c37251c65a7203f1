"""Divides a few problems among the splits, so that each split gets about its share."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ...schemas import SPLITS, content_hash
from .filters import split_by_hash

# With fewer, whole projects would leave the splits far from their shares.
_FEWEST_PROJECTS = 10
# With this many problems, their hashes alone come near the shares.
FEWEST_TO_HASH = 200
# As multiples of a split's share: what counts as near it, and the most that an empty split takes.
_LEAST, _MOST, _MOST_TO_FILL = 0.6, 1.4, 3


def are_enough_projects(projects: int, shares: Sequence[float]) -> bool:
    return projects >= _FEWEST_PROJECTS or sum(map(bool, shares)) == 1


def assign_splits(
    sizes: Mapping[str, int], shares: Sequence[float], *, fills_each: bool = False
) -> dict[str, str]:
    """The split of each problem in `sizes`.

    A problem goes where its hash says if there is room, so few move when others are added. If it
    `fills_each`, an empty split takes the smallest problem however large that is.
    """
    due = _due(sizes, shares)
    largest = max(due, key=due.__getitem__)
    splits = dict.fromkeys(sizes, largest)
    for name in (name for name in due if name != largest):
        free = [one for one in sorted(sizes, key=content_hash) if splits[one] == largest]
        filled = 0
        for problem in sorted(free, key=lambda one: split_by_hash(one, shares) != name):
            is_nearer = abs(filled + sizes[problem] - due[name]) < abs(filled - due[name])
            if is_nearer and filled + sizes[problem] <= _MOST * due[name]:
                splits[problem], filled = name, filled + sizes[problem]
        smallest = min(free, key=sizes.__getitem__, default=None)
        if (
            not filled
            and smallest
            and len(free) > 1
            and (fills_each or sizes[smallest] <= _MOST_TO_FILL * due[name])
        ):
            splits[smallest] = name
    return splits


def is_near_shares(
    splits: Mapping[str, str], sizes: Mapping[str, int], shares: Sequence[float]
) -> bool:
    filled = Counter[str]()
    for problem, name in splits.items():
        filled[name] += sizes[problem]
    return all(
        _LEAST * due <= filled[name] <= _MOST * due for name, due in _due(sizes, shares).items()
    )


def _due(sizes: Mapping[str, int], shares: Sequence[float]) -> dict[str, float]:
    total = sum(sizes.values()) / sum(shares)
    return {name: share * total for name, share in zip(SPLITS, shares, strict=True) if share}
