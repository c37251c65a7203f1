"""One split of a corpus as an endless shuffled table, which reads each shard once in each pass.

A pass takes the shards in a new order, a block of them at a time, and shuffles each block's rows.
Where a row falls depends only on the seed, so reading can start anywhere.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import accumulate
from random import Random
from typing import Any, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ...files.corpus import Corpus
from ...schemas.manifest import Shard

Row = dict[str, Any]
Block = tuple[Shard, ...]
# A shard holds programs that are much alike, so a block has several however large they are.
_FEWEST_SHARDS, _BLOCK_ROWS, _BLOCK_BYTES = 4, 1 << 17, 1 << 24


class Rows:
    def __init__(self, corpus: Corpus, split: str, seed: int = 0) -> None:
        self.corpus, self.seed, self._shards = corpus, seed, corpus.shards(split)
        self._count = sum(shard.rows for shard in self._shards)

    def __len__(self) -> int:
        return self._count

    def blocks(self, pass_number: int) -> list[Block]:
        blocks: list[list[Shard]] = []
        rows = size = 0
        for shard in self._shuffled(pass_number):
            is_full = rows >= _BLOCK_ROWS or size >= _BLOCK_BYTES
            if not blocks or (is_full and len(blocks[-1]) >= _FEWEST_SHARDS):
                blocks.append([])
                rows = size = 0
            blocks[-1].append(shard)
            rows, size = rows + shard.rows, size + shard.bytes
        return [tuple(sorted(block, key=lambda shard: shard.path)) for block in blocks]

    def sample(self, count: int, columns: Sequence[str], places: int = 64) -> Iterator[Row]:
        """About `count` different rows, from the `places` or more shards that are read first."""
        shards: list[Shard] = []
        rows = 0
        for shard in self._shuffled(0):
            if len(shards) >= places and rows >= count:
                break
            shards.append(shard)
            rows += shard.rows
        share, seen = min(count / (rows or 1), 1), 0
        for shard in shards:
            if wanted := round((seen + shard.rows) * share) - round(seen * share):
                yield from self.corpus.read(shard, columns).slice(0, wanted).to_pylist()
            seen += shard.rows

    def _shuffled(self, pass_number: int) -> list[Shard]:
        """Each language's shards are spread evenly through the order."""
        rng, languages = Random(f"{self.seed} {pass_number}"), defaultdict(list)
        for shard in rng.sample(self._shards, len(self._shards)):
            languages[shard.path.rpartition("-")[0]].append(shard)
        places = {
            shard: (index + rng.random()) / len(shards)
            for shards in languages.values()
            for index, shard in enumerate(shards)
        }
        return sorted(places, key=places.__getitem__)


class RowReader:
    """Holds one block, while a thread reads the next of the same pass. Close it."""

    def __init__(self, rows: Rows, columns: Sequence[str]) -> None:
        self._rows, self._columns = rows, columns
        self._thread = ThreadPoolExecutor(1, "shards")
        self._held: dict[Block, Future[list[pa.RecordBatch]]] = {}
        self._pass_number, self._block_number = -1, -1
        self._blocks: list[Block] = []
        self._starts: list[int] = []
        self._order = np.empty(0, np.int64)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)

    def take(self, first: int, end: int) -> Iterator[pa.RecordBatch]:
        """The rows from `first` up to `end`, counted through all passes."""
        while first < end:
            offset = self._seek(first)
            chosen = self._order[offset : offset + end - first]
            first += len(chosen)
            for part in self._held[self._blocks[self._block_number]].result():
                yield part.take(_as_arrow(chosen[(chosen >= 0) & (chosen < len(part))]))
                chosen = chosen - len(part)

    def _seek(self, row: int) -> int:
        """Go to the block that has `row`, and give its place there."""
        pass_number, place = divmod(row, len(self._rows))
        if pass_number != self._pass_number:
            self._pass_number, self._block_number = pass_number, -1
            self._blocks = self._rows.blocks(pass_number)
            sizes = (sum(shard.rows for shard in block) for block in self._blocks)
            self._starts = [0, *accumulate(sizes)]
        number = bisect_right(self._starts, place) - 1
        if number != self._block_number:
            self._block_number = number
            self._held = {
                block: self._held.get(block) or self._thread.submit(self._read, block)
                for block in self._blocks[number : number + 2]
            }
            rng = np.random.default_rng((self._rows.seed, pass_number, number))
            self._order = rng.permutation(self._starts[number + 1] - self._starts[number])
        return place - self._starts[number]

    def _read(self, block: Block) -> list[pa.RecordBatch]:
        """One batch, unless a column's text passes Arrow's limit of 2 GB."""
        tables = [self._rows.corpus.read(shard, self._columns) for shard in block]
        return list(pa.concat_tables(tables).combine_chunks().to_batches())


def _as_arrow(numbers: NDArray[np.int64]) -> pa.Array:
    """`pa.array` would import pandas, which takes as long as encoding thousands of rows."""
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])
