"""The one pool of threads that each keep their compilers from one job to the next."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Generic, Protocol, Self, TypeVar

from ..files import Progress
from ..sandbox import available_cores


class _Closable(Protocol):
    def close(self) -> None: ...


Worker = TypeVar("Worker", bound=_Closable)
Job = TypeVar("Job")
Result = TypeVar("Result")


class CompilerPool(Generic[Worker]):
    """Each thread calls `make_worker` once: a `Compiler`, or anything that holds one. Close it.

    `interrupt` tells a worker to cut its job short, so that closing does not wait for it.
    """

    def __init__(
        self,
        make_worker: Callable[[], Worker],
        threads: int | None = None,
        *,
        interrupt: Callable[[Worker], None] = lambda _: None,
    ) -> None:
        self._make_worker, self._interrupt = make_worker, interrupt
        self._thread_count = threads or available_cores()
        self._executor = ThreadPoolExecutor(self._thread_count)
        self._workers: dict[int, Worker] = {}
        self._map_ended: dict[int, threading.Event] = {}
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._is_closed = True
        for worker in list(self._workers.values()):
            self._interrupt(worker)
        self._executor.shutdown(cancel_futures=True)
        while self._workers:
            self._workers.popitem()[1].close()

    def map(
        self,
        work: Callable[[Worker, Job], Result],
        jobs: Sequence[Job],
        progress: Progress | None = None,
        *,
        group_by: Callable[[Job], Hashable] | None = None,
        group_size: int = 16,
    ) -> list[Result]:
        """The results in the jobs' order. The first failure is raised, and no job starts after it.

        Jobs with the same `group_by` run on one thread, in order and up to `group_size` at a time.
        Group them by flags and headers, so that they share a compiler process. `progress` is
        called on the caller's thread.
        """
        finished = SimpleQueue[tuple[int, Result] | BaseException]()
        ended = threading.Event()

        def run(group: list[int]) -> None:
            self._map_ended[threading.get_ident()] = ended
            try:
                for index in group:
                    finished.put((index, work(self.worker(), jobs[index])))
            except BaseException as failure:
                finished.put(failure)  # Before the other threads' cancellations.
                ended.set()

        keys = list(map(group_by, jobs)) if group_by else range(len(jobs))
        fair_share = -(-len(jobs) // self._thread_count)
        results: dict[int, Result] = {}
        try:
            for group in _groups(keys, min(group_size, fair_share)):
                self._executor.submit(run, group)
            while len(results) < len(jobs):
                if isinstance(outcome := finished.get(), BaseException):
                    raise outcome
                results[outcome[0]] = outcome[1]
                if progress:
                    progress(len(results), len(jobs))
        finally:
            ended.set()
        return [results[index] for index in range(len(jobs))]

    def worker(self) -> Worker:
        """The worker of the calling thread, which must be running a job.

        Raises `CancelledError` once that job's `map` has ended, so a long job stops there.
        """
        thread = threading.get_ident()
        if self._is_closed or self._map_ended[thread].is_set():
            raise CancelledError
        if thread not in self._workers:
            self._workers[thread] = self._make_worker()
        return self._workers[thread]


def _groups(keys: Sequence[Hashable], size: int) -> list[list[int]]:
    """The indexes of equal keys, at most `size` together. The commonest key comes first."""
    by_key = defaultdict(list)
    for index, key in enumerate(keys):
        by_key[key].append(index)
    return [
        indexes[start : start + size]
        for indexes in sorted(by_key.values(), key=len, reverse=True)
        for start in range(0, len(indexes), size)
    ]
