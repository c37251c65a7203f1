"""Options that several commands share."""

import argparse
import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from ..compiler import Toolchain
from ..files.encoding import UTF8, encoding_named
from ..schemas import RepairforgeError

if TYPE_CHECKING:
    from ..pipeline.sources import ReadOptions


# The system's calls and timers take any number up to this.
_LARGEST = 10**9


def whole_number(least: int, most: int = _LARGEST) -> Callable[[str], int]:
    """An option's type."""

    def parse(text: str) -> int:
        with suppress(ValueError):
            if least <= int(text) <= most:
                return int(text)
        start = "above 0 and up" if least == 1 else f"from {least:,}"
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a whole number {start} to {most:,}")

    return parse


def number(least: float, most: float = _LARGEST, *, above: bool = False) -> Callable[[str], float]:
    """An option's type, which takes no `nan` or `inf`. With `above`, `least` itself is refused."""

    def parse(text: str) -> float:
        with suppress(ValueError):
            if least <= (value := float(text)) <= most and not (above and value == least):
                return value
        start = f"above {least:g} and up" if above else f"from {least:g}"
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a number {start} to {most:,.10g}")

    return parse


positive = whole_number(1)
limit = whole_number(1, 10**18)
seed = whole_number(-(2**63), 2**64 - 1)
workers = whole_number(1, 4096)
seconds = whole_number(1, 10**6)
beam = whole_number(1, 10**4)
share = number(0, 1)


def shares(text: str) -> tuple[float, ...]:
    return tuple(map(number(0), re.split("[/,:]", text)))


def add_toolchain(parser: argparse.ArgumentParser, *, dialect: bool = True) -> None:
    add = parser.add_argument_group("compiler").add_argument
    add("--cc", default="gcc", help="the C compiler (default: gcc)")
    add("--cxx", default="g++", help="the C++ compiler (default: g++)")
    add("--include", action="append", default=[], metavar="DIR", help="a folder of your headers")
    add("--timeout", type=seconds, default=20, help="seconds for one compile (default: 20)")
    add("--no-sandbox", action="store_true", help="compile unconfined; only for trusted programs")
    parser.set_defaults(std=[], cflags=[], no_fast_path=False)
    if dialect:
        add("--std", action="append", help="a dialect, once per language (default: c99, gnu++17)")
        add("--cflags", action="append", help="more compiler flags, such as '-DLOCAL -O2'")
        add("--no-fast-path", action="store_true", help="use only plain compiles")


def toolchain_from(arguments: argparse.Namespace) -> Toolchain:
    dialects = {"cxx_std" if "++" in name else "c_std": name for name in arguments.std}
    try:
        cflags = tuple(flag for flags in arguments.cflags for flag in shlex.split(flags))
    except ValueError as error:
        raise RepairforgeError(f"--cflags cannot be split into words: {error}.") from None
    return Toolchain(
        cc=arguments.cc,
        cxx=arguments.cxx,
        cflags=cflags,
        include=tuple(os.path.abspath(folder) for folder in arguments.include),
        sandbox=not arguments.no_sandbox,
        fast=not arguments.no_fast_path,
        timeout=arguments.timeout,
        **dialects,
    )


def add_encoding(parser: argparse._ActionsContainer, of: str = "the input") -> None:
    parser.add_argument("--encoding", type=_encoding, default=UTF8, metavar="NAME",
        help=f"of {of}, such as utf-16 or cp1251 (default: utf-8)")  # fmt: skip


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    add = group.add_argument
    add_encoding(group)
    add("--limit", type=limit, metavar="N", help="take only the first N records")
    add("--column", action="append", default=[], type=_mapping, metavar="FIELD=NAME",
        help="the column for code, fixed, id, language, problem, license or split")  # fmt: skip
    add("--keep-column", action="append", default=[], metavar="NAME", help="carry it in `metadata`")
    add(
        "--problem-from", metavar="REGEX", help="take `problem` from each id: group 1, or the match"
    )
    add("--license", help="the licence of programs that state none")
    add("--anonymize", action="store_true", help="hash ids and blank comments")
    add("--max-bytes", type=positive, default=1 << 16, help="of one program (default: 65536)")
    add("--max-unpacked-gb", type=number(0, above=True), default=8,
        help="GiB in one archive or compressed file (default: 8)")  # fmt: skip


def reading_from(arguments: argparse.Namespace) -> "ReadOptions":
    from ..pipeline.sources import ReadOptions

    return ReadOptions(
        columns=dict(arguments.column),
        keep_columns=tuple(arguments.keep_column),
        problem_from=arguments.problem_from,
        license=arguments.license,
        anonymize=arguments.anonymize,
        limit=arguments.limit,
        max_bytes=arguments.max_bytes,
        encoding=arguments.encoding,
        max_unpacked_bytes=int(arguments.max_unpacked_gb * 2**30),
    )


def _encoding(name: str) -> str:
    try:
        return encoding_named(name)
    except RepairforgeError as error:
        raise argparse.ArgumentTypeError(str(error).removeprefix("--encoding: ")) from None


def _mapping(text: str) -> tuple[str, str]:
    field, _, name = text.partition("=")
    if not name:
        raise argparse.ArgumentTypeError(f"{text!r} is not FIELD=NAME, such as code=submission")
    return field.lower(), name
