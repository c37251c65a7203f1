"""`repairforge pretrain` and `repairforge finetune` as functions."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from importlib.util import find_spec
from typing import Any

import torch

from ..compiler import Toolchain
from ..files import Place
from ..files.folder import Folder
from ..files.locks import exclusive
from ..schemas import RepairforgeError, content_hash
from .checkpoint import Model
from .data.mixture import Mixture
from .data.stream import Stream
from .description import CONFIG, SHIPPED, WEIGHTS, read_config
from .devices import is_out_of_memory
from .growth import grow, require_growth
from .loop import Metrics, Progress, run_loop
from .processes import Processes, join_processes
from .run_folder import METRICS, STATE, RunFolder
from .serving.onnx_runtime import DECODER
from .serving.stages import export_graphs
from .settings import Preset, TrainingSettings, load_preset
from .trainer import Trainer

_FINE_TUNING = {"steps": 300, "batch_size": 32, "learning_rate": 2e-4, "anneal": True}


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """How a run is carried out. `weights` gives each corpus's share; by default its size does.

    `cache_bytes` bounds the disk that keeps the shards of remote corpora. `rows_at_once` splits a
    batch and accumulates its gradients; by default it is split only as far as memory demands.
    """

    weights: Sequence[float] | None = None
    device: str | None = None
    workers: int | None = None
    rows_at_once: int | None = None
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

    folder = RunFolder(Folder.at(out).url, tuple(corpora))
    return _train(corpora, folder, chosen, None, begin, options or RunOptions())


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
    inputs = (*corpora, folder.path(CONFIG), folder.path(WEIGHTS))
    return _train(
        corpora,
        RunFolder(Folder.at(out).url, inputs),
        chosen,
        parent,
        begin,
        options or RunOptions(),
    )


def _train(
    corpora: Sequence[Place],
    folder: RunFolder,
    preset: Preset,
    parent: str | None,
    begin: Callable[[Mixture], Model],
    options: RunOptions,
) -> Metrics:
    settings, rows_at_once = preset.training, options.rows_at_once
    if rows_at_once is not None and rows_at_once < 1:
        raise RepairforgeError("rows_at_once must be at least 1.")
    if not folder.is_local:
        raise RepairforgeError(f"{folder} is not on a disk. Train into a folder, and then copy it.")
    with ExitStack() as stack:
        stack.enter_context(_explaining_lack_of_memory())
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
        if (
            not options.overwrite
            and (begun_with := _unfinished_batch_size(folder)) > settings.batch_size
        ):
            rows_at_once = min(settings.batch_size, rows_at_once or settings.batch_size)
            settings = replace(settings, batch_size=begun_with)
            notify(f"Keeping the run's batches of {begun_with}, in parts of {rows_at_once} rows.")
        run = asdict(settings) | mixture.describe()
        run |= {"parent": parent, "processes": processes.count}
        torch.manual_seed(settings.seed)
        if processes.is_first:
            stack.enter_context(exclusive(folder))
            if not _is_begun(folder, run | asdict(preset.model), overwrite=options.overwrite):
                begin(mixture).write_config(folder, run)
        processes.wait()
        torch.manual_seed(settings.seed)
        model = begin(mixture) if parent else Model.untrained(folder)
        trainer = Trainer(model, settings, processes, rows_at_once, notify)
        if folder.exists(STATE):
            trainer.restore(folder)
            if trainer.step >= settings.steps:
                Model.load(folder)
                _export(folder, processes)
                return dict(folder.read_json(METRICS))
            notify(f"Resuming after step {trainer.step:,}.")
        if processes.is_first:
            folder.require_own()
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


@contextmanager
def _explaining_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise RepairforgeError(
            "The GPU has too little free memory for this model, even one row at a time.\n"
            "Free it, choose a smaller --preset or --set window=N, or pass --device cpu."
        ) from None


def _unfinished_batch_size(folder: Folder) -> int:
    """That of the run which the folder holds, if it has a checkpoint to go on from; else 0."""
    if not all(map(folder.exists, (CONFIG, STATE, METRICS))):
        return 0
    match read_config(folder), folder.read_json(METRICS):
        case {"run": {"batch_size": int(size), "steps": int(steps)}}, {"step": int(step)}:
            return size if step < steps else 0
    return 0


def _is_begun(folder: RunFolder, run: dict[str, Any], *, overwrite: bool) -> bool:
    """Whether the folder holds this run. If not, it is left ready for a new one."""
    if not folder.exists(CONFIG):
        if any(not name.startswith(".") for name in folder.entries()):
            raise RepairforgeError(f"{folder} is not empty and is not a run. Choose another --out.")
        return False
    config = read_config(folder)
    folder.adopt_unrecorded_run()
    if overwrite or not (folder.exists(STATE) or folder.exists(WEIGHTS)):
        folder.clear()
        return False
    parts = [config.get("run"), config.get("model")]
    stored = {key: value for part in parts if isinstance(part, dict) for key, value in part.items()}
    if changed := [name for name in run if stored.get(name) != json.loads(json.dumps(run[name]))]:
        raise RepairforgeError(
            f"{folder} was trained with other settings: {', '.join(changed)}.\n"
            "Choose another --out, or pass --overwrite to replace it."
        )
    return True
