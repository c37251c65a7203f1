"""The pool of threads that keep compilers."""

import threading
from concurrent.futures import CancelledError

import pytest
from repairforge.compiler import Compiler, Toolchain
from repairforge.compiler.pool import CompilerPool


class Worker:
    def __init__(self):
        self.is_closed, self.interrupted = False, threading.Event()

    def close(self):
        self.is_closed = True


def test_results_keep_the_order_of_the_jobs():
    def line_of_error(compiler, blank_lines):
        return compiler.first_error(Toolchain().unit("\n" * blank_lines + "int x = y;\n", "c")).line

    reports = []
    with CompilerPool(Compiler, 2) as pool:
        lines = pool.map(line_of_error, range(6), lambda *now: reports.append(now), group_by=bool)
        assert pool.map(line_of_error, []) == []
    assert lines == [1, 2, 3, 4, 5, 6]
    assert reports == [(done, 6) for done in range(1, 7)]


def test_a_group_shares_a_worker_that_lasts_until_the_pool_is_closed():
    with CompilerPool(Worker, 2) as pool:
        first = pool.map(lambda worker, _: worker, range(20), group_by=lambda job: job % 2)
        later = pool.map(lambda worker, _: worker, range(20))
        assert len(set(first[::2])) == len(set(first[1::2])) == 1
        assert len({*first, *later}) <= 2
        assert not any(worker.is_closed for worker in first)
    assert all(worker.is_closed for worker in first + later)


def test_a_failure_stops_the_other_jobs_and_leaves_the_pool_usable():
    started = []

    def work(_, job):
        started.append(job)
        return 1 / job

    with CompilerPool(Worker, 1) as pool:
        with pytest.raises(ZeroDivisionError):
            pool.map(work, [1, 0, 2, 3])
        assert pool.map(work, [4]) == [0.25]
    assert started == [1, 0, 4]


def test_closing_interrupts_a_long_job():
    both_started, outcome = threading.Barrier(2, timeout=30), []

    def work(worker, fails):
        both_started.wait()
        if fails:
            raise KeyboardInterrupt
        outcome.append(worker.interrupted.wait(30))
        try:
            pool.worker()
        except CancelledError:
            outcome.append("cancelled")

    pool = CompilerPool(Worker, 2, interrupt=lambda worker: worker.interrupted.set())
    with pytest.raises(KeyboardInterrupt), pool:
        pool.map(work, [False, True])
    assert outcome == [True, "cancelled"]
