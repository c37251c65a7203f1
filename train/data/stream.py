"""Corpora as a stream of batches.

The stream is cut into chunks. A chunk is read from many shards, sorted by length and split into
batches, and it depends only on its number. So any number of workers gives the same batches, and
a run resumes at any step without replaying those before it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from ...schemas import RepairforgeError
from ..encoding.batches import Arrays, collate
from ..encoding.examples import Codec, Example
from ..encoding.reading import QUERY_COLUMNS, Query
from ..settings import TrainingSettings
from .rows import Row, Rows

COLUMNS = (*QUERY_COLUMNS, "target_line", "target_text")
_BATCHES_PER_CHUNK, _PIECES_PER_CHUNK, _SMALLEST_PIECE = 16, 16, 16


class Chunk(NamedTuple):
    batches: list[Arrays]
    rows: int


@dataclass(frozen=True)
class Stream(Dataset[Chunk | RepairforgeError]):
    """`shares` gives each of `sources` its share of the rows, and sums to 1."""

    sources: Sequence[Rows]
    shares: Sequence[float]
    codec: Codec
    settings: TrainingSettings

    def batches(
        self, start: int = 0, *, workers: int = 0, rank: int = 0, processes: int = 1
    ) -> Iterator[tuple[Arrays, float]]:
        """One process's batches from step `start`, each with the rows that were read for it."""
        first, skip = divmod(start, _BATCHES_PER_CHUNK)
        last = -(-self.settings.steps // _BATCHES_PER_CHUNK)
        loader = DataLoader(
            self,
            batch_size=None,
            sampler=range(first * processes + rank, last * processes, processes),
            num_workers=workers,
            collate_fn=_unchanged,
            generator=torch.Generator(),
        )
        for chunk in loader:
            if isinstance(chunk, RepairforgeError):
                raise chunk
            yield from ((one, chunk.rows / _BATCHES_PER_CHUNK) for one in chunk.batches[skip:])
            skip = 0

    def __getitem__(self, number: int) -> Chunk | RepairforgeError:
        try:
            return self._chunk(number)
        except RepairforgeError as error:
            return error  # Raised in a worker, it would reach the user inside a traceback.

    def _chunk(self, number: int) -> Chunk:
        rng = np.random.default_rng((self.settings.seed, number))
        rows = list(self._rows(number))
        examples = encode_rows(self.codec, rows, self.settings.hide_names, rng)
        if not examples:
            raise RepairforgeError(
                f"None of {len(rows)} rows has a repair that the model can write. "
                "Check the corpus with `repairforge audit`."
            )
        cuts = np.linspace(0, len(examples), _BATCHES_PER_CHUNK + 1).astype(int)
        order = rng.permutation(_BATCHES_PER_CHUNK)
        groups = (examples[cuts[at] : max(cuts[at + 1], cuts[at] + 1)] for at in order)
        return Chunk(list(map(collate, groups)), len(rows))

    def _rows(self, number: int) -> Iterator[Row]:
        for source, share in zip(self.sources, self.shares, strict=True):
            quota = share * self.settings.batch_size * _BATCHES_PER_CHUNK
            pieces = min(max(int(quota / _SMALLEST_PIECE), 1), _PIECES_PER_CHUNK)
            size = max(round(quota / pieces), 1)
            for piece in range(number * pieces, (number + 1) * pieces) if share else ():
                yield from source.piece(piece, size, self.settings.seed, COLUMNS)


def encode_rows(
    codec: Codec, rows: Iterable[Row], hide: float = 0, rng: np.random.Generator | None = None
) -> list[Example]:
    """The rows whose repair the model can write, shortest first."""
    examples = []
    for row in rows:
        query = Query.of(row)
        example = codec.encode(query, hide, rng)
        if example and codec.label(example, query.code, row["target_line"], row["target_text"]):
            examples.append(example)
    return sorted(examples, key=lambda example: len(example.words))


def _unchanged(chunk: object) -> object:
    return chunk
