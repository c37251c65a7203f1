"""How many of the projects' files, functions and lines became rows, and why the others did not."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ...files.folder import Folder
from ...project.database import IGNORED_FLAG
from ...schemas import Drop
from ...schemas.manifest import WORK
from ..sources.projects.cuts import CutFile
from .own_files import is_drops_file
from .workspace import Workspace

PROJECTS, NOTES, KEPT = f"{WORK}/projects.json", "flags.jsonl", "kept"
_COVERAGE = f"{WORK}/coverage"


def store_coverage(
    workspace: Workspace,
    key: str,
    source: str,
    cut: Sequence[CutFile],
    macros: Sequence[str],
    left_out: Sequence[str],
) -> None:
    """`macros` and `left_out` are the ids of those records."""
    files = [(one.lines, [share[:3] for share in one.shares]) for one in cut]
    files += ((0, [(name, 0, 0)]) for name in left_out)
    workspace.write_json(f"{_COVERAGE}/{key}", {"source": source, "files": files, "macros": macros})


def drops_in(folder: Folder, prefix: str = "") -> Iterator[Drop]:
    """Those in the files of `dropped` whose names begin with `prefix`."""
    for name in folder.entries("dropped"):
        if name.startswith(prefix) and is_drops_file(name):
            for line in folder.read(f"dropped/{name}").splitlines():
                yield Drop(**json.loads(line))


def count_coverage(folder: Folder, limit: int | None) -> dict[str, dict[str, int]]:
    """The manifest's counts of `files`, `functions`, `macros` and `lines`, for projects.

    With a `limit`, only so many records of the projects were read.
    """
    stored = (folder.read_json(f"{_COVERAGE}/{key}") for key in folder.entries(_COVERAGE))
    projects = sorted(stored, key=lambda one: one["source"])
    drops = (one for one in (drops_in(folder) if projects else ()) if one.reason != IGNORED_FLAG)
    reasons = {(one.source, one.id): one.reason for one in drops}
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for project in projects:
        source = project["source"]
        for lines, every_share in project["files"]:
            if not (shares := every_share[:limit]):
                break
            limit = None if limit is None else limit - len(shares)
            outcomes = [reasons.get((source, name), KEPT) for name, _, _ in shares]
            for outcome, (_, functions, own_lines) in zip(outcomes, shares, strict=True):
                counts["functions"][outcome] += functions
                counts["lines"][outcome] += own_lines
            counts["lines"]["outside_functions"] += lines - sum(one[2] for one in every_share)
            counts["files"][
                KEPT if KEPT in outcomes else Counter(outcomes).most_common(1)[0][0]
            ] += 1
        counts["macros"].update(
            reasons.get((source, one), KEPT) for one in project["macros"][:limit]
        )
    return {name: dict((+counts[name]).most_common()) for name in sorted(counts) if +counts[name]}
