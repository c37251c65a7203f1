"""The processes of a local run. Each keeps one compiler, and so its servers, from task to task."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NoReturn, Self, TypeVar, cast

from ...compiler import Compiler
from ...schemas import RepairforgeError

Task = TypeVar("Task")
Result = TypeVar("Result")
_Job = Callable[[Compiler], Iterable[Any]]
ListJobs = Callable[[Any], Iterable[Any]]
DoJob = Callable[[Any, Compiler], Iterable[Any]]
# Lists the jobs of each item and does them all, here or on a cluster. The name is the step's.
Spread = Callable[[str, Sequence[Any], ListJobs, DoJob], None]
_RESULT, _FAILURE, _END = range(3)


class Workers:
    """Forks `count` workers, which inherit `compiler`; with a count of 1 this process does it all.

    `compiler` must have no server up yet. A function for the workers yields its results, which
    arrive in any order. The standard library's pools cannot keep tasks together on one worker.
    """

    def __init__(self, count: int, compiler: Compiler) -> None:
        may_fork = not multiprocessing.current_process().daemon
        self._count, self._compiler = count if may_fork else 1, compiler
        self._processes: dict[Connection, BaseProcess] = {}

    def __enter__(self) -> Self:
        # Ctrl-C is held back until each worker has been told to leave it to this process.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            for core in _cores_for(self._count) if self._count > 1 else ():
                ours, theirs = multiprocessing.Pipe()
                process = multiprocessing.get_context("fork").Process(
                    target=_serve, args=(theirs, self._compiler, core), daemon=True
                )
                with theirs:
                    process.start()
                self._processes[ours] = process
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)
        return self

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        for connection, process in self._processes.items():
            if failure:
                process.kill()
            with connection, suppress(OSError):
                connection.send(None)
        for process in self._processes.values():
            process.join()

    def map(
        self, function: Callable[[Task], Iterable[Result]], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """A task is drawn only when a worker is free for it."""
        jobs = (partial(_without_compiler, function, task) for task in tasks)
        return self._run(lambda _: next(jobs, None))

    def map_with_compiler(
        self, function: Callable[[Task, Compiler], Iterable[Result]], tasks: Sequence[Task]
    ) -> Iterator[Result]:
        """Each worker takes a stretch of neighbouring tasks, then half of the longest one left."""
        stretches: list[deque[_Job]] = [deque() for _ in range(self._count)]
        for number, task in enumerate(tasks):
            stretches[number * self._count // len(tasks)].append(partial(function, task))

        def next_job(worker: int) -> _Job | None:
            if not (own := stretches[worker]):
                longest = max(stretches, key=len)
                own.extendleft(longest.pop() for _ in range((len(longest) + 1) // 2))
            return own.popleft() if own else None

        return self._run(next_job)

    def _run(self, next_job: Callable[[int], _Job | None]) -> Iterator[Any]:
        if not self._processes:
            while job := next_job(0):
                yield from job(self._compiler)
            return
        connections = list(self._processes)
        busy = {one for worker, one in enumerate(connections) if self._send(one, next_job(worker))}
        while busy:
            for connection in cast(list[Connection], wait(busy)):
                kind, value = self._receive(connection)
                if kind == _RESULT:
                    yield value
                elif kind == _FAILURE:
                    raise value
                elif not self._send(connection, next_job(connections.index(connection))):
                    busy.remove(connection)

    def _send(self, connection: Connection, job: _Job | None) -> bool:
        if job:
            try:
                connection.send(job)
            except ConnectionError:
                self._report_death(connection)
        return job is not None

    def _receive(self, connection: Connection) -> Any:
        try:
            return connection.recv()
        except (EOFError, OSError):
            self._report_death(connection)

    def _report_death(self, connection: Connection) -> NoReturn:
        process = self._processes[connection]
        process.join()
        status = process.exitcode or 0
        cause = signal.strsignal(-status) if status < 0 else f"status {status}"
        raise RepairforgeError(
            f"A worker process died ({cause}).\n"
            "Run the same command to go on, with fewer --workers if memory ran out."
        ) from None


def _cores_for(count: int) -> Sequence[int | None]:
    """A worker and its compilers take turns, which is quicker on one core.

    Workers are pinned only if they fill the machine, or else two runs could crowd the same cores.
    """
    cores = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []
    return cores if len(cores) == count else [None] * count


def _without_compiler(
    function: Callable[[Task], Iterable[Result]], task: Task, _: Compiler
) -> Iterable[Result]:
    return function(task)


def _serve(connection: Connection, compiler: Compiler, core: int | None) -> None:
    signal.signal(signal.SIGINT, lambda *_: None)  # Compilers would inherit SIG_IGN.
    signal.pthread_sigmask(signal.SIG_UNBLOCK, {signal.SIGINT})
    if sys.platform == "linux" and core is not None:
        os.sched_setaffinity(0, {core})
    gc.freeze()  # Else each full collection would walk, and so copy, the inherited objects.
    threading.Thread(target=_end_with_launcher, daemon=True).start()
    with compiler, suppress(EOFError, ConnectionError):
        while job := connection.recv():
            try:
                for result in job(compiler):
                    connection.send((_RESULT, result))
            except Exception as error:
                connection.send((_FAILURE, _portable(error)))
            else:
                connection.send((_END, None))


def _end_with_launcher() -> None:
    if launcher := multiprocessing.parent_process():
        launcher.join()
        os._exit(1)


def _portable(error: Exception) -> Exception:
    """The error with its traceback as a note, or a plainer one if it does not survive pickling."""
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
        is_whole = str(copy) == str(error)
    except Exception:
        is_whole = False
    if not is_whole:
        kind = RepairforgeError if isinstance(error, RepairforgeError) else RuntimeError
        copy = kind(str(error))
    copy.add_note(f"In a worker:\n{''.join(traceback.format_exception(error))}")
    return copy
