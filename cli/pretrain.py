"""Train a repair model on corpora."""

import argparse

from ..train.settings import PRESETS
from .training import add_training, changes_from, print_result, running

NAME = "pretrain"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", choices=PRESETS, default="small", help="(default: small)")
    add_training(parser)


def run(arguments: argparse.Namespace) -> int:
    changes = changes_from(arguments)
    with running(arguments) as options:
        from ..train.runs import pretrain

        metrics = pretrain(arguments.corpora, arguments.out, arguments.preset, options, **changes)
    print_result(arguments.out, metrics)
    return 0
