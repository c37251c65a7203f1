"""Repair C and C++ files, a project's folder or a JSON Lines batch, so that they build."""

import argparse
import json
import os
import re
import sys
from typing import TYPE_CHECKING

from ..schemas import Diagnostic, RepairforgeError, printable
from . import options
from .endpoint import add_endpoint, endpoint_from
from .output import progress_bar, say

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..judge.execution import ProgramTest
    from ..llm.client import Endpoint
    from ..repair import FixOptions
    from ..repair.results import FileRepair, Guess

NAME = "fix"
_PROPOSERS = {
    "model": "the model",
    "rule": "a rule",
    "both": "the model and a rule",
    "llm": "the language model",
}
_TEST_RESULTS = {None: "", True: ", and it passes the tests", False: ", but it fails a test"}
_FEWEST_FOR_PROGRESS, _LONGEST_SHOWN_LINE = 10, 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE|FOLDER",
        help="source files, a project's folder, or one JSON Lines file with --out")  # fmt: skip
    add("--write", action="store_true", help="edit the files in place")
    add("--out", metavar="OUT.jsonl", help="where a batch's rows go, each with `repaired`")
    add("--language", choices=("c", "cpp"), help="of files whose names do not say")
    add("--no-link", action="store_true", help="only compile, and do not link")
    add("--compile-commands", metavar="FILE|DIR",
        help="the project's compile_commands.json (default: any that is found in it)")  # fmt: skip
    add("--json", action="store_true", help="give each edit with its place and confidence")
    add("--tests", metavar="FILE|DIR",
        help="JSON rows, or .in and .out files; a repair that passes them wins")  # fmt: skip
    add_search(parser)
    add_endpoint(parser)


def add_search(parser: argparse.ArgumentParser) -> None:
    """The options that `evaluate` shares."""
    parser.add_argument("--column", action="append", default=[], metavar="FIELD=NAME",
        help="the JSON field for code, id, language or fixed")  # fmt: skip
    options.add_encoding(parser)
    add, positive = parser.add_argument_group("search").add_argument, options.positive
    add("--min-confidence", type=options.share, metavar="P",
        help="offer only what is this sure (default: 0.6, or 0.9 with --write)")  # fmt: skip
    add("--max-seconds", type=options.number(0, above=True), metavar="SECONDS",
        help="for one program (default: 30)")  # fmt: skip
    add("--model", metavar="RUN", help="a training run (default: the shipped model)")
    add("--beam", type=options.beam, default=8, help="model proposals per error (default: 8)")
    add("--rounds", type=positive, default=5, help="most changes to one program (default: 5)")
    add("--no-rules", action="store_true", help="try only the model's proposals")
    add("--no-model", action="store_true", help="try only the rules' proposals")
    add("--workers", type=options.workers, help="threads, for all work (default: one per core)")
    options.add_toolchain(parser)


def search_from(
    arguments: argparse.Namespace, *, link: bool = True, endpoint: "Endpoint | None" = None
) -> "FixOptions":
    from ..repair import FixOptions

    if arguments.model and arguments.no_model:
        raise RepairforgeError("--model and --no-model contradict each other. Keep one.")
    limits = {name: getattr(arguments, name) for name in ("min_confidence", "max_seconds")}
    return FixOptions(
        **{name: value for name, value in limits.items() if value is not None},
        model=arguments.model,
        beam=0 if arguments.no_model else arguments.beam,
        rounds=arguments.rounds,
        rules=not arguments.no_rules,
        link=link,
        any_dialect=not arguments.std,
        endpoint=endpoint,
        workers=arguments.workers,
        toolchain=options.toolchain_from(arguments),
    )


def columns_from(arguments: argparse.Namespace) -> dict[str, str]:
    pairs = [text.partition("=") for text in arguments.column]
    if not all(name for _, _, name in pairs):
        raise RepairforgeError("--column takes FIELD=NAME, such as code=submission.")
    return {field.lower(): name for field, _, name in pairs}


