"""A unit is the programs that are built, and stored as one shard, in one go."""

import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import pyarrow as pa

from ...compiler import Compiler
from ...compiler.prelude import find_prelude
from ...schemas import Drop, Program, content_hash
from ...schemas.columns import to_table
from ...schemas.manifest import Shard
from ..sources.records import IGNORED_FILE
from .filters import drop, split_of
from .labeller import Checked
from .labels import corrupt_program, label_variants
from .pair_edits import changed_lines
from .private_flags import check_without_private_values
from .settings import Settings

DROPS = "input"
# The programs in about four seconds of work at 50 variants, and the cost of a prelude in programs.
_SMALL_UNIT, _PRELUDE_COST = {"c": 64, "cpp": 16}, {"c": 1, "cpp": 4}
_MOST_UNITS, _MOST_PROGRAMS_PER_UNIT, _DROPS_PER_FILE = 2000, 1000, 10_000
_SMALL_UNIT_VARIANTS = 50
# Preludes share this many slots, so that the plan of a large input stays small.
_PRELUDE_SLOTS = 4096
_WHY_NO_ROW = {
    "compiles": "its `code` has no error to repair",
    "no_single_line_cause": "no one line of its fix gets past the first error",
    "duplicate": "of a partly repaired program of another pair",
}
# For each family, the numbers of its units.
Layout = dict[str, range]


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
    """Programs of one split and language that can share a compiler's server."""
    if isinstance(record, Drop):
        return DROPS
    slot = zlib.crc32(repr(_server_key(record)).encode()) % _PRELUDE_SLOTS
    return f"{split_of(record, settings.split)}-{record.language}/{slot}"


def count_units(sizes: Mapping[str, int], settings: Settings) -> Layout:
    """A large family gets units of its own, and small ones share. Workers play no part."""
    scale = settings.variants / _SMALL_UNIT_VARIANTS
    work = {name: _work(name, size, scale) for name, size in sizes.items() if name != DROPS}
    shrink = min(1.0, _MOST_UNITS / (sum(work.values()) or 1))
    layout = {DROPS: range(sizes.get(DROPS, 0) // _DROPS_PER_FILE + 1)}
    filled = defaultdict[str, float](float)
    for name in sorted(work):
        kind = name.partition("/")[0]
        units = max(work[name] * shrink, sizes[name] * scale / _MOST_PROGRAMS_PER_UNIT)
        first = math.floor(filled[kind]) if units < 1 else math.ceil(filled[kind])
        layout[name] = range(first, first + max(1, round(units)))
        filled[kind] = filled[kind] + units if units < 1 else layout[name].stop
    return layout


def place_of(record: Program | Drop, settings: Settings) -> tuple[str, int]:
    """Its family, and a point that spreads a family evenly over its units."""
    digest = content_hash(record.id if isinstance(record, Drop) else record.code)
    return family_of(record, settings), int(digest[:12], 16)


def unit_at(family: str, point: int, layout: Layout) -> str:
    return f"{family.partition('/')[0]}-{layout[family][point % len(layout[family])]:05d}"


def _work(family: str, programs: int, scale: float) -> float:
    """In small units. Few variants save less than they seem to: each program is still checked."""
    language = family.partition("/")[0].partition("-")[2]
    return (programs * max(scale, 0.2) + _PRELUDE_COST[language]) / _SMALL_UNIT[language]


def _server_key(program: Program) -> tuple[str, tuple[str, ...], str]:
    project = "" if program.flags is None else program.source
    return project, program.flags or (), find_prelude(program.code).header


def build_programs(
    programs: Iterable[Program],
    settings: Settings,
    compiler: Compiler,
    check: Callable[[Program, Compiler], Checked | Drop] = check_without_private_values,
) -> tuple[list[pa.Table], list[Drop], Tally]:
    """Check, corrupt and compile each program."""
    tables, drops, tally = [], [], Tally()
    written: set[str] = set()
    for program in sorted(programs, key=_order):
        found = check(program, compiler)
        built = (
            found if isinstance(found, Drop) else _build(found, settings, compiler, tally, written)
        )
        if isinstance(built, Drop):
            drops.append(built)
            tally.count_drop(built)
        else:
            tables.append(built)
            tally.counts["programs"]["kept"] += 1
            tally.counts["licenses"][program.license or "unknown"] += 1
            tally.counts["origins"]["loose" if program.flags is None else "project"] += 1
            if "\ufffd" in program.own_code:
                tally.counts["input"]["not_utf8"] += 1
    return tables, drops, tally


def _order(program: Program) -> tuple[object, ...]:
    """Programs with the same includes go together, while their server is up.

    Of those with one text, the pair with the smallest fix is first, so that it keeps its row.
    """
    size = changed_lines(program.broken, program.code) if program.broken else math.inf
    return _server_key(program), program.code, size, program.broken


def _build(
    checked: Checked, settings: Settings, compiler: Compiler, tally: Tally, written: set[str]
) -> pa.Table | Drop:
    """Pairs that share a fix are in one unit, and may share rows. `written` has their ids."""
    program = checked.program
    mix = settings.mix_for(in_project=program.flags is not None)
    corrupted = corrupt_program(checked, mix, settings.variants, settings.seed)
    labelled = label_variants(corrupted, compiler, full_diagnostics=settings.full_diagnostics)
    driver = compiler.driver(program.language)
    tally.compilers.add(driver.version)
    tally.counts["confinement"][driver.confinement] += 1
    tally.counts["compile_path"]["fast" if labelled.fast else "plain"] += 1
    rows = [row for row in labelled.examples if row.id not in written]
    repeated = labelled.duplicate_rows + len(labelled.examples) - len(rows)
    tally.counts["rows"].update(written=len(rows), duplicate=repeated)
    if program.broken is None:
        tally.counts["declarations"][corrupted.outline] += 1
        tally.counts["variants"].update(labelled.variants)
        return to_table(rows) if rows else drop(program, "no_broken_variant")
    [fate] = labelled.variants
    if not rows:
        reason = "duplicate" if repeated else fate
        return drop(program, reason, _WHY_NO_ROW.get(reason, ""))
    written.update(row.id for row in rows)
    tally.counts["pairs"][fate] += 1
    return to_table(rows)
