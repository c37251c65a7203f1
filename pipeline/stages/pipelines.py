"""The pipelines of `build_corpus` on a cluster. Each has one sink: Dask runs only one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from ...compiler import Toolchain
from ..build.cut_store import record_line
from ..build.settings import Settings
from ..build.similarity import exclusion_options
from ..build.units import count_units, place_of, unit_at
from ..build.workers import DoJob, ListJobs
from ..build.workspace import Workspace
from ..sources.listing import Listing
from ..sources.parts import is_record
from .building import WithCompiler
from .planning import DropDuplicates, DropNearDuplicates, FilterPrograms, ReadListings
from .probe import Probe, examine_worker

_RECORDS = "records"
_SLICES = 64


def add_probe(pipeline: beam.Pipeline, probe: Probe) -> None:
    _ = pipeline | beam.Create([probe]) | "Probe" >> beam.Map(examine_worker)


def add_jobs(
    items: Sequence[Any],
    list_jobs: ListJobs,
    do: DoJob,
    toolchain: Toolchain,
    pipeline: beam.Pipeline,
) -> None:
    """List each item's jobs on one worker, and do them on all."""
    _ = (
        pipeline
        | beam.Create(items)
        | "ListJobs" >> beam.FlatMap(_jobs_of, list_jobs)
        | beam.Reshuffle()
        | "DoJobs" >> beam.ParDo(_DoJob(toolchain), do)
    )


def add_plan(
    pipeline: beam.Pipeline,
    sources: Sequence[Listing],
    exclude: Sequence[Listing],
    workspace: Workspace,
    settings: Settings,
) -> None:
    """Read, filter, deduplicate, and store the survivors in units."""
    read = pipeline | "Read" >> ReadListings(sources, settings.reading)
    records = read | FilterPrograms(settings.max_lines) | DropDuplicates()
    if settings.near_duplicates or exclude:
        reader = ReadListings(exclude, exclusion_options(settings.reading))
        records |= DropNearDuplicates(
            settings.similarity,
            exclude=pipeline | "ReadExcluded" >> reader if exclude else None,
            within_input=settings.near_duplicates,
        )
    placed = records | "Place" >> beam.Map(lambda record: (place_of(record, settings), record))
    layouts = (
        placed
        | "Family" >> beam.MapTuple(lambda place, _: (place[0], 1))
        | "SizeFamilies" >> beam.CombinePerKey(sum)
        | "Together" >> beam.Map(lambda size: (None, size))
        | "GatherSizes" >> beam.GroupByKey()
        | "CountUnits" >> beam.FlatMap(_layout_for_each_slice, settings)
    )
    # A join, because Dask computes a side input as a second graph, which can deadlock with this.
    assigned = (
        (placed | "Slice" >> beam.Map(_keyed_by_slice), layouts)
        | "WithLayout" >> beam.Flatten()
        | "GroupBySlice" >> beam.GroupByKey()
        | "AssignUnits" >> beam.FlatMap(_assign)
    )
    # Counted apart from the outcomes, so that their sum can be checked against it.
    counted = (
        read
        | "Records" >> beam.Map(lambda record: (_RECORDS, int(is_record(record))))
        | "CountRecords" >> beam.CombinePerKey(sum)
        | "AsUnit" >> beam.Map(_untyped)
    )
    _ = (
        (assigned, counted)
        | beam.Flatten()
        | beam.GroupByKey()
        | "Store" >> beam.Map(_store, workspace)
    )


def add_build(
    pipeline: beam.Pipeline, units: Sequence[str], workspace: Workspace, settings: Settings
) -> None:
    """Check, corrupt, compile and write each unit, with no shuffle of examples."""
    _ = (
        pipeline
        | beam.Create(units)
        | "Build" >> beam.ParDo(_Build(settings.toolchain), workspace, settings)
    )


def _jobs_of(item: Any, list_jobs: ListJobs) -> Iterable[Any]:
    return list_jobs(item)


class _DoJob(WithCompiler):
    def process(self, job: Any, do: DoJob) -> Iterable[Any]:
        return do(job, self.compiler)


class _Build(WithCompiler):
    def process(self, unit: str, workspace: Workspace, settings: Settings) -> Iterator[str]:
        workspace.build_unit(unit, settings, self.compiler)
        yield unit


def _layout_for_each_slice(sizes: Any, settings: Settings) -> Iterator[tuple[int, Any]]:
    layout = count_units(dict(sizes[1]), settings)
    return ((number, layout) for number in range(_SLICES))


def _keyed_by_slice(placed: Any) -> tuple[int, Any]:
    (_, point), _ = placed
    return point % _SLICES, placed


def _assign(group: tuple[int, Iterable[Any]]) -> Iterator[tuple[str, Any]]:
    """The slice is read twice, not held."""
    layout = next(member for member in group[1] if isinstance(member, dict))
    for member in group[1]:
        if not isinstance(member, dict):
            (family, point), record = member
            yield unit_at(family, point, layout), record


def _untyped(pair: tuple[str, int]) -> tuple[str, Any]:
    """Flattened streams need one coder."""
    return pair


def _store(group: tuple[str, Iterable[Any]], workspace: Workspace) -> str:
    unit, members = group
    if unit == _RECORDS:
        workspace.store_record_count(sum(members))
    else:
        workspace.store(unit, map(record_line, members))
    return unit
