"""Examples a second in training, beside a plain padded implementation; and the loader alone."""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch
from repairforge.compiler import Toolchain
from repairforge.train.checkpoint import Model
from repairforge.train.data.mixture import Mixture
from repairforge.train.data.stream import Stream, columns_for, encode_rows
from repairforge.train.encoding.arrays import Arrays, collate
from repairforge.train.model.lstm import LstmEncoder
from repairforge.train.processes import Processes, join_processes
from repairforge.train.settings import PRESETS, Preset
from repairforge.train.trainer import Trainer
from torch import Tensor, nn

from .training_data import distinct_programs, make_corpus, pool

_PROGRAMS, _VARIANTS, _LOADER_ROWS = 400, 10, 8192
_STEPS = {"cpu": {"paper": 4, "small": 16}, "cuda": {"paper": 64, "small": 64}}


class Padded:
    """Every sequence is padded to the longest in its batch."""

    def __init__(self, starts: Tensor, lengths: Tensor, device: torch.device) -> None:
        steps = torch.arange(int(lengths.max()), device=device)
        self._is_real = steps < lengths.to(device).reshape(-1, 1)
        self._rows = (starts.to(device).reshape(-1, 1) + steps) * self._is_real

    def run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        table = states.flatten(0, -2)
        outputs: Tensor = lstm(table[self._rows])[0][self._is_real]
        placed = outputs.new_zeros(len(table), outputs.shape[1])
        placed = placed.index_copy(0, self._rows[self._is_real], outputs)
        return placed.view(*states.shape[:-1], -1)


def compare(name: str, mixture: Mixture, processes: Processes) -> str:
    """Both get batches that are ready. The plain one's are not sorted by length."""
    preset, steps = PRESETS[name], _STEPS[processes.device.type][name]
    model, size = (
        Model.new(preset.model, mixture.vocabulary(preset.model)),
        preset.training.batch_size,
    )
    examples = encode_rows(
        model.codec, mixture.training[0].sample(steps * size, columns_for(model.codec))
    )
    rates = []
    for order in (examples, Random(0).sample(examples, len(examples))):
        batches = [collate(order[at : at + size]) for at in range(0, len(order), size)]
        rates.append(_training_rate(Trainer(model, preset.training, processes), batches))
        assert isinstance(model.network.encoder, LstmEncoder)
        model.network.encoder.arrange = Padded
    ours, plain = rates
    return f"{name}: {ours:,.0f} examples/s; plain padded {plain:,.0f}; {ours / plain:.1f} times"


def loader_alone(preset: Preset, mixture: Mixture, workers: int) -> str:
    codec = Model.new(preset.model, mixture.vocabulary(preset.model)).codec
    stream = Stream(mixture.training, mixture.shares, codec, preset.training)
    steps = _LOADER_ROWS * max(workers, 1) // preset.training.batch_size
    rate = _rate((one for one, _ in islice(stream.batches(workers=workers), steps)), len)
    return f"loader alone, {max(workers, 1)} process(es): {rate:,.0f} examples/s"


def _training_rate(trainer: Trainer, batches: Sequence[Arrays]) -> float:
    trainer.train(batches[0])
    return _rate(batches, lambda batch: trainer.train(batch).tolist())


def _rate(batches: Iterable[Arrays], use: Callable[[Arrays], object]) -> float:
    started, examples = time.perf_counter(), 0
    for batch in batches:
        use(batch)
        examples += len(batch["words"])
    return examples / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", help="default: ../shared/data, else the samples")
    sources = parser.parse_args().sources or Path("../shared/data").glob("accepted-c.jsonl.gz")
    programs = [one for one in distinct_programs(*sources) if one.language == "c"][:_PROGRAMS]
    with tempfile.TemporaryDirectory() as scratch, join_processes(None) as processes:
        with pool() as workers:
            corpus = Path(scratch, "corpus")
            make_corpus(corpus, programs, workers, mix="paper", variants=_VARIANTS)
        mixture = Mixture.open([corpus], None, scratch, Toolchain(), print)
        print(loader_alone(PRESETS["large"], mixture, processes.loader_workers), flush=True)
        for name in _STEPS[processes.device.type]:
            print(compare(name, mixture, processes), flush=True)


if __name__ == "__main__":
    main()
