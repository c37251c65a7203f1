"""The baseline that a repair has to beat: delete whichever line the compiler names."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from ..compiler import CompilerFailedError, error_class
from ..compiler.prelude import split_prelude
from ..files.program_text import refusal
from ..sandbox import available_cores
from ..schemas import normalize_text, replace_line
from .batch import FixOptions
from .checker import Checker
from .rows import BrokenProgram

_CASES_PER_TASK = 200


class Baseline(NamedTuple):
    """The class of a program's first error, and what deleting made of it: None if that failed."""

    error_class: str
    repaired: str | None


def delete_lines(cases: Sequence[BrokenProgram], options: FixOptions) -> list[Baseline]:
    def run(numbers: list[int]) -> list[Baseline]:
        with Checker(options.toolchain) as checker:
            return [_delete(cases[number], checker, options.rounds) for number in numbers]

    # Neighbours with the same headers share a compiler process.
    order = sorted(range(len(cases)), key=lambda at: split_prelude(cases[at].code)[0])
    tasks = [order[at : at + _CASES_PER_TASK] for at in range(0, len(order), _CASES_PER_TASK)]
    with ThreadPoolExecutor(options.workers or available_cores()) as pool:
        results = [result for task in pool.map(run, tasks) for result in task]
    return [result for _, result in sorted(zip(order, results, strict=True))]


def _delete(case: BrokenProgram, checker: Checker, rounds: int) -> Baseline:
    if refusal(case.code):
        return Baseline("(not a program)", None)
    code, kind = normalize_text(case.code), "(no verdict)"
    checker.begin(checker.compiler.toolchain.unit(code, case.language))
    try:
        error = checker.check(code).error
        kind = error_class(error.message) if error else "(no error)"
        for _ in range(rounds):
            if not error or not error.line or error.line > code.count("\n") + 1:
                break
            code = replace_line(code, error.line, "")
            error = checker.check(code).error
    except CompilerFailedError:
        return Baseline(kind, None)
    return Baseline(kind, None if error else code)
