"""Verdicts on many programs at once: a runner for each thread, behind one cache."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from typing import TypeVar

from ...compiler import Toolchain
from ...compiler.driver import Driver
from ...files import Place, Progress
from ...files.cache import Cache
from ...judge.execution import ProgramRunner, ProgramTest, RunResult
from ...pipeline.sources.layouts import SPOC_PRELUDE
from ...pipeline.sources.listing import describe_headers
from ...sandbox import available_cores
from ...schemas import Diagnostic, RepairforgeError, content_hash

Job = TypeVar("Job")
Done = TypeVar("Done")
# A busy machine can bring these about, so they are tried again by the next run.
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
    """`verdict` is for the work that `map` runs."""

    def __init__(self, options: RunOptions, cache: Cache) -> None:
        self._options, self._cache = options, cache
        tools = options.toolchain
        version = Driver(tools, "cpp").version
        limits = (tools.sandbox, tools.timeout, options.time_limit)
        headers = [describe_headers(folder) for folder in tools.include_links.values()]
        self._setting = repr((version, tools.flags("cpp"), headers, *limits))
        self._runners: dict[int, ProgramRunner] = {}
        self._stop = threading.Event()

    def map(
        self, work: Callable[[Job], Done], jobs: Sequence[Job], progress: Progress | None
    ) -> list[Done]:
        """The results in the jobs' order. `progress` is called in the calling thread."""
        pool = ThreadPoolExecutor(self._options.workers or available_cores())
        self._stop.clear()
        try:
            futures = [pool.submit(self._start, work, job) for job in jobs]
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                if progress:
                    progress(done, len(jobs))
            return [future.result() for future in futures]
        finally:
            self._stop.set()
            pool.shutdown(cancel_futures=True)
            while self._runners:
                self._runners.popitem()[1].close()

    def verdict(self, code: str, tests: Sequence[ProgramTest]) -> RunResult:
        if self._stop.is_set():
            raise CancelledError
        question = ("verdict", self._setting, content_hash(repr(tests)), code)
        fate, error, test = self._cache.answer(
            question,
            lambda: self._runner().run(code, tests),
            keep=lambda result: result.fate not in _MAY_COME_FROM_LOAD,
        )
        return RunResult(fate, error and Diagnostic(*error), test)

    def _start(self, work: Callable[[Job], Done], job: Job) -> Done:
        if runner := self._runners.get(threading.get_ident()):
            runner.next_program()
        return work(job)

    def _runner(self) -> ProgramRunner:
        if (thread := threading.get_ident()) not in self._runners:
            self._runners[thread] = ProgramRunner(
                self._options.toolchain, self._options.time_limit, SPOC_PRELUDE
            )
        return self._runners[thread]
