"""Settles each program's split as it is read, since duplicates are judged by it.

Where solutions are in one folder for each problem, the folder is their `problem`, with no flag.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from posixpath import dirname

from ...files.encoding import with_escapes
from ...schemas import Program, content_hash
from ...syntax.languages import language_of_file
from ..sources.archives import archive_files, is_archive
from ..sources.files import File
from ..sources.listing import Listing
from ..sources.options import ReadOptions
from .filters import split_of
from .settings import Settings
from .splits import FEWEST_TO_HASH, assign_splits

# Fewer folders are more likely `c/` and `cpp/` than problems.
_FEWEST_PROBLEMS, _MOST_MEMBERS = 3, 50_000


@dataclass(frozen=True)
class _Placer:
    """`depth` is the place of the problem's folder in a file's path, if folders are problems."""

    depth: int | None
    splits: Mapping[str, str]
    shares: tuple[float, ...]
    anonymize: bool

    def __call__(self, program: Program, place: str) -> Program:
        folders = [] if self.depth is None else place.split("/")[self.depth : -1]
        if folders and not program.problem and language_of_file(place):
            name = with_escapes(folders[0])
            problem = content_hash(name) if self.anonymize else name
            program = replace(program, problem=problem, split=self.splits.get(name))
        return replace(program, split=split_of(program, self.shares))


def with_folder_problems(listings: Sequence[Listing], settings: Settings) -> list[Listing]:
    """The problems are the highest level that has a few folders. One name is one problem."""
    reading = settings.reading
    levels = [
        _problem_level(Counter() if reading.problem_from else _files_by_folder(one, reading))
        for one in listings
    ]
    sizes = sum((counts for _, counts in levels), Counter[str]())
    # Another source may name the same problem, and would place it by its hash.
    is_balanced = len(sizes) < FEWEST_TO_HASH and all(counts for _, counts in levels)
    splits = assign_splits(sizes, settings.split) if sizes and is_balanced else {}
    placers = (_Placer(depth, splits, settings.split, reading.anonymize) for depth, _ in levels)
    return [
        replace(one, parts=[replace(part, amend=placer) for part in one.parts])
        for one, placer in zip(listings, placers, strict=True)
    ]


def _files_by_folder(listing: Listing, options: ReadOptions) -> Counter[str]:
    names: Iterable[str] = (name for part in listing.parts for name in part.names)
    if listing.parts and (first := listing.parts[0]).named and is_archive(first.names[0]):
        members = islice(archive_files(first.folder, first.names[0], options), _MOST_MEMBERS)
        names = (member.name for member in members if isinstance(member, File))
    return Counter(with_escapes(dirname(name)) for name in names if language_of_file(name))


def _problem_level(files_by_folder: Counter[str]) -> tuple[int | None, Counter[str]]:
    levels = defaultdict[int, Counter[str]](Counter)
    for folder, files in files_by_folder.items():
        for depth, name in enumerate(folder.split("/") if folder else ()):
            levels[depth][name] += files
    wide = (level for level in sorted(levels.items()) if len(level[1]) >= _FEWEST_PROBLEMS)
    return next(wide, (None, Counter()))
