"""Verdicts on many programs at once: a runner for each thread, behind one cache."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Self, TypeVar

from ...compiler import Toolchain
from ...compiler.driver import Driver
from ...compiler.pool import CompilerPool
from ...files import Place, Progress
from ...files.cache import Cache
from ...judge.execution import ProgramRunner, ProgramTest, RunResult
from ...pipeline.sources.layouts import SPOC_PRELUDE
from ...pipeline.sources.listing import describe_headers
from ...schemas import Diagnostic, RepairforgeError, content_hash

Job = TypeVar("Job")
Done = TypeVar("Done")
# A busy machine can cause these, so they are not cached.
_MAY_COME_FROM_LOAD = ("compiler_gave_up", "time_limit")


@dataclass(frozen=True, kw_only=True)
class RunOptions:
    """`time_limit` is the seconds of processor time for one test. `cache` names a file."""

    time_limit: int = 2
    cache: Place | None = None
    workers: int | None = None
    toolchain: Toolchain = field(default_factory=Toolchain)

    def __post_init__(self) -> None:
        if self.time_limit < 1 or (self.workers is not None and self.workers < 1):
            raise RepairforgeError("time_limit and workers must be at least 1.")


class Attempts:
    """Call `verdict` from the work that `map` runs. Use it in a `with` block."""

    def __init__(self, options: RunOptions, cache: Cache) -> None:
        self._cache = cache
        tools = options.toolchain
        version = Driver(tools, "cpp").version
        limits = (tools.sandbox, tools.timeout, options.time_limit)
        headers = [describe_headers(folder) for folder in tools.include_links.values()]
        self._setting = repr((version, tools.flags("cpp"), headers, *limits))
        self._pool = CompilerPool(
            lambda: ProgramRunner(tools, options.time_limit, SPOC_PRELUDE), options.workers
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()

    def map(
        self, work: Callable[[Job], Done], jobs: Sequence[Job], progress: Progress | None
    ) -> list[Done]:
        def start(runner: ProgramRunner, job: Job) -> Done:
            runner.next_program()
            return work(job)

        return self._pool.map(start, jobs, progress)

    def verdict(self, code: str, tests: Sequence[ProgramTest]) -> RunResult:
        runner = self._pool.worker()
        question = ("verdict", self._setting, content_hash(repr(tests)), code)

        def run() -> tuple[str, object, int | None]:
            fate, error, test = runner.run(code, tests)
            return fate, error and [error.line, error.column, error.message], test

        fate, error, test = self._cache.answer(
            question, run, keep=lambda result: result[0] not in _MAY_COME_FROM_LOAD
        )
        return RunResult(fate, error and Diagnostic(*error), test)
