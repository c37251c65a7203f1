"""The training loop, with its progress, metrics and checkpoints."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

import torch
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.event_file_writer import EventFileWriter

from ..schemas import RepairforgeError
from .data.mixture import Validation
from .encoding.arrays import Arrays
from .run_folder import EVENTS, METRICS, RunFolder
from .trainer import Trainer

Metrics = dict[str, float]
Progress = Callable[[int, int, str], None]
_STEPS_PER_REPORT = 10


class _Log:
    """Numbers by step, for TensorBoard. Only the first process writes."""

    def __init__(self, folder: RunFolder, trainer: Trainer) -> None:
        self._trainer = trainer
        self._file: Any = None
        if trainer.processes.is_first:
            with folder.recording_new_logs():
                self._file = EventFileWriter(folder.path(EVENTS))
        # This hides what an interrupted run logged after its last checkpoint.
        self._add(trainer.step + 1, session_log=SessionLog(status=SessionLog.START))

    def write(self, metrics: Metrics) -> None:
        values = [Summary.Value(tag=name, simple_value=value) for name, value in metrics.items()]
        self._add(self._trainer.step, summary=Summary(value=values))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _add(self, step: int, **content: Any) -> None:
        if self._file:
            self._file.add_event(Event(wall_time=time.time(), step=step, **content))


def run_loop(
    trainer: Trainer,
    batches: Iterable[tuple[Arrays, float]],
    validation: Validation,
    folder: RunFolder,
    save_every: int,
    progress: Progress,
) -> Metrics:
    """Train to the last step, and give the last metrics."""
    steps, processes = trainer.settings.steps, trainer.processes
    metrics: Metrics = {}
    sums, rows, since = torch.zeros(4, device=processes.device), 0.0, time.perf_counter()
    with closing(_Log(folder, trainer)) as log:
        for arrays, read in islice(batches, steps - trainer.step):
            sums += trainer.train(arrays)
            rows += read
            is_saved = trainer.step % save_every == 0 or trainer.step == steps
            if trainer.step % _STEPS_PER_REPORT and not is_saved:
                continue
            *totals, rows = processes.total(torch.cat((sums, sums.new_tensor([rows]))))
            latest = _means("train", totals) | {
                "train/examples_per_second": totals[0] / (time.perf_counter() - since),
                "train/rows_left_out": max(0, 1 - totals[0] / rows),
                "train/learning_rate": trainer.settings.rate_at(trainer.step - 1),
            }
            if not math.isfinite(latest["train/loss"]):
                raise RepairforgeError(
                    f"Training diverged by step {trainer.step}. Lower --learning-rate."
                )
            if is_saved and validation.batches:
                totals = processes.total(trainer.validate(validation.batches))
                latest |= _means("validation", totals)
                latest["validation/localise_baseline"] = validation.baseline
            metrics |= latest | {"step": trainer.step}
            log.write(latest)
            if processes.is_first:
                if is_saved:
                    folder.write_json(METRICS, metrics)
                    trainer.save(folder)
                progress(trainer.step, steps, _note(metrics))
            sums, rows, since = torch.zeros_like(sums), 0.0, time.perf_counter()
    return metrics


def _means(split: str, totals: Sequence[float]) -> Metrics:
    names = ("loss", "localise", "repair")
    means = {f"{split}/{n}": total / totals[0] for n, total in zip(names, totals[1:], strict=True)}
    return means | {f"{split}/examples": totals[0]}


def _note(metrics: Metrics) -> str:
    note = f"loss {metrics['train/loss']:.3f}, {metrics['train/examples_per_second']:,.0f} rows/s"
    return (
        f"{note}, validation: {describe_validation(metrics)}"
        if "validation/loss" in metrics
        else note
    )


def describe_validation(metrics: Metrics) -> str:
    localise = f"localise {metrics['validation/localise']:.1%}"
    if (baseline := metrics.get("validation/localise_baseline")) is not None:
        localise += f" (the compiler's line alone: {baseline:.1%})"
    return f"{localise}, repair {metrics['validation/repair']:.1%}"
