"""Ask a trained model for repairs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from ..files.folder import Folder
from .checkpoint import Model
from .encoding.batches import Batch, collate
from .encoding.edits import Writer
from .encoding.examples import Example
from .encoding.queries import Query
from .model import beam_search
from .model.beam import Hypothesis

SHIPPED = Path(__file__).with_name("shipped")
_TOKENS_PER_BATCH = 4096
# Some hypotheses make no sense, or are two ways to write one repair.
_SPARE_HYPOTHESES = 2


class Proposal(NamedTuple):
    """Replace line `line` (from 1) with `text`, which may hold one line break."""

    line: int
    text: str
    log_probability: float


class Predictor:
    def __init__(self, model: Model) -> None:
        self._codec, self._network = model.codec, model.network.eval()

    @classmethod
    def load(cls, run: str | os.PathLike[str] | None = None) -> "Predictor":
        """The model in the folder `run`; the shipped one if None."""
        return cls(Model.load(Folder.at(SHIPPED if run is None else run)))

    def propose(self, queries: Sequence[Query], beam: int) -> list[list[Proposal]]:
        """For each query up to `beam` different repairs, best first."""
        encoded = enumerate(map(self._codec.encode, queries))
        examples = {index: example for index, example in encoded if example}
        proposals: list[list[Proposal]] = [[] for _ in queries]
        for group in _by_length(examples):
            batch = Batch.on(torch.device("cpu"), collate([examples[index] for index in group]))
            width, steps = beam + _SPARE_HYPOTHESES, self._codec.most_actions
            beams = beam_search(self._network, batch, width, steps)
            for index, found in zip(group, beams, strict=True):
                proposals[index] = self._write(queries[index].code, examples[index], found)[:beam]
        return proposals

    def _write(self, code: str, example: Example, found: list[Hypothesis]) -> list[Proposal]:
        writer, lines = Writer(code), code.split("\n")
        proposals: dict[tuple[int, str], Proposal] = {}
        for line, actions, score in found:
            if decoded := self._codec.decode(example, line, actions):
                number, text = decoded[0], writer.write(*decoded)
                if text.split() != lines[number - 1].split():
                    proposals.setdefault((number, text), Proposal(number, text, score))
        return list(proposals.values())


def _by_length(examples: dict[int, Example]) -> Iterator[list[int]]:
    group: list[int] = []
    for index in sorted(examples, key=lambda index: len(examples[index].words)):
        if group and (len(group) + 1) * len(examples[index].words) > _TOKENS_PER_BATCH:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


__all__ = ["Predictor", "Proposal", "Query"]
