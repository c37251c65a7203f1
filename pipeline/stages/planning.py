"""The stages that need no compiler. Each takes and gives one stream of `Program` and `Drop`.

Drops go through the shuffles too: Dask mixes tagged outputs, and each `Flatten` adds partitions.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from ...files import Place
from ...schemas import Drop, Program, content_hash
from ..build.filters import drop, drop_duplicates, filter_program, token_key
from ..build.similarity import band_entries, find_matches, program_key
from ..sources.listing import Listing, list_sources
from ..sources.options import ReadOptions
from ..sources.parts import read_part

# Starts the key of a drop. A program's key is hexadecimal.
_DROP = "-"


class ReadListings(beam.PTransform):
    """Reads sources that have been listed, each part on whichever worker is free."""

    def __init__(self, listings: Sequence[Listing], options: ReadOptions) -> None:
        super().__init__()
        self._parts = [part for listing in listings for part in listing.parts]
        self._options = options

    def expand(self, start: beam.PCollection) -> beam.PCollection:
        return start | beam.Create(self._parts) | beam.FlatMap(read_part, self._options)


class ReadPrograms(ReadListings):
    """Reads whatever `repairforge corpus` reads; with no source, the embedded samples."""

    def __init__(self, sources: Sequence[Place] = (), options: ReadOptions | None = None) -> None:
        options = options or ReadOptions()
        super().__init__(list_sources(sources, options), options)


class FilterPrograms(beam.PTransform):
    """Drops programs that are empty, too long, or that renumber their lines."""

    def __init__(self, max_lines: int = 100) -> None:
        super().__init__()
        self._max_lines = max_lines

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        return records | beam.Map(_filter, self._max_lines)


class DropDuplicates(beam.PTransform):
    """Keeps one of the programs that have the same tokens."""

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        return (
            records
            | "KeyByTokens" >> beam.Map(_keyed, token_key)
            | beam.GroupByKey()
            | "KeepOne" >> beam.FlatMap(_keep_one)
        )


class DropNearDuplicates(beam.PTransform):
    """Drops programs that resemble one of `exclude` or, if `within_input`, a smaller one."""

    def __init__(
        self,
        similarity: float = 0.8,
        *,
        exclude: beam.PCollection | None = None,
        within_input: bool = True,
    ) -> None:
        super().__init__()
        self._similarity, self._exclude, self._within_input = similarity, exclude, within_input

    def expand(self, records: beam.PCollection) -> beam.PCollection:
        entries = records | "Sign" >> beam.FlatMap(_sign, self._similarity, False)
        if self._exclude is not None:
            benchmarks = self._exclude | "SignOthers" >> beam.FlatMap(_sign, self._similarity, True)
            entries = (entries, benchmarks) | "AllSignatures" >> beam.Flatten()
        matches = (
            entries
            | "GroupByBand" >> beam.GroupByKey()
            | "Compare" >> beam.FlatMap(_compare, self._similarity, self._within_input)
        )
        keyed = records | "KeyByText" >> beam.Map(_keyed, program_key)
        return (
            (keyed, matches)
            | "WithMatches" >> beam.Flatten()
            | "GroupByProgram" >> beam.GroupByKey()
            | "Judge" >> beam.FlatMap(_judge)
        )


def _filter(record: Any, max_lines: int) -> Any:
    return filter_program(record, max_lines) if isinstance(record, Program) else record


def _sign(record: Any, similarity: float, is_benchmark: bool) -> Iterator[tuple[int, bytes]]:
    if isinstance(record, Program):
        yield from band_entries(record, similarity, is_benchmark=is_benchmark)


def _keyed(record: Any, key_of: Any) -> tuple[str, Any]:
    return key_of(record) if isinstance(record, Program) else _DROP + content_hash(
        record.id
    ), record


def _keep_one(group: tuple[str, Iterable[Any]]) -> Iterable[Any]:
    return group[1] if group[0].startswith(_DROP) else drop_duplicates(group[1])


def _compare(
    group: tuple[int, Iterable[bytes]], similarity: float, within_input: bool
) -> Iterator[tuple[str, Any]]:
    return find_matches(group[1], similarity, within_input=within_input)


def _judge(group: tuple[str, Iterable[Any]]) -> Iterator[Program | Drop]:
    match = min((member for member in group[1] if isinstance(member, tuple)), default=None)
    for record in (member for member in group[1] if not isinstance(member, tuple)):
        yield drop(record, match[0], f"like {match[1]}") if match else record
