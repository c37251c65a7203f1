"""Write one self-contained HTML page about a corpus: its funnel, charts and examples."""

import argparse

from . import options
from .output import progress_bar, say

NAME = "report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The reading and compiler options are for the programs of --against."
    add = parser.add_argument
    add("corpus", metavar="DIR")
    add("--out", metavar="FILE", help="default: report.html, in DIR if that is on a disk")
    add("--against", action="extend", nargs="+", default=[], metavar="BROKEN",
        help="real broken programs or build logs, to compare the errors with")  # fmt: skip
    options.add_reading(parser)
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.report import report_corpus

    if arguments.against:
        say("Compiling the real programs...")
    with progress_bar("shard") as advance:
        report = report_corpus(
            arguments.corpus,
            arguments.out,
            against=arguments.against,
            reading=options.reading_from(arguments),
            toolchain=options.toolchain_from(arguments),
            progress=advance,
        )
    print(f"{report.path}: {report.rows:,} rows, {report.examples:,} of them shown")
    if found := report.likeness:
        print(f"  real errors: divergence {found.distance:.3f}, coverage {found.coverage:.1%}")
        print(f"  {found.describe_intervals()}")
        print(f"  chance alone gives {found.chance:.3f}, for a sample of this size")
    return 0
