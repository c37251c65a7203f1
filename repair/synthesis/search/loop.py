"""Best-first search for one program."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from ....judge.execution import Fate, RunResult
from .strategies import Plain


class Found(NamedTuple):
    """`program` is None if none passed. `fates` counts what became of the attempts."""

    program: str | None
    fates: Counter[Fate]

    @property
    def attempts(self) -> int:
        return self.fates.total()


def search(strategy: Plain, attempt: Callable[[str], RunResult], budget: int) -> Found:
    """`attempt` is the only way to the compiler, and is called at most `budget` times.

    No choice depends on the budget, so a search with a smaller one is the start of this one.
    """
    fates = Counter[Fate]()
    while fates.total() < budget and (texts := strategy.take()):
        program = strategy.sketch.source(texts)
        verdict = attempt(program)
        fates[verdict.fate] += 1
        if verdict.fate == "passed":
            return Found(program, fates)
        if verdict.error and fates.total() < budget:
            strategy.failed(texts, verdict.error)
    return Found(None, fates)
