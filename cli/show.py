"""Print examples from a corpus as diffs, with their messages."""

import argparse

from ..schemas import SPLITS, RepairforgeError
from .options import positive, seed
from .output import wants_colour

NAME = "show"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="DIR")
    parser.add_argument("-n", "--count", type=positive, default=5, help="examples (default: 5)")
    parser.add_argument("--seed", type=seed, default=0)
    parser.add_argument("--language", choices=("c", "cpp"))
    parser.add_argument("--split", choices=SPLITS)


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.show import show_corpus

    examples = show_corpus(
        arguments.corpus,
        count=arguments.count,
        seed=arguments.seed,
        language=arguments.language,
        split=arguments.split,
        colour=wants_colour(),
    )
    if not (text := "\n".join(examples)):
        raise RepairforgeError(f"{arguments.corpus} has no rows of that language and split.")
    print(text, end="")
    return 0
