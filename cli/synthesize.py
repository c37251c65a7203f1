"""Search a translator's candidates for programs that pass their tests, repairing on the way."""

import argparse
import os
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError
from . import options
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..repair.synthesis import SearchOptions

NAME = "synthesize"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, positive = parser.add_argument, options.positive
    add("table", metavar="TSV", help="pseudocode, indents and given lines, as in SPoC")
    add("--candidates", required=True, metavar="FILE", help="JSON Lines: id, candidates, scores")
    add("--testcases", required=True, metavar="DIR", help="a folder of tests for each problem")
    add("--out", required=True, metavar="OUT.jsonl", help="rows of id, attempts and program")
    add("--budget", type=positive, default=10, help="most compiles for a program (default: 10)")
    add("--limit", type=options.limit, metavar="N", help="take only the first N programs")
    add("--cache", metavar="FILE", help="where verdicts are kept (default: OUT.jsonl.cache)")
    add("--workers", type=options.workers, help="programs at once (default: one per core)")
    add_time_limit(parser)
    options.add_encoding(parser, of="the TSV")
    group = parser.add_argument_group("after a compile error")
    add = group.add_mutually_exclusive_group().add_argument
    add("--no-repair", action="store_true", help="just take the next best program; needs no torch")
    add("--mark-down", action="store_true", help="only mark down the compiler's line; no torch")
    add = group.add_argument
    add("--model", metavar="RUN", help="a training run (default: the shipped model)")
    add("--beam", type=options.beam, default=8, help="the model's proposals per error (default: 8)")
    add("--no-pseudocode", action="store_true", help="hide the pseudocode from the model")
    add("--no-rules", action="store_true", help="take only the model's proposals")
    add("--no-model", action="store_true", help="take only the rules' proposals; needs no torch")
    add("--no-lessons", action="store_true", help="do not rule out programs with a known error")
    options.add_toolchain(parser)


def add_time_limit(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--time-limit", type=options.seconds, default=2, metavar="SECONDS",
        help="of processor time for one test (default: 2)")  # fmt: skip


def run(arguments: argparse.Namespace) -> int:
    from ..repair.synthesis import synthesize

    files = (arguments.table, arguments.candidates, arguments.testcases, arguments.out)
    with progress_bar("program") as advance:
        done = synthesize(
            *files,
            _search_from(arguments),
            limit=arguments.limit,
            progress=advance,
            encoding=arguments.encoding,
        )
    say(f"Wrote {done.searched:,} rows to {arguments.out}: {done.found:,} pass the public tests.")
    if done.fates:
        say(f"{done.fates.total():,} attempts: {listed(done.fates.most_common())}.")
    if done.skipped:
        say(f"Programs skipped for having no candidates: {done.skipped:,}.")
    return 0


def listed(fates: list[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {fate.replace('_', ' ')}" for fate, count in fates)


def _search_from(arguments: argparse.Namespace) -> "SearchOptions":
    from ..repair.synthesis import SearchOptions

    without = [name for name in ("no_repair", "mark_down", "no_model") if getattr(arguments, name)]
    if arguments.model and without:
        flag = without[0].replace("_", "-")
        raise RepairforgeError(f"--model and --{flag} contradict each other. Keep one.")
    return SearchOptions(
        budget=arguments.budget,
        strategy="plain"
        if arguments.no_repair
        else "mark-down"
        if arguments.mark_down
        else "repair",
        model=arguments.model,
        beam=0 if arguments.no_model else arguments.beam,
        pseudocode=not arguments.no_pseudocode,
        rules=not arguments.no_rules,
        lessons=not arguments.no_lessons,
        time_limit=arguments.time_limit,
        workers=arguments.workers,
        cache=arguments.cache or _cache_beside(arguments.out),
        toolchain=options.toolchain_from(arguments),
    )


def _cache_beside(out: str) -> str | None:
    """A device or a remote file has no place beside it."""
    return None if "://" in out or os.path.abspath(out).startswith("/dev/") else f"{out}.cache"
