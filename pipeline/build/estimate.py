"""Predicts the size and cost of a run from a sample of its programs."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from ...compiler import Compiler
from ...compiler.prelude import find_prelude
from ...files import Place
from ...schemas import Program, RepairforgeError
from ..sources.listing import list_sources
from ..sources.parts import is_record, read_part
from .filters import filter_program, token_key
from .settings import Settings
from .shards import encode_shard
from .units import build_programs

_PROGRAMS_TO_BUILD = 60
_RECORDS_TO_READ = 20_000


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """Near-duplicates are not foreseen, so these err on the high side."""

    records: int
    sampled: int
    rows: int
    bytes: int
    core_hours: float


def estimate_corpus(
    sources: Sequence[Place] = (), settings: Settings | None = None, *, records: int | None = None
) -> Estimate:
    """Build a random sample on one core, and scale up to the sources, or to `records` like them."""
    settings = settings or Settings()
    rng = Random(settings.seed)
    sample, share_kept, total = _sample(sources, settings, rng)
    with Compiler(settings.toolchain) as compiler:
        # A worker loads its commonest headers once, not once for each sample's worth.
        commonest = Counter((one.language, find_prelude(one.code).header) for one in sample)
        for (language, prelude), _ in commonest.most_common(1):
            compiler.first_error(settings.toolchain.unit(prelude + "int x;\n", language))
        started = time.perf_counter()
        tables, _, _ = build_programs(sample, settings, compiler)
        if not tables:
            raise RepairforgeError(f"None of the {len(sample)} sampled programs gave a row.")
        shard, _ = encode_shard("train", tables)
        seconds = time.perf_counter() - started
    scale = (records or total) * share_kept / len(sample)
    return Estimate(
        records=records or total,
        sampled=len(sample),
        rows=round(shard.rows * scale),
        bytes=round(shard.bytes * scale),
        core_hours=seconds * scale / 3600,
    )


def _sample(
    sources: Sequence[Place], settings: Settings, rng: Random
) -> tuple[list[Program], float, int]:
    """Programs from some whole parts, the share of records like them, and all parts' records."""
    parts = [part for listing in list_sources(sources, settings.reading) for part in listing.parts]
    rng.shuffle(parts)
    sample: list[Program] = []
    keys: set[str] = set()
    read = size = 0
    for part in parts:
        for found in filter(is_record, read_part(part, settings.reading)):
            read += 1
            kept = isinstance(found, Program) and filter_program(found, settings.max_lines)
            if isinstance(kept, Program) and (key := token_key(kept)) not in keys:
                keys.add(key)
                sample.insert(rng.randrange(len(keys)), kept)
                del sample[_PROGRAMS_TO_BUILD:]
        size += part.size
        if read >= _RECORDS_TO_READ and not settings.reading.limit:
            break
    return (
        sample,
        len(keys) / (read or 1),
        round(read * sum(one.size for one in parts) / (size or 1)),
    )
