"""Compiles, assembles and links one program in the sandbox."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..schemas import Diagnostic
from .diagnostics import first_error
from .driver import CompilerFailedError, Driver
from .toolchain import from_stdin

# The limit on output bounds object files too, and those hold every initialised array.
LARGEST_FILE = 1 << 27
EXECUTABLE = "program"
_UNDEFINED = re.compile(r"undefined (?:reference to [`'‘](.*)['’]$|symbol: (.*))", re.MULTILINE)
_WARNING = re.compile(r"^<stdin>:(\d+):(\d+): warning: (.*)", re.MULTILINE)
_TOOL_ERROR = re.compile(r"(?:Error: |\(\.\w[^)]*\): )(?!warning)(.*)")
_EXHAUSTED = re.compile("out of memory|memory exhausted|terminated (program|with signal)")


class Link(NamedTuple):
    """No `error` means an executable. `undefined` holds the symbols that nothing defines."""

    error: Diagnostic | None
    undefined: tuple[str, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()


def link(driver: Driver, flags: Sequence[str], code: str) -> Link:
    """Raises `CompilerFailedError` if there is no verdict."""
    with driver.scratch() as folder:
        return link_in(folder, driver, (*flags, *from_stdin(driver.language)), code.encode())


def link_in(folder: Path, driver: Driver, arguments: Sequence[str], stdin: bytes) -> Link:
    """Leave the executable in `folder`, under the name `EXECUTABLE`."""
    command = [driver.path, *arguments, "-Wfatal-errors", "-lm", "-o", EXECUTABLE]
    limits = replace(driver.limits, output_bytes=LARGEST_FILE)
    outcome = driver.sandbox.run(command, folder, stdin=stdin, limits=limits)
    if outcome.exceeded == "time":
        raise CompilerFailedError.timed_out(limits.seconds)
    output = driver.readable(outcome.stderr[-driver.limits.output_bytes :])
    if outcome.status == 0:
        found = _WARNING.findall(output)
        return Link(None, (), tuple(Diagnostic(int(n), int(at), text) for n, at, text in found))
    if outcome.status == 1 and (failure := _read_failure(output)):
        return failure
    raise CompilerFailedError("compiler_crash", f"it stopped with: {output.strip()[-200:]}")


def _read_failure(output: str) -> Link | None:
    error = first_error(output)
    if error and error.line is not None:
        return Link(error)
    if symbols := tuple(dict.fromkeys(gnu or llvm for gnu, llvm in _UNDEFINED.findall(output))):
        message = f"undefined reference to ‘{symbols[0]}’"
        return Link(Diagnostic(None, None, message), symbols)
    if _EXHAUSTED.search(output):
        return None
    if complaint := _TOOL_ERROR.search(output):
        return Link(Diagnostic(None, None, complaint[1]))
    return Link(error) if error else None
