"""How many of the projects' files, functions and lines became rows, and why the others did not."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...files.folder import Folder
from ...project.database import IGNORED_FLAG
from ...schemas import Drop
from ...schemas.manifest import WORK

CUTS, CONTEXTS, NOTES = f"{WORK}/cuts", f"{WORK}/contexts.json", "flags.jsonl"
KEPT = "kept"


class FileSummary(NamedTuple):
    """`shares` has the id of each of a file's records, with its numbers of functions and lines."""

    source: str
    shares: list[tuple[str, int, int]]
    lines: int
    headers: list[str]
    has_programs: bool
    notes: list[str]


def text_path(key: str) -> str:
    return f"{CUTS}/{key}.text"


def read_summary(folder: Folder, key: str) -> FileSummary:
    return FileSummary(**folder.read_json(f"{CUTS}/{key}.json"))


def drops_in(folder: Folder, prefix: str = "") -> Iterator[Drop]:
    """Those in the files of `dropped` whose names begin with `prefix`."""
    for name in folder.entries("dropped"):
        if name.startswith(prefix):
            for line in folder.read(f"dropped/{name}").splitlines():
                yield Drop(**json.loads(line))


def count_coverage(folder: Folder) -> dict[str, dict[str, int]]:
    """The manifest's counts of `files`, `functions` and `lines`; none if there is no project."""
    keys = [name.removesuffix(".json") for name in folder.entries(CUTS) if name.endswith(".json")]
    summaries = [read_summary(folder, key) for key in keys]
    cut = {(one.source, name) for one in summaries for name, _, _ in one.shares}
    reasons = {
        (one.source, one.id): one.reason
        for one in (drops_in(folder) if cut else ())
        if (one.source, one.id) in cut and one.reason != IGNORED_FLAG
    }
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for summary in summaries:
        outcomes = [reasons.get((summary.source, name), KEPT) for name, _, _ in summary.shares]
        for outcome, (_, functions, lines) in zip(outcomes, summary.shares, strict=True):
            counts["functions"][outcome] += functions
            counts["lines"][outcome] += lines
        counts["lines"]["outside_functions"] += summary.lines - sum(
            one[2] for one in summary.shares
        )
        counts["files"][KEPT if KEPT in outcomes else Counter(outcomes).most_common(1)[0][0]] += 1
    return {
        name: dict((+counts[name]).most_common()) for name in ("files", "functions", "lines") if cut
    }