def run(arguments: argparse.Namespace) -> int:
    from ..files.json_lines import is_json_lines
    from ..repair import fix_files
    from ..repair.given_tests import read_tests
    from ..repair.reports import report

    if arguments.tests and arguments.no_link:
        raise RepairforgeError("--tests runs a whole program, so it cannot go with --no-link.")
    _take_folders_from_flags(arguments)
    search = search_from(arguments, link=not arguments.no_link, endpoint=endpoint_from(arguments))
    tests = read_tests(arguments.tests) if arguments.tests else ()
    if arguments.out or any(map(is_json_lines, arguments.files)):
        return _run_batch(arguments, search, tests)

    is_bar_raised = arguments.write and arguments.min_confidence is None

    def show(file: "FileRepair") -> None:
        if arguments.write and file.repair.steps:
            say(f"Wrote {file.path}.")
        if arguments.json:
            print(json.dumps({"path": file.path} | report(file.original, file.repair)), flush=True)
        elif file.repair.remaining:
            _show_refusal(file, file.repair.remaining)
            if is_bar_raised and file.repair.guesses and not file.repair.advice:
                say("--write applies what is 90% sure. --min-confidence sets another bar.")
        else:
            _show_repair(file, arguments.encoding)

    is_watched_folder = os.path.isdir(arguments.files[0]) and sys.stderr.isatty()
    is_long = is_watched_folder or len(arguments.files) >= _FEWEST_FOR_PROGRESS
    with progress_bar("file") as advance:
        files = fix_files(
            arguments.files,
            search,
            write=arguments.write,
            language=arguments.language,
            encoding=arguments.encoding,
            tests=tests,
            compile_commands=arguments.compile_commands,
            on_file=show,
            progress=advance if is_long else None,
        )
    return 1 if any(file.repair.remaining for file in files) else 0


def _take_folders_from_flags(arguments: argparse.Namespace) -> None:
    """People paste a build's flags whole, so `--cflags -Iinclude` is taken as `--include`."""
    folder = re.compile(r"""(?<!\S)-(?:I|isystem|iquote) *("[^"]+"|'[^']+'|\S+)""")
    named = (one.strip("\"'") for flags in arguments.cflags for one in folder.findall(flags))
    arguments.include = [*arguments.include, *named]
    arguments.cflags = [folder.sub("", flags) for flags in arguments.cflags]


def _run_batch(
    arguments: argparse.Namespace, search: "FixOptions", tests: "Sequence[ProgramTest]"
) -> int:
    from ..repair import fix_json_lines

    for_files = arguments.write or arguments.language or arguments.compile_commands
    if len(arguments.files) > 1 or not arguments.out or for_files:
        raise RepairforgeError(
            "A batch is one JSON Lines file and --out, without --write, --language or "
            "--compile-commands: repairforge fix IN.jsonl --out OUT.jsonl"
        )
    with progress_bar("program") as advance:
        counts = fix_json_lines(
            arguments.files[0],
            arguments.out,
            search,
            columns=columns_from(arguments),
            progress=advance,
            warn=say,
            encoding=arguments.encoding,
            details=arguments.json,
            tests=tests,
            other_inputs=[arguments.tests] if arguments.tests else [],
        )
    say(
        f"Wrote {sum(counts):,} rows to {arguments.out}: {counts.repaired:,} repaired, "
        f"{counts.unchanged:,} needed no repair, {counts.unrepaired:,} not repaired."
    )
    return 0


def _show_repair(file: "FileRepair", encoding: str) -> None:
    if not file.repair.steps:
        say(f"{file.path} needs no repair.")
        return
    for step in file.repair.steps:
        place = f"{file.path}:{step.error.line}" if step.error.line else file.path
        say(f"{place}: {step.error.message} (mended by {_PROPOSERS[step.origin]})")
    say(f"{file.path}: {_how_sure(file.repair.guesses[0])}.")
    if file.repair.advice:
        say(file.repair.advice)
    _print_diff(file.diff, encoding)


def _print_diff(diff: str, encoding: str) -> None:
    """`patch` needs the very bytes; a terminal must not be given a stranger's escape codes."""
    if sys.stdout.isatty():
        diff = printable(diff.replace("\r\n", "\n"))
    elif "@@\n".encode(encoding) == b"@@\n":  # `patch` cannot read the others, such as UTF-16.
        saved = diff.encode(encoding, "surrogateescape")
        diff = saved.decode(sys.stdout.encoding or "utf-8", "surrogateescape")
    print(diff, end="", flush=True)


def _show_refusal(file: "FileRepair", error: Diagnostic) -> None:
    from ..files.patch import file_patch
    from ..repair.reports import MOST_GUESSES

    repair = file.repair
    verdict = "the time limit ended the search" if repair.is_out_of_time else "not repaired"
    place = ":".join(str(part) for part in (file.path, error.line, error.column) if part)
    say(f"{file.path}: {verdict}.\n{place}: error: {error.message}")
    if repair.advice:
        say(repair.advice)
    for guess in repair.guesses[:MOST_GUESSES]:
        say(f"A guess, not applied; {_how_sure(guess)}:")
        patch = file_patch(file.path, file.original, guess.repaired, prefixed=False)
        for line in patch.split("\n")[2:]:
            if line.startswith(("@", "-", "+")):
                say(f"  {line.rstrip()[:_LONGEST_SHOWN_LINE]}")


def _how_sure(guess: "Guess") -> str:
    return f"confidence {min(guess.confidence, 0.99):.0%}{_TEST_RESULTS[guess.passes]}"
