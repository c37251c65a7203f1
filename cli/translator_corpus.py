"""Build a corpus from the mistakes of a translator of pseudocode."""

import argparse

from . import options
from .output import progress_bar

NAME = "translator-corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TSV", help="pseudocode and gold code by line, as in SPoC")
    add("--candidates", required=True, metavar="FILE", help="JSON Lines: id, candidates, scores")
    add("--out", required=True, metavar="DIR")
    add("--variants", type=options.positive, default=48, help="tried per program (default: 48)")
    add("--seed", type=options.seed, default=0)
    add(
        "--split",
        type=options.shares,
        default=(95, 5, 0),
        help="train/validation/test (default: 95/5/0)",
    )
    options.add_encoding(parser, of="the TSV")
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..repair.synthesis.corpus.writing import translator_corpus

    with progress_bar("program") as advance:
        manifest = translator_corpus(
            arguments.table,
            arguments.candidates,
            arguments.out,
            variants=arguments.variants,
            seed=arguments.seed,
            split=arguments.split,
            toolchain=options.toolchain_from(arguments),
            progress=advance,
            encoding=arguments.encoding,
        )
    fates = ", ".join(f"{count:,} {fate}" for fate, count in manifest.counts["programs"].items())
    print(f"Wrote {manifest.rows:,} rows to {arguments.out}. Programs: {fates}.")
    return 0
