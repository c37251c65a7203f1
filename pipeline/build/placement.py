"""Gives each program of the projects its problem and its split, with no function on two sides."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...schemas import Drop, Program, content_hash
from .filters import drop, split_by_hash
from .gathering import Gathered, Piece
from .settings import Settings
from .splits import are_enough_projects, assign_splits, is_near_shares


@dataclass
class Placement:
    """By id, for programs that are stored together: a problem and a split, or why it is dropped."""

    kept: dict[str, tuple[str, str]] = field(default_factory=dict)
    dropped: dict[str, tuple[str, str]] = field(default_factory=dict)

    def __call__(self, program: Program, place: str) -> Program | Drop:
        if program.id in self.dropped:
            return drop(program, *self.dropped[program.id])
        problem, split = self.kept[program.id]
        return replace(program, problem=problem, split=split)


def place_pieces(
    projects: Sequence[Gathered], settings: Settings, excluded: Mapping[str, str]
) -> tuple[str, dict[str, Placement]]:
    """What the splits go by, and each key's placement. `excluded` has functions by their keys."""
    pieces = [(project.name, piece) for project in projects for piece in project.pieces]
    for way in _ways(sum(bool(project.pieces) for project in projects), settings):
        problems = [_problem(way, name, piece, settings) for name, piece in pieces]
        sizes = Counter(problems)
        if way == "problem":
            splits = {problem: split_by_hash(problem, settings.split) for problem in sizes}
        elif is_near_shares(splits := assign_splits(sizes, settings.split), sizes, settings.split):
            break
    placements = defaultdict[str, Placement](Placement)
    first_copies: dict[str, tuple[str, str]] = {}
    for (_, piece), problem in zip(pieces, problems, strict=True):
        placement, keys, split = placements[piece.key], piece.function.keys, splits[problem]
        copies = (first_copies[key] for key in keys if key in first_copies)
        if like := next((excluded[key] for key in keys if key in excluded), None):
            placement.dropped[piece.id] = "excluded", f"like {like}"
        elif elsewhere := next((name for name, side in copies if side != split), None):
            placement.dropped[piece.id] = "duplicate", f"of a function in {elsewhere}"
        else:
            placement.kept[piece.id] = problem, split
            for key in keys:
                first_copies.setdefault(key, (piece.id, split))
    return way, dict(placements)


def _ways(projects: int, settings: Settings) -> tuple[str, ...]:
    """The first that comes near the shares is taken, or else the last."""
    if settings.reading.problem_from:
        return ("problem",)
    return ("project",) if are_enough_projects(projects, settings.split) else ("file", "function")


def _problem(way: str, project: str, piece: Piece, settings: Settings) -> str:
    if way == "project":
        return project
    if way == "problem" and piece.function.problem:
        return piece.function.problem
    name = piece.function.id if way == "function" else piece.file
    return f"{project}/{content_hash(name) if settings.reading.anonymize else name}"
