"""Invented tasks beside those from history: the kind of error, the fix's size, and its files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ....files.patch.reading import Section, read_patch
from ....project.bounds import HEADER_SUFFIXES
from ..calibrate.causes import LINK, cause_of, family_of
from ..likeness import divergence
from ..real_tasks import INVENTED, TaskRow

_INVENTED, _ORIGINS = "invented", ("invented", "replayed", "real")
# The most lines of each size.
_SIZES = {1: "1 line", 3: "2 or 3 lines", 10: "4 to 10 lines"}
_LARGEST = "over 10 lines"
_FILES = _OWN, _OTHER, _TWO, _MORE = ("the error's file", "one other file", "2 files", "3 or more")
_KINDS_OF_FILE = ("sources only", "a header")


class Aspect(NamedTuple):
    """`shares` has, for each value, its share of each origin's tasks.

    `distances` are Jensen-Shannon divergences from the invented tasks.
    """

    title: str
    shares: dict[str, dict[str, float]]
    distances: dict[str, float]


class SideBySide(NamedTuple):
    """`sizes` counts the tasks of each origin that has any."""

    sizes: dict[str, int]
    aspects: list[Aspect]


def side_by_side(own: Iterable[TaskRow], real: Sequence[TaskRow]) -> SideBySide | None:
    """In the languages that both have. None if `own` has no invented task in those."""
    languages = {one["language"] for one in real}
    invented = [one for one in own if one["origin"] == INVENTED and one["language"] in languages]
    if not invented:
        return None
    shared = {one["language"] for one in invented}
    counts = defaultdict[str, defaultdict[str, Counter[str]]](lambda: defaultdict(Counter))
    sizes = Counter[str]()
    for task in (one for one in (*invented, *real) if one["language"] in shared):
        origin = _INVENTED if task["origin"] == INVENTED else task["origin"]
        sizes[origin] += 1
        patch = read_patch(task["fix_patch"])
        for title, (value_of, _) in _ASPECTS.items():
            counts[title][origin][value_of(task, patch)] += 1
    ordered = {origin: sizes[origin] for origin in _ORIGINS if sizes[origin]}
    return SideBySide(ordered, [_aspect(title, counts[title], ordered) for title in _ASPECTS])


def _aspect(title: str, counts: dict[str, Counter[str]], sizes: dict[str, int]) -> Aspect:
    every = sum(counts.values(), Counter[str]())
    values = _ASPECTS[title][1] or [value for value, _ in every.most_common()]
    shares = {
        value: {origin: counts[origin][value] / size for origin, size in sizes.items()}
        for value in values
    }
    others = (origin for origin in sizes if origin != _INVENTED)
    return Aspect(
        title, shares, {one: divergence(counts[_INVENTED], counts[one]) for one in others}
    )


def _kind_of_error(task: TaskRow, patch: Sequence[Section]) -> str:
    is_link = not task["error_path"]
    return family_of(LINK if is_link else cause_of(task["error_message"], task["language"]))


def _size_of_fix(task: TaskRow, patch: Sequence[Section]) -> str:
    """A line that is replaced counts once."""
    marks = (Counter(line[0] for line in hunk.lines) for one in patch for hunk in one.hunks)
    lines = sum(max(one["-"], one["+"]) for one in marks)
    return next((name for most, name in _SIZES.items() if lines <= most), _LARGEST)


def _files_of_fix(task: TaskRow, patch: Sequence[Section]) -> str:
    if len(paths := set(_paths(patch))) == 1:
        return _OWN if paths == {task["error_path"]} else _OTHER
    return _TWO if len(paths) == 2 else _MORE


def _kind_of_file(task: TaskRow, patch: Sequence[Section]) -> str:
    return _KINDS_OF_FILE[any(path.lower().endswith(HEADER_SUFFIXES) for path in _paths(patch))]


def _paths(patch: Sequence[Section]) -> Iterator[str]:
    return (one.new_path or one.old_path or "" for one in patch)


# How each aspect sorts a task, and the order of its values if they have one.
_ASPECTS: dict[str, tuple[Callable[[TaskRow, Sequence[Section]], str], Sequence[str]]] = {
    "Kind of error": (_kind_of_error, ()),
    "Size of the fix": (_size_of_fix, (*_SIZES.values(), _LARGEST)),
    "Files that it edits": (_files_of_fix, _FILES),
    "Kind of file": (_kind_of_file, _KINDS_OF_FILE),
}
