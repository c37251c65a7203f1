"""Compiles, assembles and links one program in the sandbox."""

import functools
import re
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..sandbox import Outcome
from ..schemas import Diagnostic
from .diagnostics import (
    ParsedDiagnostic,
    parse,
    read_warnings,
    undefined_reference,
    undefined_symbols,
)
from .driver import EXECUTABLE, Driver, scratch_for
from .flags import from_stdin
from .unit import Unit

_TOOL_ERROR = re.compile(r"(?:Error: |\(\.\w[^)]*\): )(?!warning)(.*)")
_FAST_LINKERS = ("mold", "lld", "gold")


class Link(NamedTuple):
    """No `error` means an executable. `undefined` holds the symbols that nothing defines."""

    error: ParsedDiagnostic | None
    undefined: tuple[str, ...] = ()
    warnings: tuple[ParsedDiagnostic, ...] = ()
    assembly: bytes = b""


def link_source(driver: Driver, unit: Unit, folder: Path) -> Link:
    """Leave the executable in `folder`. Raises `CompilerFailedError` if there is no verdict."""
    return _verdict(driver, unit, _run_linker(driver, unit, from_stdin(unit.language), folder))


def link_assembly(driver: Driver, unit: Unit, assembly: bytes, folder: Path) -> Link:
    """As `link_source`, from the assembly that the unit was compiled to."""
    source = unit.with_text(assembly.decode(errors="surrogateescape"))
    inputs = ("-x", "assembler", "-", *(("-lstdc++",) if unit.language == "cpp" else ()))
    outcome = _run_linker(driver, source.with_flags(*_fast_linker(driver)), inputs, folder)
    if outcome.status and not undefined_symbols(driver.readable(outcome.stderr)):
        return link_source(driver, unit, folder)  # Other complaints depend on the tool.
    return _verdict(driver, unit, outcome)


def _verdict(driver: Driver, unit: Unit, outcome: Outcome) -> Link:
    output = driver.readable(outcome.stderr[-driver.limits.output_bytes :])
    if outcome.status == 0:
        return Link(None, (), read_warnings(output, unit.language))
    if outcome.status != 1 or outcome.exceeded:
        driver.give_up(outcome)
    error = driver.error_in(output, unit)
    if error and error.line is not None:
        return Link(error)
    if symbols := undefined_symbols(output):
        return Link(undefined_reference(symbols[0], unit.language), symbols)
    if driver.traits.killed.search(output) or driver.traits.out_of_memory.search(output):
        driver.give_up(outcome)
    driver.probe()  # A linker that has stopped working complains in the same way.
    if complaint := _TOOL_ERROR.search(output):
        return Link(parse(Diagnostic(None, None, complaint[1]), unit.language))
    return Link(error) if error else driver.give_up(outcome)


def _run_linker(driver: Driver, unit: Unit, inputs: Sequence[str], folder: Path) -> Outcome:
    unit = unit.with_flags("-o", EXECUTABLE)
    outcome = driver.run(unit, inputs=(*inputs, "-lm"), folder=folder, makes_file=True)
    if outcome.status == 0 and (folder / EXECUTABLE).is_file():
        (folder / EXECUTABLE).chmod(0o700)  # The sandbox does not let the linker do it.
    return outcome


@functools.lru_cache(maxsize=16)
def _fast_linker(driver: Driver) -> tuple[str, ...]:
    """The option for the fastest linker that works here. GNU ld is slow to read libstdc++."""
    for name in filter(lambda name: shutil.which(f"ld.{name}"), _FAST_LINKERS):
        trial = Unit("int main(void) { return 0; }\n", driver.language, (f"-fuse-ld={name}",))
        with scratch_for(()) as folder:
            if _run_linker(driver, trial, from_stdin(trial.language), folder).status == 0:
                return trial.flags
    return ()
