"""The `repairforge` command."""

import argparse
import importlib
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

from . import streams

# Each has NAME, a docstring, `add_arguments(parser)` and `run(arguments) -> exit status`.
_COMMANDS = (
    "corpus", "tasks", "checkout", "show", "audit", "report", "publish", "export", "scrape",
    "calibrate", "pretrain", "finetune", "fix", "evaluate", "synthesize", "translator_corpus",
    "verify",
)  # fmt: skip
_RESUMABLE = ("corpus", "tasks", "scrape", "pretrain", "finetune", "synthesize")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    try:
        streams.prepare()
        return _run(words)
    except BaseException as error:
        if not _is_interruption(error):
            raise
        if argv is None:  # The process is ending. Another Ctrl-C ends it at once, and quietly.
            signal.signal(signal.SIGINT, signal.SIG_DFL)
        resumes = bool(words) and words[0] in _RESUMABLE
        streams.tell(f"\nrepairforge: interrupted.{' Run the same command to go on.' * resumes}")
        return 128 + signal.SIGINT
    finally:
        streams.discard_unwritable()


def _run(words: list[str]) -> int:
    # Imported here, so that Ctrl-C during the slow start is handled too.
    from ..schemas import RepairforgeError, printable

    try:
        try:
            arguments = _parse(words)
            return int(arguments.run(arguments))
        finally:
            sys.stdout.flush()  # Else a failure would come at exit, where nothing explains it.
    except (RepairforgeError, OSError) as error:
        if _is_interruption(error):
            raise
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        streams.tell(printable(f"repairforge: {error}"))
        return 1


def _is_interruption(error: BaseException | None) -> bool:
    """A library that Ctrl-C stops halfway may fail with an error of its own."""
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _parse(words: list[str]) -> argparse.Namespace:
    from importlib.metadata import version

    parser = _Parser(prog="repairforge", description="Compiler errors with their repairs.")
    parser.add_argument("--version", action="version", version=version("repairforge"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in _COMMANDS:
        command = importlib.import_module(f".{name}", __package__)
        child = commands.add_parser(
            command.NAME, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        command.add_arguments(child)
        child.set_defaults(run=command.run)
    beam_options: list[str] = []
    if words[:1] in (["corpus"], ["tasks"]) and "--" in words:
        words, beam_options = words[: words.index("--")], words[words.index("--") + 1 :]
    # argparse would take the value in `--cflags -DLOCAL` for an option.
    while "--cflags" in words[:-1]:
        at = words.index("--cflags")
        words[at : at + 2] = [f"--cflags={words[at + 1]}"]
    return parser.parse_args(words, argparse.Namespace(beam_options=beam_options))
