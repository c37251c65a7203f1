"""Rows as Parquet shards."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from ...files.folder import Folder
from ...schemas import Example
from ...schemas.columns import to_table
from ...schemas.manifest import MANIFEST, Manifest, Shard

_ROW_GROUP, _ROWS_PER_SHARD = 4096, 20_000


class ProgramRows(NamedTuple):
    """What became of one program, and its rows."""

    fate: str
    split: str = "train"
    rows: Sequence[Example] = ()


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


def write_training_corpus(
    folder: Folder, programs: Iterable[ProgramRows], settings: Mapping[str, object]
) -> Manifest:
    """Write a corpus that is only for training, and so has no card. No rows leave no files."""
    fates, compilers, shards = Counter[str](), set[str](), list[Shard]()
    waiting = defaultdict[str, list[Example]](list)

    def write(family: str) -> None:
        rows = to_table(waiting.pop(family))
        shard, content = encode_shard(f"{family}-{len(shards):05d}", [rows])
        folder.write(shard.path, content)
        shards.append(shard)

    for fate, split, rows in programs:
        fates[fate] += 1
        if rows:
            compilers.add(rows[0].compiler)
            family = f"{split}-{rows[0].language}"
            waiting[family] += rows
            if len(waiting[family]) >= _ROWS_PER_SHARD:
                write(family)
    for family in sorted(waiting):
        write(family)
    manifest = Manifest(
        repairforge=version("repairforge"),
        settings=dict(settings),
        inputs={},
        compilers=sorted(compilers),
        counts={"programs": dict(fates.most_common())},
        licenses={},
        shards=shards,
    )
    if shards:
        folder.write_json(MANIFEST, manifest.to_json())
    return manifest


def listed_fates(manifest: Manifest) -> str:
    fates = manifest.counts["programs"].items()
    return ", ".join(f"{count:,} {fate}" for fate, count in fates) or "no records"
