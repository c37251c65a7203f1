"""`repairforge pretrain` and `repairforge finetune` as functions."""

import json
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from importlib.util import find_spec
from typing import Any

import torch

from ..compiler import Toolchain
from ..files.folder import Folder
from ..schemas import RepairforgeError, content_hash
from .checkpoint import CONFIG, WEIGHTS, Model, read_config
from .data.mixture import Mixture
from .data.stream import Stream
from .growth import grow, require_growth
from .loop import EVENTS, METRICS, Metrics, Progress, run_loop
from .predict import SHIPPED
from .processes import Processes, join_processes
from .serving.onnx_runtime import DECODER, ENCODER
from .serving.stages import export_graphs
from .settings import Preset, TrainingSettings, load_preset
from .trainer import STATE, Trainer

Place = str | os.PathLike[str]
_FINE_TUNING = {"steps": 300, "batch_size": 32, "learning_rate": 2e-4, "anneal": True}


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How a run is carried out. `weights` gives each corpus's share; by default its size does.

    `cache_bytes` bounds the disk that keeps the shards of remote corpora.
    """

    weights: Sequence[float] | None = None
    device: str | None = None
    workers: int | None = None
    save_every: int = 250
    validation_rows: int = 1000
    overwrite: bool = False
    cache_bytes: int = 4 << 30
    toolchain: Toolchain = field(default_factory=Toolchain)
    progress: Progress = lambda step, steps, note: None
    notify: Callable[[str], None] = lambda message: None


def pretrain(
    corpora: Sequence[Place],
    out: Place,
    preset: str = "small",
    options: RunOptions | None = None,
    **changes: Any,
) -> Metrics:
    """Train a new model into `out`, or finish doing so. `changes` replace the preset's settings."""
    chosen = load_preset(preset).changed(**changes)

    def begin(mixture: Mixture) -> Model:
        return Model.new(chosen.model, mixture.vocabulary(chosen.model))

    return _train(corpora, out, chosen, None, begin, options or RunOptions())


def finetune(
    run: Place | None,
    corpora: Sequence[Place],
    out: Place,
    options: RunOptions | None = None,
    **changes: Any,
) -> Metrics:
    """Train the model in `run` further into `out`. None is the shipped model."""
    folder = Folder.at(SHIPPED if run is None else run)
    if folder == Folder.at(out):
        raise RepairforgeError(f"{folder} is the model to start from. Choose another --out.")
    model = Model.load(folder)
    before = model.codec.settings
    chosen = Preset(before, TrainingSettings()).changed(**_FINE_TUNING | changes)
    require_growth(before, chosen.model)

    def begin(mixture: Mixture) -> Model:
        words = model.codec.vocabulary
        if chosen.model.words > before.words:
            words = mixture.vocabulary(chosen.model, words)
        return grow(model, chosen.model, words)

    parent = content_hash(folder.read(WEIGHTS).hex())
    return _train(corpora, out, chosen, parent, begin, options or RunOptions())


def _train(
    corpora: Sequence[Place],
    out: Place,
    preset: Preset,
    parent: str | None,
    begin: Callable[[Mixture], Model],
    options: RunOptions,
) -> Metrics:
    folder, settings = Folder.at(out), preset.training
    if not folder.is_local:
        raise RepairforgeError(f"{folder} is not on a disk. Train into a folder, and then copy it.")
    with ExitStack() as stack:
        processes = stack.enter_context(join_processes(options.device))
        scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="repairforge-"))
        notify = options.notify if processes.is_first else lambda message: None
        mixture = Mixture.open(
            corpora,
            options.weights,
            scratch,
            options.toolchain,
            notify,
            seed=settings.seed,
            cache_bytes=options.cache_bytes,
        )
        run = asdict(settings) | mixture.describe()
        run |= {"parent": parent, "processes": processes.count}
        torch.manual_seed(settings.seed)
        if processes.is_first:
            stack.enter_context(folder.exclusive())
            if not _is_begun(folder, run | asdict(preset.model), overwrite=options.overwrite):
                begin(mixture).write_config(folder, run)
        processes.wait()
        torch.manual_seed(settings.seed)
        model = begin(mixture) if parent else Model.untrained(folder)
        trainer = Trainer(model, settings, processes)
        if folder.exists(STATE):
            trainer.restore(folder)
            if trainer.step >= settings.steps:
                Model.load(folder)
                _export(folder, processes)
                return dict(folder.read_json(METRICS))
            notify(f"Resuming after step {trainer.step:,}.")
        size = sum(weight.numel() for weight in model.network.parameters())
        notify(f"Training {size:,} weights on {mixture.rows:,} rows, on {processes.device.type}.")
        batches = Stream(mixture.training, mixture.shares, model.codec, settings).batches(
            trainer.step,
            workers=processes.loader_workers if options.workers is None else options.workers,
            rank=processes.rank,
            processes=processes.count,
        )
        validation = mixture.validation(model.codec, options.validation_rows, settings.batch_size)
        last = run_loop(trainer, batches, validation, folder, options.save_every, options.progress)
        _export(folder, processes)
        return last


def _export(folder: Folder, processes: Processes) -> None:
    """So that `fix` can serve the run without torch. An older environment may lack onnx."""
    if processes.is_first and find_spec("onnx") and not folder.exists(DECODER):
        export_graphs(folder)


def _is_begun(folder: Folder, run: dict[str, Any], *, overwrite: bool) -> bool:
    """Whether the folder holds this run. If not, it is left ready for a new one."""
    if not folder.exists(CONFIG):
        if any(not name.startswith(".") for name in folder.entries()):
            raise RepairforgeError(f"{folder} is not empty and is not a run. Choose another --out.")
        return False
    config = read_config(folder)
    if overwrite or not (folder.exists(STATE) or folder.exists(WEIGHTS)):
        for name in (STATE, WEIGHTS, METRICS, EVENTS, ENCODER, DECODER):
            folder.remove(name)
        return False
    parts = [config.get("run"), config.get("model")]
    stored = {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}
    if changed := [name for name in run if stored.get(name) != json.loads(json.dumps(run[name]))]:
        raise RepairforgeError(
            f"{folder} was trained with other settings: {', '.join(changed)}.\n"
            "Choose another --out, or pass --overwrite to replace it."
        )
    return True
