"""The `repairforge` command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib.metadata import version
from typing import NoReturn

from ..schemas import RepairforgeError
from . import (
    audit,
    calibrate,
    corpus,
    evaluate,
    export,
    finetune,
    fix,
    pretrain,
    publish,
    report,
    scrape,
    show,
    synthesize,
    translator_corpus,
    verify,
)
from .output import say

# Each has NAME, a docstring, `add_arguments(parser)` and `run(arguments) -> exit status`.
_COMMANDS = (
    corpus, show, audit, report, publish, export, scrape, calibrate,
    pretrain, finetune, fix, evaluate, synthesize, translator_corpus, verify,
)  # fmt: skip
_RESUMABLE = ("corpus", "scrape", "pretrain", "finetune", "synthesize")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\nSee `{self.prog} --help`.\n")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # gcc's quotes are not ASCII.
    arguments = _parse(list(sys.argv[1:] if argv is None else argv))
    try:
        return int(arguments.run(arguments))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (RepairforgeError, OSError) as error:
        say(f"repairforge: {error}")
        return 1
    except KeyboardInterrupt:
        resumes = arguments.command in _RESUMABLE
        say(f"\nrepairforge: interrupted.{' Run the same command to go on.' * resumes}")
        return 128 + signal.SIGINT


def _parse(words: list[str]) -> argparse.Namespace:
    parser = _Parser(prog="repairforge", description="Compiler errors with their repairs.")
    parser.add_argument("--version", action="version", version=version("repairforge"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        child = commands.add_parser(
            command.NAME, help=command.__doc__, description=command.__doc__, allow_abbrev=False
        )
        command.add_arguments(child)
        child.set_defaults(run=command.run, command=command.NAME)
    beam_options: list[str] = []
    if words[:1] == [corpus.NAME] and "--" in words:
        words, beam_options = words[: words.index("--")], words[words.index("--") + 1 :]
    # argparse would take the value in `--cflags -DLOCAL` for an option.
    while "--cflags" in words[:-1]:
        at = words.index("--cflags")
        words[at : at + 2] = [f"--cflags={words[at + 1]}"]
    return parser.parse_args(words, argparse.Namespace(beam_options=beam_options))
