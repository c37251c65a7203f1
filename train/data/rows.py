"""Random access to one split of a corpus, holding no more than a shard at a time."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...files.corpus import Corpus
from ...schemas import RepairforgeError
from ...schemas.columns import SCHEMA
from ...schemas.manifest import Shard

Row = dict[str, Any]


class Rows:
    """The split's shards as one table, which starts again after its last row."""

    def __init__(self, corpus: Corpus, split: str) -> None:
        self._corpus = corpus
        self._shards = [shard for shard in corpus.shards(split) if shard.rows > 0]
        self._starts = [0, *accumulate(shard.rows for shard in self._shards)]

    def __len__(self) -> int:
        return self._starts[-1]

    def piece(self, number: int, size: int, seed: int, columns: Sequence[str]) -> list[Row]:
        """Run number `number` of `size` rows. Each epoch has every run once, in a new order."""
        pieces = -(-len(self) // size)
        epoch, index = divmod(number, pieces)
        # Stepping by a number that is coprime to the count is a shuffle that needs no memory.
        rng = Random(f"{seed} {epoch}")
        step = rng.randint(pieces // 4, pieces // 2)
        while math.gcd(step, pieces) != 1:
            step += 1
        first = rng.randrange(len(self)) + index * step % pieces * size
        return list(self._read(first, size, columns))

    def sample(self, count: int, columns: Sequence[str], places: int = 64) -> Iterator[Row]:
        """At most `count` different rows, from places spread evenly over the split."""
        count = min(count, len(self))
        places = min(places, count, len(self._shards))
        for place in range(places):
            first, end = (len(self) * at // places for at in (place, place + 1))
            share = count * (place + 1) // places - count * place // places
            yield from self._read(first, min(share, end - first), columns)

    def _read(self, first: int, count: int, columns: Sequence[str]) -> Iterator[Row]:
        while count:
            first %= len(self)
            index = bisect_right(self._starts, first) - 1
            rows = self._slice(self._shards[index], first - self._starts[index], count, columns)
            yield from rows
            first, count = first + len(rows), count - len(rows)

    def _slice(self, shard: Shard, first: int, count: int, columns: Sequence[str]) -> list[Row]:
        """Up to `count` rows, from the one row group that holds row `first`."""
        file = pq.ParquetFile(pa.BufferReader(self._corpus.verified_bytes(shard)))
        if file.schema_arrow != SCHEMA or file.metadata.num_rows != shard.rows:
            raise RepairforgeError(f"{shard.path} has other columns or rows than it promises.")
        group = 0
        while first >= (size := file.metadata.row_group(group).num_rows):
            group, first = group + 1, first - size
        table = file.read_row_group(group, columns, use_threads=False)
        return list(table.slice(first, count).to_pylist())
