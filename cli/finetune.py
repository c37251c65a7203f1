"""Train a model further, on other corpora or on real (broken, fixed) pairs."""

import argparse

from .training import add_training, changes_from, print_result, running

NAME = "finetune"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="RUN", help="the model's folder, or `shipped`")
    add_training(parser)


def run(arguments: argparse.Namespace) -> int:
    changes = changes_from(arguments)
    model = None if arguments.model == "shipped" else arguments.model
    with running(arguments) as options:
        from ..train.runs import finetune

        metrics = finetune(model, arguments.corpora, arguments.out, options, **changes)
    print_result(arguments.out, metrics)
    return 0
