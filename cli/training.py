"""What `pretrain` and `finetune` share."""

import argparse
import importlib.util
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ..schemas import RepairforgeError
from .options import add_toolchain, number, positive, seed, toolchain_from, workers
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..train.runs import RunOptions

_NAMED_SETTINGS = ("steps", "batch_size", "learning_rate", "seed")


def add_training(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("corpora", nargs="+", metavar="CORPUS", help="a corpus, or a file of `code` and `fixed`")
    add("--out", required=True, help="the folder for the model; the same command resumes it")
    add(
        "--weights", nargs="+", type=number(0), metavar="W", help="each one's share (default: size)"
    )
    add("--steps", type=positive)
    add("--batch-size", type=positive, help="for each process")
    add("--rows-at-once", type=positive, metavar="N",
        help="accumulate gradients over parts of a batch (default: as many as fit)")  # fmt: skip
    add("--learning-rate", type=number(0))
    add("--seed", type=seed)
    add("--set", action="append", default=[], type=_setting, metavar="NAME=VALUE",
        help="any other setting, such as graph=none or message=false")  # fmt: skip
    add("--device", choices=("cpu", "cuda"), help="(default: a GPU if there is one)")
    add("--workers", type=workers, help="loader processes (default: by cores, with a GPU only)")
    add("--save-every", type=positive, default=250, metavar="STEPS", help="and validate (250)")
    add("--overwrite", action="store_true", help="replace the run in --out")
    add_toolchain(parser, dialect=False)


def changes_from(arguments: argparse.Namespace) -> dict[str, Any]:
    from ..train.settings import require_known

    named = {name: getattr(arguments, name) for name in _NAMED_SETTINGS}
    changes = dict(arguments.set) | {name: one for name, one in named.items() if one is not None}
    require_known(changes)
    return changes


@contextmanager
def running(arguments: argparse.Namespace) -> Iterator["RunOptions"]:
    """The options of a run, whose progress shows until the block ends."""
    if not all(map(importlib.util.find_spec, ("torch", "safetensors", "tensorboard"))):
        raise RepairforgeError.missing_extra("Training", "train")
    from ..train.runs import RunOptions

    with progress_bar("step") as advance:
        yield RunOptions(
            weights=arguments.weights,
            device=arguments.device,
            rows_at_once=arguments.rows_at_once,
            workers=arguments.workers,
            save_every=arguments.save_every,
            overwrite=arguments.overwrite,
            toolchain=toolchain_from(arguments),
            progress=advance,
            notify=say,
        )


def print_result(out: str, metrics: dict[str, float]) -> None:
    if os.getenv("RANK", "0") != "0":
        return
    print(f"{out}: {metrics['step']:,.0f} steps, training loss {metrics['train/loss']:.3f}")
    if count := metrics.get("validation/examples"):
        from ..train.loop import describe_validation

        print(f"On {count:,.0f} validation rows: {describe_validation(metrics)}")
    else:
        print("There were no validation rows to measure it on.")


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    if not value:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE, such as graph=none")
    try:
        return name.replace("-", "_"), json.loads(value.lower())
    except ValueError:
        return name.replace("-", "_"), value.lower()
