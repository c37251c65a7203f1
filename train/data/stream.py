"""Corpora as a stream of batches.

The stream is cut into chunks. This process takes each chunk's rows, and a worker encodes them,
sorts them by length and splits them into batches. A chunk depends only on its number. So any
number of workers gives the same batches, and a run resumes without replaying earlier steps.
"""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import torch
from torch.utils.data import DataLoader, Dataset

from ...schemas import RepairforgeError
from ..encoding.arrays import Arrays, collate
from ..encoding.examples import Codec, Example
from ..encoding.queries import NOTES_COLUMN, QUERY_COLUMNS, Query
from ..settings import TrainingSettings
from .rows import Row, RowReader, Rows

_BATCHES_PER_CHUNK = 16
# With more, the arrays outgrow the processor's cache.
_ENCODED_TOGETHER = 64
# Any other way to start a worker runs the user's script again.
_START_METHOD = "fork" if sys.platform == "linux" else None


class Task(NamedTuple):
    number: int
    rows: list[pa.RecordBatch]


class Chunk(NamedTuple):
    batches: list[Arrays]
    rows: int


@dataclass(frozen=True)
class Stream:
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
        numbers = range(first * processes + rank, last * processes, processes)
        with closing(self._tasks(numbers)) as tasks:
            loader = DataLoader(
                _Chunks(self.codec, self.settings),
                batch_size=None,
                sampler=tasks,
                num_workers=workers,
                multiprocessing_context=_START_METHOD if workers else None,
                collate_fn=_unchanged,
                generator=torch.Generator(),
            )
            for chunk in loader:
                if isinstance(chunk, RepairforgeError):
                    raise chunk
                rows = chunk.rows / _BATCHES_PER_CHUNK
                yield from ((one, rows) for one in chunk.batches[skip:])
                skip = 0

    def _tasks(self, numbers: range) -> Generator[Task, None, None]:
        size, columns = self.settings.batch_size * _BATCHES_PER_CHUNK, columns_for(self.codec)
        with ExitStack() as stack:
            readers = [stack.enter_context(RowReader(rows, columns)) for rows in self.sources]
            for number in numbers:
                rows: list[pa.RecordBatch] = []
                for reader, share in zip(readers, self.shares, strict=True):
                    first, end = (round(at * size * share) for at in (number, number + 1))
                    rows += reader.take(first, end)
                yield Task(number, rows)


@dataclass(frozen=True)
class _Chunks(Dataset[Chunk | RepairforgeError]):
    codec: Codec
    settings: TrainingSettings

    def __getitem__(self, task: Task) -> Chunk | RepairforgeError:
        rng = np.random.default_rng((self.settings.seed, task.number))
        rows = [row for part in task.rows for row in part.to_pylist()]
        examples = encode_rows(self.codec, rows, self.settings.hide_names, rng)
        if not examples:
            # Raised in a worker, it would reach the user inside a traceback.
            return RepairforgeError(
                f"None of {len(rows)} rows has a repair that the model can write. "
                "Check the corpus with `repairforge audit`."
            )
        cuts = np.linspace(0, len(examples), _BATCHES_PER_CHUNK + 1).astype(int)
        order = rng.permutation(_BATCHES_PER_CHUNK)
        groups = (examples[cuts[at] : max(cuts[at + 1], cuts[at] + 1)] for at in order)
        return Chunk(list(map(collate, groups)), len(rows))


def columns_for(codec: Codec) -> tuple[str, ...]:
    notes = (NOTES_COLUMN,) * codec.settings.notes
    return (*QUERY_COLUMNS, *notes, "target_line", "target_text")


def encode_rows(
    codec: Codec, rows: Iterable[Row], hide: float = 0, rng: np.random.Generator | None = None
) -> list[Example]:
    """The rows whose repair the model can write, shortest first."""
    return [example for _, example in labelled_rows(codec, rows, hide, rng)]


def labelled_rows(
    codec: Codec, rows: Iterable[Row], hide: float = 0, rng: np.random.Generator | None = None
) -> list[tuple[Row, Example]]:
    """As `encode_rows`, each with the row that it came from."""
    labelled, waiting = [], iter(rows)
    while group := list(islice(waiting, _ENCODED_TOGETHER)):
        encoded = codec.encode_all(list(map(Query.of, group)), hide, rng)
        for row, one in zip(group, encoded, strict=True):
            if one and codec.label(one, row["broken_code"], row["target_line"], row["target_text"]):
                labelled.append((row, one))
    return sorted(labelled, key=lambda pair: len(pair[1].words))


def _unchanged(chunk: object) -> object:
    return chunk
