"""Write one self-contained HTML page about a corpus: its funnel, charts and examples."""

import argparse
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from . import options
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..pipeline.corpus.report.side_by_side import SideBySide

NAME = "report"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "The reading and compiler options are for the programs of --against."
    add = parser.add_argument
    add("corpus", metavar="DIR")
    add("--out", metavar="FILE", help="default: report.html, in DIR if that is on a disk")
    add("--against", action="extend", nargs="+", default=[], metavar="BROKEN",
        help="real broken programs, build logs or tasks from history, to compare with")  # fmt: skip
    options.add_reading(parser)
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    from ..pipeline.corpus.report import report_corpus

    if arguments.against:
        say("Reading the real errors...")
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
    for line in _tables(report.beside) if report.beside else ():
        print(line)
    return 0


def _tables(beside: "SideBySide") -> Iterator[str]:
    def line(label: str, cells: Iterable[str]) -> str:
        return f"{label:24}" + "".join(f"{cell:>10}" for cell in cells)

    yield line("", beside.sizes)
    yield line("Tasks", map("{:,}".format, beside.sizes.values()))
    for aspect in beside.aspects:
        yield aspect.title
        for value, shares in aspect.shares.items():
            yield line(f"  {value}", map("{:.1%}".format, shares.values()))
        yield line("  distance", ["", *map("{:.3f}".format, aspect.distances.values())])
