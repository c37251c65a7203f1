"""Stores each record as soon as it is fetched, so that no source is lost or fetched twice."""

import json
import os
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO

import filelock

from ....files import Place
from ....files.atomic import naming
from ....files.json_lines import json_line
from ....schemas import Drop, Program, RepairforgeError
from .client import BlockedError, Site
from .submissions import DISALLOWED, SOURCE, Query, scrape

_FORMAT_VERSION = 1
_LINE_START = b'{"format_version": %d,' % _FORMAT_VERSION


def scrape_codeforces(
    query: Query,
    out: Place,
    site: Site | None = None,
    *,
    progress: Callable[[Counter[str]], None] = lambda counts: None,
    notify: Callable[[str], None] = lambda message: None,
) -> Counter[str]:
    """Add the query's programs to the JSON Lines file `out`, and count what became of each.

    The outcomes are `fetched`, `already_fetched` and each reason for a drop. Submissions whose
    source is not shown are noted in `out` + `.hidden`.
    """
    path, counts = _checked_path(out), Counter[str]()
    with open(path, "a+b") as programs:
        if not filelock.lock_descriptor(programs.fileno(), blocking=False):
            raise RepairforgeError(
                f"Another scrape is writing {out}. Wait for it, or choose another --out."
            )
        known, hidden = _recover(programs), Path(f"{path}.hidden")
        if hidden.exists():
            with open(hidden, "a+b") as drops:
                known = _recover(drops) | known

        def remember(record: Program | Drop) -> None:
            journal = path if isinstance(record, Program) else hidden
            with naming(journal), open(journal, "ab") as file:
                file.write(to_line(record))
                file.flush()
                os.fsync(file.fileno())

        for record in scrape(query, site or Site(), known, remember, notify):
            fetched = "already_fetched" if record.id in known else "fetched"
            counts[record.reason if isinstance(record, Drop) else fetched] += 1
            progress(counts)
    if counts[DISALLOWED] and not counts["fetched"] + counts["already_fetched"]:
        raise BlockedError("The site's robots.txt forbids the submissions' pages")
    return counts


def to_line(record: Program | Drop) -> bytes:
    is_program = isinstance(record, Program)
    names = ("id", "problem", "language", "code") if is_program else ("id", "reason", "message")
    row = {"format_version": _FORMAT_VERSION} | {name: getattr(record, name) for name in names}
    return json_line(row)


def from_line(line: bytes) -> Program | Drop | None:
    """None unless `to_line` wrote it."""
    try:
        row = json.loads(line.decode("utf-8-sig"))
        if row.pop("format_version") == _FORMAT_VERSION and isinstance(row["id"], str):
            return Program(**row, source=SOURCE) if "code" in row else Drop(**row, source=SOURCE)
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        pass
    return None


def _checked_path(out: Place) -> Path:
    path = Path(out).expanduser()
    if "://" in os.fspath(out) or path.suffix.lower() not in (".jsonl", ".ndjson"):
        raise RepairforgeError(f"{out}: --out must be a .jsonl file on a disk.")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _recover(file: IO[bytes]) -> dict[str, Program | Drop]:
    """The file's records, which show that `scrape` wrote it. A torn last line is removed."""
    file.seek(0)
    known, lines = {}, file.readlines()
    for number, line in enumerate(lines, 1):
        if record := from_line(line):
            known[record.id] = record
        elif _is_torn(line):
            file.truncate(file.tell() - len(line))
            return known
        elif line.strip():
            raise RepairforgeError(
                f"{file.name}:{number} is not a line that this version of `repairforge scrape` "
                "wrote. Choose another --out."
            )
    if lines and not lines[-1].endswith(b"\n"):
        file.write(b"\n")
        file.flush()
    return known


def _is_torn(line: bytes) -> bool:
    """The beginning of one of our lines, and nothing more."""
    with suppress(ValueError, RecursionError):
        json.loads(line)
        return False  # It is whole, so it is someone else's.
    starts_right = _LINE_START.startswith(line[: len(_LINE_START)])
    return starts_right and not line.endswith(b"\n") and line.count(_LINE_START) <= 1
