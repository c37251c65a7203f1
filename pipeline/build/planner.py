"""Plans on this machine: reads, filters, deduplicates, and stores the survivors in units.

Workers do what takes time for each record, and the ledger what Beam would do with a shuffle.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, NamedTuple, TypeVar

from ...files.folder import Folder
from ...schemas import Drop, Program
from ...syntax import spellings
from ..sources.listing import Listing
from ..sources.parts import Part, is_record, read_part
from .cut_store import record_line
from .filters import attempt_key, filter_program, rank, token_key
from .ledger import Ledger, PlacedDrop, ProgramFacts, temporary_ledger
from .settings import Settings
from .similarity import (
    BANDS,
    Match,
    chunks_to_compare,
    exclusion_options,
    matches_in,
    program_key,
    sketches,
    texts_of,
)
from .units import count_units, place_of
from .workers import Workers
from .workspace import Workspace

# Called with a step's name, how much of it is done, and how much there is.
PlanningProgress = Callable[[str, int, int], None]
_Item = TypeVar("_Item")
_BATCH_BYTES = 1 << 18
_READING, _HASHING = "Plan 1/4, reading", "Plan 2/4, hashing"
_COMPARING, _STORING = "Plan 3/4, comparing", "Plan 4/4, storing"


def plan_units(
    workers: Workers,
    sources: Sequence[Listing],
    exclude: Sequence[Listing],
    workspace: Workspace,
    settings: Settings,
    progress: PlanningProgress = lambda step, done, total: None,
) -> None:
    with temporary_ledger() as ledger:
        planner = _Planner(workers, ledger, settings, progress)
        records, programs = planner.read(sources)
        planner.hash(programs, with_sketches=settings.near_duplicates or bool(exclude))
        ledger.find_duplicates()
        if settings.near_duplicates or exclude:
            planner.compare(exclude)
        planner.store(workspace)
    workspace.store_record_count(records)


class _Read(NamedTuple):
    """A batch of a part's records. A part's batches have sizes that add up to its own."""

    lines: list[bytes]
    drops: list[PlacedDrop]
    records: int
    size: int


class _Hashed(NamedTuple):
    programs: list[ProgramFacts]
    sketches: list[tuple[int, bytes]]
    drops: list[PlacedDrop]


@dataclass(frozen=True)
class _Planner:
    workers: Workers
    ledger: Ledger
    settings: Settings
    progress: PlanningProgress

    def read(self, sources: Sequence[Listing]) -> tuple[int, int]:
        """Returns the numbers of records and of programs."""
        parts = [part for listing in sources for part in listing.parts]
        records, programs, done, total = 0, 0, 0, sum(part.size for part in parts)
        self.progress(_READING, done, total)
        for batch in self.workers.map(partial(_read, self.settings), parts):
            self.ledger.add_texts(batch.lines)
            self.ledger.add_drops(batch.drops)
            records, programs = records + batch.records, programs + len(batch.lines)
            self.progress(_READING, done := done + batch.size, total)
        return records, programs

    def hash(self, programs: int, *, with_sketches: bool) -> None:
        self.progress(_HASHING, done := 0, programs)
        batches = _batches(self.ledger.texts(), lambda text: len(text[1]))
        for hashed in self.workers.map(partial(_hash, self.settings, with_sketches), batches):
            self.ledger.add_programs(hashed.programs)
            self.ledger.add_sketches(hashed.sketches)
            self.ledger.add_drops(hashed.drops)
            done += len(hashed.programs) + len(hashed.drops)
            self.progress(_HASHING, done, programs)

    def compare(self, exclude: Sequence[Listing]) -> None:
        self.progress(_COMPARING, 0, BANDS)
        parts = [part for listing in exclude for part in listing.parts]
        for batch in self.workers.map(partial(_sketch_benchmarks, self.settings), parts):
            self.ledger.add_benchmarks(batch)
        for band in range(BANDS):
            chunks = chunks_to_compare(self.ledger.entries(band))
            for matches in self.workers.map(partial(_compare, self.settings), chunks):
                self.ledger.add_matches(matches)
            self.progress(_COMPARING, band + 1, BANDS)

    def store(self, workspace: Workspace) -> None:
        self.ledger.add_drops(_placed(copy, self.settings) for copy in self.ledger.copies())
        sizes = self.ledger.family_sizes()
        done, total = 0, sum(sizes.values())
        self.progress(_STORING, done, total)
        units = self.ledger.units(count_units(sizes, self.settings))
        for stored in self.workers.map(partial(_store, workspace), units):
            self.progress(_STORING, done := done + stored, total)


def _read(settings: Settings, part: Part) -> Iterator[_Read]:
    folder, reported = _WatchedFolder(part.folder.url), 0
    # Any other part is small enough to be reported at its end.
    is_whole_file = len(part.names) == 1 and part.span is None
    records = read_part(replace(part, folder=folder) if is_whole_file else part, settings.reading)
    found = ((record, record_line(record)) for record in records)
    for batch in _batches(found, lambda pair: len(pair[1])):
        lines = [line for record, line in batch if isinstance(record, Program)]
        drops = [_placed(record, settings) for record, _ in batch if isinstance(record, Drop)]
        # A reader runs ahead of its records, so the last byte waits for the part's end.
        advance = max(0, min(folder.position(), part.size - 1) - reported)
        reported += advance
        yield _Read(lines, drops, sum(is_record(record) for record, _ in batch), advance)
    yield _Read([], [], 0, part.size - reported)


@dataclass(frozen=True)
class _WatchedFolder(Folder):
    """Knows how far the file that it opened last has been read."""

    _latest: list[IO[bytes]] = field(default_factory=list, compare=False)

    def open(self, name: str) -> IO[bytes]:
        self._latest[:] = [super().open(name)]
        return self._latest[0]

    def position(self) -> int:
        return sum(stream.tell() for stream in self._latest if not stream.closed)


def _hash(
    settings: Settings, with_sketches: bool, texts: Iterable[tuple[int, bytes]]
) -> Iterator[_Hashed]:
    hashed, spelled, numbers = _Hashed([], [], []), [], []
    for number, line in texts:
        program = filter_program(Program.from_json(json.loads(line)), settings.max_lines)
        if isinstance(program, Drop):
            hashed.drops.append(_placed(program, settings))
            continue
        tokens = spellings(program.own_code)
        text_hash, _, tie_break = rank(program)
        names = number, program.id, program.source, program.split
        keys = token_key(program, tokens), attempt_key(program)
        order = text_hash, tie_break, program_key(program)
        hashed.programs.append(ProgramFacts(*names, *keys, *order, *place_of(program, settings)))
        spelled += (own := texts_of(program, tokens))
        numbers += [number] * len(own)
    if with_sketches:
        hashed.sketches.extend(zip(numbers, sketches(spelled, settings.similarity), strict=True))
    yield hashed


def _sketch_benchmarks(settings: Settings, part: Part) -> Iterator[list[bytes]]:
    found = read_part(part, exclusion_options(settings.reading))
    programs = (one for one in found if isinstance(one, Program))
    for batch in _batches(programs, lambda program: len(program.code) + 1):
        spelled = [text for program in batch for text in texts_of(program)]
        yield list(sketches(spelled, settings.similarity, is_benchmark=True))


def _compare(settings: Settings, chunk: Sequence[bytes]) -> Iterator[list[Match]]:
    yield sorted(matches_in(chunk, settings.similarity, within_input=settings.near_duplicates))


def _store(workspace: Workspace, unit: tuple[str, list[bytes]]) -> Iterator[int]:
    workspace.store(*unit)
    yield len(unit[1])


def _placed(drop: Drop, settings: Settings) -> PlacedDrop:
    return PlacedDrop(*place_of(drop, settings), record_line(drop))


def _batches(items: Iterable[_Item], size_of: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    batch, size = [], 0
    for item in items:
        batch.append(item)
        if (size := size + size_of(item)) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
