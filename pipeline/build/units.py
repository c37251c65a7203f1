"""A unit is the programs that are built, and stored as one shard, in one go."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...compiler import Compiler
from ...compiler.prelude import split_prelude
from ...schemas import Drop, Program, content_hash
from ...schemas.columns import to_table
from ...schemas.manifest import Shard
from ..sources.records import IGNORED_FILE
from .filters import drop, split_of
from .labels import check_program, corrupt_program, label_variants
from .settings import Settings

DROPS = "input"
# About five seconds of work each, at 50 variants.
_SMALL_UNIT = {"c": 48, "cpp": 6}
_MOST_UNITS, _MOST_PROGRAMS_PER_UNIT, _DROPS_PER_FILE = 2000, 1000, 100_000
_SMALL_UNIT_VARIANTS = 50
_ROW_GROUP = 4096


@dataclass
class Tally:
    """What became of a unit's programs. Stored, it is the mark that the unit is done."""

    counts: defaultdict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    compilers: set[str] = field(default_factory=set)
    shards: list[Shard] = field(default_factory=list)
    first_drops: dict[str, str] = field(default_factory=dict)

    def count_drop(self, dropped: Drop) -> None:
        if dropped.reason == IGNORED_FILE:
            self.counts["input"]["ignored_files"] += 1
        else:
            self.counts["programs"][dropped.reason] += 1
        is_named = dropped.message.startswith(dropped.id)
        example = dropped.message if is_named else f"{dropped.id}: {dropped.message}".rstrip(": ")
        self.first_drops.setdefault(dropped.reason, example)

    def add(self, other: "Tally") -> None:
        for stage, counts in other.counts.items():
            self.counts[stage].update(counts)
        self.compilers |= other.compilers
        self.shards += other.shards
        self.first_drops = other.first_drops | self.first_drops

    def to_json(self) -> dict[str, Any]:
        shards = [asdict(shard) for shard in self.shards]
        return vars(self) | {"compilers": sorted(self.compilers), "shards": shards}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Tally":
        counts = {stage: Counter(counts) for stage, counts in stored["counts"].items()}
        shards = [Shard(**shard) for shard in stored["shards"]]
        compilers = set(stored["compilers"])
        return cls(defaultdict(Counter, counts), compilers, shards, stored["first_drops"])


def family_of(record: Program | Drop, settings: Settings) -> str:
    """Units hold one split and one language, so each gives one shard and costs much the same."""
    if isinstance(record, Drop):
        return DROPS
    return f"{split_of(record, settings.split)}-{record.language}"


def count_units(sizes: Mapping[str, int], settings: Settings) -> dict[str, int]:
    """How many units each family gets. The number of workers plays no part."""
    scale = settings.variants / _SMALL_UNIT_VARIANTS
    families = {name: size for name, size in sizes.items() if name != DROPS}
    # Few variants save less than they seem to: each program is still checked and parsed.
    work = {
        n: size * max(scale, 0.2) / _SMALL_UNIT[n.split("-")[1]] for n, size in families.items()
    }
    shrink = min(1.0, _MOST_UNITS / (sum(work.values()) or 1))
    units = {
        name: math.ceil(max(work[name] * shrink, size * scale / _MOST_PROGRAMS_PER_UNIT))
        for name, size in families.items()
    }
    return units | {DROPS: sizes.get(DROPS, 0) // _DROPS_PER_FILE + 1}


def unit_of(record: Program | Drop, units: Mapping[str, int], settings: Settings) -> str:
    family = family_of(record, settings)
    digest = content_hash(record.id if isinstance(record, Drop) else record.code)
    return f"{family}-{int(digest[:12], 16) % units[family]:05d}"


def build_programs(
    programs: Iterable[Program], settings: Settings, compiler: Compiler
) -> tuple[list[pa.Table], list[Drop], Tally]:
    """Check, corrupt and compile each program."""
    tables, drops, tally = [], [], Tally()
    # Programs with the same includes go together, while their server is up.
    for program in sorted(programs, key=lambda one: (split_prelude(one.code)[0], one.code)):
        built = _build(program, settings, compiler, tally)
        if isinstance(built, Drop):
            drops.append(built)
            tally.count_drop(built)
        else:
            tables.append(built)
            tally.counts["programs"]["kept"] += 1
            tally.counts["licenses"][program.license or "unknown"] += 1
    return tables, drops, tally


def _build(
    program: Program, settings: Settings, compiler: Compiler, tally: Tally
) -> pa.Table | Drop:
    checked = check_program(program, compiler)
    if isinstance(checked, Drop):
        return checked
    corrupted = corrupt_program(checked, settings.mix, settings.variants, settings.seed)
    labelled = label_variants(corrupted, compiler, full_diagnostics=settings.full_diagnostics)
    if isinstance(labelled, Drop):
        return labelled
    tally.compilers.add(compiler.driver(program.language).version)
    tally.counts["declarations"][corrupted.outline] += 1
    tally.counts["compile_path"]["fast" if labelled.fast else "plain"] += 1
    tally.counts["variants"].update(labelled.variants)
    tally.counts["rows"].update(written=len(labelled.examples), duplicate=labelled.duplicate_rows)
    return to_table(labelled.examples) if labelled.examples else drop(program, "no_broken_variant")


def encode_shard(unit: str, tables: Sequence[pa.Table]) -> tuple[Shard, bytes]:
    """Rows go in order of `id`, which spreads each program's rows through the shard."""
    table = pa.concat_tables(tables).sort_by("id")
    sink = pa.BufferOutputStream()
    pq.write_table(table, sink, _ROW_GROUP, compression="zstd", write_page_index=True)
    content = sink.getvalue().to_pybytes()
    shard = Shard(
        path=f"data/{unit}.parquet",
        split=unit.partition("-")[0],
        rows=len(table),
        bytes=len(content),
        sha256=hashlib.sha256(content).hexdigest(),
    )
    return shard, content
