"""Verify a corpus's checksums, and recompile a sample of its rows to check their labels."""

import argparse

from ..schemas import printable
from . import options
from .output import progress_bar

NAME = "audit"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="DIR")
    parser.add_argument("--sample", type=options.positive, default=200, help="rows (default: 200)")
    parser.add_argument("--seed", type=options.seed, default=0)
    parser.add_argument("--language", choices=("c", "cpp"))
    options.add_toolchain(parser, dialect=False)


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.audit import audit_corpus

    with progress_bar("row") as advance:
        audit = audit_corpus(
            arguments.corpus,
            sample=arguments.sample,
            seed=arguments.seed,
            language=arguments.language,
            toolchain=options.toolchain_from(arguments),
            progress=advance,
        )
    for row, fault in audit.false_labels.items():
        print(printable(f"false label in row {row}: {fault}"))
    true = audit.rows - len(audit.false_labels)
    print(f"{audit.shards:,} checksums match, and {true:,} of {audit.rows:,} labels are true.")
    return 1 if audit.false_labels else 0
