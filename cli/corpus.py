"""Make a corpus of (broken program, compiler message, fix) examples."""

import argparse
import time
from dataclasses import replace
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError
from . import options
from .corpus_summary import summarize
from .output import progress_bar, say, size_of, step_bars

if TYPE_CHECKING:
    from ..pipeline.corpus import Settings

NAME = "corpus"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Options after `--` go to Apache Beam."
    add, positive = parser.add_argument, options.positive
    add(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="files, folders, URLs or compile_commands.json files (default: the samples)",
    )
    add("--out", metavar="DIR", help="the corpus to make or finish")
    add("--variants", type=positive, default=50, help="draws for each program (default: 50)")
    add("--seed", type=options.seed, default=0)
    add(
        "--mix",
        metavar="NAME|FILE",
        help="such as llm or students (default: project for projects, else paper)",
    )
    add(
        "--max-lines",
        type=positive,
        default=100,
        help="drop longer programs or functions (default: 100)",
    )
    add(
        "--split",
        type=options.shares,
        default=(90, 5, 5),
        help="train/validation/test (default: 90/5/5)",
    )
    add(
        "--exclude",
        action="append",
        default=[],
        metavar="SOURCE",
        help="drop programs and functions like those in these files, projects or corpora",
    )
    add(
        "--similarity", type=options.share, default=0.8, help="the Jaccard threshold (default: 0.8)"
    )
    add("--no-near-duplicates", action="store_true", help="do not look for near-duplicates")
    add("--pairs", action=argparse.BooleanOptionalAction,
        help="take only records with a `fixed` program, or ignore that column")  # fmt: skip
    add("--vendored", action="store_true", help="also make rows of a project's vendored code")
    add("--full-diagnostics", action="store_true", help="also store the compiler's whole output")
    add(
        "--workers", type=options.workers, metavar="N", help="local processes (default: every core)"
    )
    add("--overwrite", action="store_true", help="replace the corpus that is in DIR")
    add("--estimate", nargs="?", const=0, type=positive, metavar="RECORDS",
        help="predict rows, bytes and core-hours, for the sources or so many records")  # fmt: skip
    options.add_reading(parser)
    options.add_toolchain(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = _settings(arguments)
    if arguments.estimate is not None:
        _estimate(arguments, settings)
        return 0
    if not arguments.out:
        raise RepairforgeError("Name the output folder with --out DIR.")
    from ..pipeline.stages import build_corpus

    started, rows_at_start = time.monotonic(), None
    say("Reading, filtering and deduplicating...")
    with step_bars() as planning, progress_bar("shard") as advance:

        def report(done: int, total: int, rows: int) -> None:
            nonlocal rows_at_start
            rows_at_start = rows if rows_at_start is None else rows_at_start
            rate = (rows - rows_at_start) / (time.monotonic() - started)
            advance(done, total, f"{rows:,} rows, {rate:,.0f} rows/s")

        manifest = build_corpus(
            arguments.sources,
            arguments.out,
            settings,
            exclude=arguments.exclude,
            workers=arguments.workers,
            beam_options=arguments.beam_options,
            overwrite=arguments.overwrite,
            progress=report,
            planning_progress=planning,
        )
    if manifest is None:
        print("Dry run: the jobs are valid. Nothing was read, written or submitted.")
    else:
        summarize(manifest, arguments.out)
    return 0


def _settings(arguments: argparse.Namespace) -> "Settings":
    from ..perturb import load_mix
    from ..pipeline.corpus import Settings

    return Settings(
        variants=arguments.variants,
        seed=arguments.seed,
        mix=load_mix(arguments.mix) if arguments.mix else None,
        vendored=arguments.vendored,
        max_lines=arguments.max_lines,
        split=arguments.split,
        near_duplicates=not arguments.no_near_duplicates,
        similarity=arguments.similarity,
        full_diagnostics=arguments.full_diagnostics,
        reading=replace(options.reading_from(arguments), pairs=arguments.pairs),
        toolchain=options.toolchain_from(arguments),
    )


def _estimate(arguments: argparse.Namespace, settings: "Settings") -> None:
    from ..pipeline.build.estimate import estimate_corpus

    found = estimate_corpus(arguments.sources, settings, records=arguments.estimate or None)
    print(
        f"{found.records:,} records would give about {found.rows:,} rows and "
        f"{size_of(found.bytes)}, in {found.core_hours:.3g} core-hours "
        f"(from {found.sampled} programs built here)."
    )
