"""The pipelines of `build_corpus` on a cluster. Each has one sink: Dask runs only one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import apache_beam as beam

from ..build.settings import Settings
from ..build.similarity import exclusion_options
from ..build.units import count_units, family_of, unit_of
from ..build.workspace import Workspace, record_line
from ..sources.listing import Listing
from ..sources.parts import is_record
from .building import WithCompiler
from .planning import DropDuplicates, DropNearDuplicates, FilterPrograms, ReadListings
from .probe import Probe, examine_worker

_RECORDS = "records"


def add_probe(pipeline: beam.Pipeline, probe: Probe) -> None:
    _ = pipeline | beam.Create([probe]) | "Probe" >> beam.Map(examine_worker)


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
    units = (
        records
        | "Family" >> beam.Map(lambda record: (family_of(record, settings), 1))
        | "SizeFamilies" >> beam.CombinePerKey(sum)
        | "Together" >> beam.Map(lambda size: (None, size))
        | "GatherSizes" >> beam.GroupByKey()
        | "CountUnits" >> beam.Map(lambda sizes: count_units(dict(sizes[1]), settings))
    )
    assigned = records | "AssignUnits" >> beam.Map(
        _assign, beam.pvalue.AsSingleton(units), settings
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


class _Build(WithCompiler):
    def process(self, unit: str, workspace: Workspace, settings: Settings) -> Iterator[str]:
        workspace.build_unit(unit, settings, self.compiler)
        yield unit


def _assign(record: Any, units: dict[str, int], settings: Settings) -> tuple[str, Any]:
    return unit_of(record, units, settings), record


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
