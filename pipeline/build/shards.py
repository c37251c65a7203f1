"""Rows as Parquet shards."""

import hashlib
from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from ...schemas.manifest import Shard

_ROW_GROUP = 4096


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
