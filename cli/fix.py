"""Repair C and C++ files, or a JSON Lines batch, so that they compile and link."""

import argparse
import sys
from typing import TYPE_CHECKING

from ..schemas import RepairforgeError, printable
from . import options
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..repair import FixOptions
    from ..repair.in_files import FileRepair

NAME = "fix"
_PROPOSERS = {"model": "the model", "rule": "a rule", "both": "the model and a rule"}
_FEWEST_FOR_PROGRESS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="source files, or one JSON Lines file with --out")
    add("--write", action="store_true", help="edit the files in place")
    add("--out", metavar="OUT.jsonl", help="where a batch's rows go, each with `repaired`")
    add("--language", choices=("c", "cpp"), help="of files whose names do not say")
    add("--no-link", action="store_true", help="only compile: for one file of a larger program")
    add_search(parser)


def add_search(parser: argparse.ArgumentParser) -> None:
    """The options that `evaluate` shares."""
    parser.add_argument("--column", action="append", default=[], metavar="FIELD=NAME",
        help="the JSON field for code, id, language or fixed")  # fmt: skip
    add, positive = parser.add_argument_group("search").add_argument, options.positive
    add("--model", metavar="RUN", help="a training run (default: the shipped model)")
    add("--beam", type=positive, default=8, help="the model's proposals per error (default: 8)")
    add("--rounds", type=positive, default=5, help="most changes to one program (default: 5)")
    add("--no-rules", action="store_true", help="try only the model's proposals")
    add("--no-model", action="store_true", help="try only the rules' proposals; needs no torch")
    add("--workers", type=positive, help="compilers at once (default: one per core)")
    options.add_toolchain(parser)


def search_from(arguments: argparse.Namespace, *, link: bool = True) -> "FixOptions":
    from ..repair import FixOptions

    if arguments.model and arguments.no_model:
        raise RepairforgeError("--model and --no-model contradict each other. Keep one.")
    return FixOptions(
        model=arguments.model,
        beam=0 if arguments.no_model else arguments.beam,
        rounds=arguments.rounds,
        rules=not arguments.no_rules,
        link=link,
        workers=arguments.workers,
        toolchain=options.toolchain_from(arguments),
    )


def columns_from(arguments: argparse.Namespace) -> dict[str, str]:
    pairs = [text.partition("=") for text in arguments.column]
    if not all(name for _, _, name in pairs):
        raise RepairforgeError("--column takes FIELD=NAME, such as code=submission.")
    return {field.lower(): name for field, _, name in pairs}


def run(arguments: argparse.Namespace) -> int:
    from ..repair import fix_files
    from ..repair.rows import is_json_lines

    search = search_from(arguments, link=not arguments.no_link)
    if arguments.out or any(map(is_json_lines, arguments.files)):
        return _run_batch(arguments, search)
    with progress_bar("file") as advance:
        files = fix_files(
            arguments.files,
            search,
            write=arguments.write,
            language=arguments.language,
            progress=advance if len(arguments.files) >= _FEWEST_FOR_PROGRESS else None,
        )
    for file in files:
        _show(file, written=arguments.write)
    return 1 if any(file.repair.remaining for file in files) else 0


def _run_batch(arguments: argparse.Namespace, search: "FixOptions") -> int:
    from ..repair import fix_json_lines

    if len(arguments.files) > 1 or not arguments.out or arguments.write or arguments.language:
        raise RepairforgeError(
            "A batch is one JSON Lines file and --out, without --write or --language: "
            "repairforge fix IN.jsonl --out OUT.jsonl"
        )
    with progress_bar("program") as advance:
        counts = fix_json_lines(
            arguments.files[0],
            arguments.out,
            search,
            columns=columns_from(arguments),
            progress=advance,
            warn=say,
        )
    say(
        f"Wrote {sum(counts):,} rows to {arguments.out}: {counts.repaired:,} repaired, "
        f"{counts.unchanged:,} needed no repair, {counts.unrepaired:,} not repaired."
    )
    return 0


def _show(file: "FileRepair", *, written: bool) -> None:
    from ..compiler.diagnostics import Kind, parse

    steps, remaining = file.repair.steps, file.repair.remaining
    if remaining:
        place = ":".join(str(part) for part in (file.path, *remaining[:2]) if part)
        say(f"{file.path}: no good repair was found.\n{place}: error: {remaining.message}")
        if parse(remaining, "c").kind is Kind.UNDEFINED_REFERENCE:
            say("If the file is one part of a larger program, pass --no-link.")
    elif not steps:
        say(f"{file.path} needs no repair.")
    for step in steps:
        place = f"{file.path}:{step.error.line}" if step.error.line else file.path
        say(f"{place}: {step.error.message} (mended by {_PROPOSERS[step.origin]})")
    # `patch` needs the very bytes; a terminal must not be given a stranger's escape codes.
    shown = printable(file.diff.replace("\r\n", "\n")) if sys.stdout.isatty() else file.diff
    print(shown, end="", flush=True)
    if steps and written:
        say(f"Wrote {file.path}.")
