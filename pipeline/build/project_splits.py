"""Divides projects, or a few projects' files, among the splits."""

from collections.abc import Mapping, Sequence

from ...schemas import SPLITS, content_hash
from .filters import split_by_hash

# With fewer, whole projects would leave the splits far from their shares.
_FEWEST_TO_SPLIT = 10


def is_split_by_file(projects: int, shares: Sequence[float]) -> bool:
    return projects < _FEWEST_TO_SPLIT and sum(map(bool, shares)) > 1


def assign_splits(
    sizes: Mapping[str, int], shares: Sequence[float], are_files: bool
) -> dict[str, str]:
    """The split of each problem in `sizes`: by hash, as for any problem, with two exceptions.

    A file that would take a smaller split to over twice its share goes to the largest. And of
    three or more problems, a split that got none takes the one that best fits its share.
    """
    total = sum(sizes.values()) / sum(shares)
    due = {name: share * total for name, share in zip(SPLITS, shares, strict=True) if share}
    largest, filled = max(due, key=due.__getitem__), dict.fromkeys(due, 0)
    members: dict[str, list[str]] = {name: [] for name in due}
    for problem in sorted(sizes, key=content_hash):
        name = split_by_hash(problem, shares)
        if name not in due or (are_files and filled[name] + sizes[problem] > 2 * due[name]):
            name = largest
        members[name].append(problem)
        filled[name] += sizes[problem]
    for name in due if len(sizes) >= len(SPLITS) else ():
        if not members[name]:
            fullest = max(members.values(), key=len)
            members[name].append(min(fullest, key=lambda one: abs(sizes[one] - due[name])))
            fullest.remove(members[name][0])
    return {problem: name for name, own in members.items() for problem in own}
