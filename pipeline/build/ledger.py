"""What a local plan knows of each record, in a temporary SQLite database.

SQLite sorts and joins on disk, so memory does not grow with the input. It unlinks its files as
soon as it has opened them, so a killed run leaves none.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from ...schemas import Drop, RepairforgeError
from .similarity import BANDS, BUCKET_BYTES, Match
from .units import Layout, unit_at

_SCHEMA = """
PRAGMA journal_mode = OFF;
PRAGMA page_size = 16384;
PRAGMA temp_store = FILE;
PRAGMA cache_size = -4000;
CREATE TABLE texts (number INTEGER PRIMARY KEY, line BLOB);
CREATE TABLE programs (
    number INTEGER PRIMARY KEY,
    id, source, split, tokens, attempt, text_hash, tie_break, key, family, point
);
CREATE TABLE sketches (number INTEGER, sketch BLOB);
CREATE TABLE benchmarks (sketch BLOB);
CREATE TABLE matches (key PRIMARY KEY, reason, rival) WITHOUT ROWID;
CREATE TABLE duplicates (number INTEGER PRIMARY KEY, survivor);
CREATE TABLE drops (family, point, line BLOB);
"""
_BY_RANK = "ORDER BY text_hash, id, tie_break ROWS UNBOUNDED PRECEDING"
# The rule of `filters.drop_duplicates`.
_FIND_DUPLICATES = f"""
INSERT INTO duplicates
SELECT number, iif(is_elsewhere, first_id, survivor) FROM (
    SELECT number, first_value(id) OVER same AS first_id,
        split IS NOT first_value(split) OVER same AS is_elsewhere,
        first_value(id) OVER same_attempt AS survivor, row_number() OVER same_attempt AS place
    FROM programs
    WINDOW same AS (PARTITION BY tokens {_BY_RANK}),
        same_attempt AS (PARTITION BY tokens, attempt, split {_BY_RANK})
) WHERE is_elsewhere OR place > 1 ORDER BY number
"""
_IS_DISTINCT = "number NOT IN (SELECT number FROM duplicates)"
_ENTRIES = f"""
SELECT CAST(substr(sketch, ?, {BUCKET_BYTES}) || substr(sketch, {BANDS * BUCKET_BYTES + 1}) AS BLOB)
FROM (SELECT sketch FROM sketches WHERE {_IS_DISTINCT} UNION ALL SELECT sketch FROM benchmarks)
ORDER BY 1
"""
_KEEP_LEAST_MATCH = """
INSERT INTO matches VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE
SET reason = excluded.reason, rival = excluded.rival
WHERE (excluded.reason, excluded.rival) < (reason, rival)
"""
_COPIES = f"""
SELECT id, 'duplicate', 'of ' || survivor, source FROM duplicates JOIN programs USING (number)
UNION ALL
SELECT id, reason, 'like ' || rival, source FROM programs JOIN matches USING (key)
WHERE {_IS_DISTINCT}
"""
_IS_KEPT = f"{_IS_DISTINCT} AND key NOT IN (SELECT key FROM matches)"
_FAMILY_SIZES = f"""
SELECT family, count(*) FROM programs WHERE {_IS_KEPT} GROUP BY family
UNION ALL SELECT family, count(*) FROM drops GROUP BY family
"""
_LINES_BY_UNIT = f"""
SELECT unit_at(family, point), line FROM programs JOIN texts USING (number) WHERE {_IS_KEPT}
UNION ALL SELECT unit_at(family, point), line FROM drops
ORDER BY 1, 2
"""


class ProgramFacts(NamedTuple):
    """`text_hash`, `id` and `tie_break` are its `rank`; `family` and `point`, its `place_of`."""

    number: int
    id: str
    source: str
    split: str | None
    tokens: str
    attempt: str
    text_hash: str
    tie_break: str
    key: str
    family: str
    point: int


class PlacedDrop(NamedTuple):
    family: str
    point: int
    line: bytes


class Ledger:
    """A record is kept as its `record_line`."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(_SCHEMA)

    def add_texts(self, lines: Iterable[bytes]) -> None:
        self._database.executemany("INSERT INTO texts (line) VALUES (?)", zip(lines))

    def texts(self) -> Iterator[tuple[int, bytes]]:
        return self._database.execute("SELECT number, line FROM texts")

    def add_programs(self, programs: Iterable[ProgramFacts]) -> None:
        self._database.executemany("INSERT INTO programs VALUES (?,?,?,?,?,?,?,?,?,?,?)", programs)

    def add_sketches(self, sketches: Iterable[tuple[int, bytes]]) -> None:
        self._database.executemany("INSERT INTO sketches VALUES (?, ?)", sketches)

    def add_benchmarks(self, sketches: Iterable[bytes]) -> None:
        self._database.executemany("INSERT INTO benchmarks VALUES (?)", zip(sketches))

    def add_drops(self, drops: Iterable[PlacedDrop]) -> None:
        self._database.executemany("INSERT INTO drops VALUES (?, ?, ?)", drops)

    def add_matches(self, matches: Iterable[Match]) -> None:
        self._database.executemany(_KEEP_LEAST_MATCH, ((key, *like) for key, like in matches))

    def find_duplicates(self) -> None:
        self._database.execute(_FIND_DUPLICATES)

    def entries(self, band: int) -> Iterator[bytes]:
        """The band's entries in order, for the benchmarks and all but the exact duplicates."""
        return map(itemgetter(0), self._database.execute(_ENTRIES, (band * BUCKET_BYTES + 1,)))

    def copies(self) -> Iterator[Drop]:
        """The duplicates, and the programs that have a match."""
        return (Drop(*row) for row in self._database.execute(_COPIES))

    def family_sizes(self) -> dict[str, int]:
        return dict(self._database.execute(_FAMILY_SIZES))

    def units(self, layout: Layout) -> Iterator[tuple[str, list[bytes]]]:
        self._database.create_function("unit_at", 2, partial(unit_at, layout=layout))
        for unit, rows in groupby(self._database.execute(_LINES_BY_UNIT), itemgetter(0)):
            yield unit, [line for _, line in rows]


@contextmanager
def temporary_ledger() -> Iterator[Ledger]:
    try:
        with closing(sqlite3.connect("")) as database:
            yield Ledger(database)
    except sqlite3.OperationalError as error:
        if not error.sqlite_errorname.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANT")):
            raise
        raise RepairforgeError(
            f"Planning cannot write its temporary files: {error}.\n"
            "Set TMPDIR to a folder on a disk with room for three times the programs' text."
        ) from None
