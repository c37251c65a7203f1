"""Builds a program and runs it on tests, all in the sandbox."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ..compiler import Compiler, CompilerFailedError, Toolchain, Unit
from ..compiler.driver import EXECUTABLE, Driver
from ..sandbox import Limits, Outcome
from ..schemas import Diagnostic, RepairforgeError

Fate = Literal[
    "passed",
    "compile_error",
    "compiler_gave_up",
    "wrong_answer",
    "crash",
    "time_limit",
    "output_limit",
]
# Processor time is what is limited, so that a busy machine changes no verdict. This ends a sleeper.
_WALL_TIME_FACTOR = 5
_SPARE_OUTPUT = 1 << 20
_ECHO = "int main() { std::string word; std::cin >> word; std::cout << word; }\n"


class ProgramTest(NamedTuple):
    given: bytes
    expected: bytes


class RunResult(NamedTuple):
    """`error` comes with a compile error; `test` is the first test that failed, from 1."""

    fate: Fate
    error: Diagnostic | None = None
    test: int | None = None


class ProgramRunner:
    """Use one per thread, and close it. `seconds` is the processor time for one test."""

    def __init__(self, toolchain: Toolchain, seconds: int, prelude: str) -> None:
        self._compiler, self._seconds, self._prelude = Compiler(toolchain), seconds, prelude
        self._is_proven = False

    def next_program(self) -> None:
        self._compiler.next_program()

    def close(self) -> None:
        self._compiler.close()

    def run(self, code: str, tests: Sequence[ProgramTest]) -> RunResult:
        """It stops at the first test that fails."""
        if not self._is_proven:
            self._prove()
        return self._run(code, tests)

    def _prove(self) -> None:
        """A machine that can run nothing must not look like a search that finds nothing."""
        fate, error, _ = self._run(self._prelude + _ECHO, [ProgramTest(b"echo\n", b"echo\n")])
        if fate != "passed":
            cause = error.message if error else fate
            raise RepairforgeError(
                f"A correct program cannot be built and run here: {cause}."
                "\nCheck that --cxx has <bits/stdc++.h>, and that TMPDIR allows programs to run."
            )
        self._is_proven = True

    def _run(self, code: str, tests: Sequence[ProgramTest]) -> RunResult:
        unit = self._compiler.toolchain.unit(code, "cpp")
        return run_tests(self._compiler, unit, tests, self._seconds)


def run_tests(
    compiler: Compiler, unit: Unit, tests: Sequence[ProgramTest], seconds: int
) -> RunResult:
    """Build the unit and run it sealed, up to the first test that fails."""
    with compiler.scratch(unit) as folder:
        try:
            if error := compiler.build(unit, folder):
                return RunResult("compile_error", error)
        except CompilerFailedError:
            return RunResult("compiler_gave_up")
        return run_built(compiler.driver(unit.language), folder, tests, seconds)


def run_built(
    driver: Driver, folder: Path, tests: Iterable[ProgramTest], seconds: int
) -> RunResult:
    """As `run_tests`, of the executable that `driver` has left in `folder`."""
    program = folder / EXECUTABLE
    sandbox = driver.sealed(program)
    for number, test in enumerate(tests, 1):
        limits = Limits(
            seconds=_WALL_TIME_FACTOR * seconds,
            processor_seconds=seconds,
            output_bytes=2 * len(test.expected) + _SPARE_OUTPUT,
        )
        outcome = sandbox.run([str(program)], folder, stdin=test.given, limits=limits)
        if (fate := _fate(outcome, test)) != "passed":
            return RunResult(fate, test=number)
    return RunResult("passed")


def _fate(outcome: Outcome, test: ProgramTest) -> Fate:
    if outcome.exceeded:
        return "time_limit" if outcome.exceeded == "time" else "output_limit"
    if outcome.status:
        return "crash"
    return "passed" if outcome.stdout.split() == test.expected.split() else "wrong_answer"
