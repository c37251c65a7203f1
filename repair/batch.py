"""Repairs many programs at once."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, NamedTuple, cast

from ..compiler import Toolchain
from ..compiler.prelude import split_prelude
from ..files.program_text import refusal, restore_layout
from ..sandbox import available_cores
from ..schemas import Diagnostic, Language, RepairforgeError, normalize_text
from ..syntax.languages import guess_language
from .checker import Checker
from .model import Model
from .search import Search, SearchResult, Step

if TYPE_CHECKING:
    from ..train.predict import Proposal

Progress = Callable[[int, int], None]
# A `Compiler` keeps servers for only a few sets of headers, and a search can add a set.
_PROGRAMS_PER_GROUP, _HEADER_SETS_PER_GROUP = 32, 3


@dataclass(frozen=True, kw_only=True)
class FixOptions:
    """`model` is a training run, or None for the shipped one. A `beam` of 0 uses no model."""

    model: str | os.PathLike[str] | None = None
    beam: int = 8
    rounds: int = 5
    rules: bool = True
    link: bool = True
    workers: int | None = None
    toolchain: Toolchain = field(default_factory=Toolchain)

    def __post_init__(self) -> None:
        if self.rounds < 1 or self.beam < 0 or (self.workers is not None and self.workers < 1):
            raise RepairforgeError("rounds and workers must be at least 1, and beam at least 0.")
        if not self.beam and not self.rules:
            raise RepairforgeError("With no model and no rules, nothing can repair. Keep one.")


class Repair(NamedTuple):
    """`repaired` is None if no good repair was found; `remaining` then says what is wrong."""

    repaired: str | None
    steps: tuple[Step, ...] = ()
    remaining: Diagnostic | None = None


class _Job(NamedTuple):
    number: int
    code: str
    language: Language


def fix_code(
    code: str, language: Language | None = None, options: FixOptions | None = None
) -> Repair:
    """Repair one program. One that compiles and links already comes back as it is."""
    return fix_programs([code], [language], options)[0]


def fix_programs(
    codes: Sequence[str],
    languages: Sequence[Language | None] | None = None,
    options: FixOptions | None = None,
    progress: Progress | None = None,
) -> list[Repair]:
    """A repair for each program, in order. A language that is not given is told from the text."""
    options = options or FixOptions()
    repairs: dict[int, Repair] = {}
    jobs = []
    for number, (code, given) in enumerate(
        zip(codes, languages or [None] * len(codes), strict=True)
    ):
        if cause := refusal(code):
            repairs[number] = Repair(None, (), Diagnostic(None, None, cause))
        else:
            text = normalize_text(code)
            jobs.append(_Job(number, text.removesuffix("\n") + "\n", given or guess_language(text)))

    def record(job: _Job, outcome: SearchResult) -> None:
        repairs[job.number] = _as_repair(codes[job.number], outcome)
        if progress:
            progress(len(repairs), len(codes))

    _Batch(jobs, options, record).run()
    return [repairs[number] for number in range(len(codes))]


class _Batch:
    """Threads that each have a compiler, and take groups of programs from one queue."""

    def __init__(
        self, jobs: list[_Job], options: FixOptions, record: Callable[[_Job, SearchResult], None]
    ) -> None:
        self._options, self._record = options, record
        self._model = Model(options.model, options.beam)
        self._has_cpp = any(job.language == "cpp" for job in jobs)
        self._recording, self._stop = threading.Lock(), threading.Event()
        self._workers = options.workers or available_cores()
        self._groups: SimpleQueue[list[_Job]] = SimpleQueue()
        for group in _grouped(jobs, min(_PROGRAMS_PER_GROUP, -(-len(jobs) // self._workers))):
            self._groups.put(group)

    def run(self) -> None:
        with ThreadPoolExecutor(self._workers) as pool:
            try:
                count = min(self._workers, self._groups.qsize())
                workers = [pool.submit(self._work) for _ in range(count)]
                if self._options.model is not None:
                    self._model.load()  # A model that was named is checked, needed or not.
                elif self._has_cpp:
                    self._model.try_to_load()  # This takes no longer than g++ does to start.
                for worker in workers:
                    worker.result()
            finally:
                self._stop.set()

    def _work(self) -> None:
        try:
            with Checker(self._options.toolchain, link=self._options.link) as checker:
                while not self._stop.is_set():
                    self._repair(self._groups.get_nowait(), checker)
        except Empty:
            pass
        except BaseException:
            self._stop.set()
            raise

    def _repair(self, group: list[_Job], checker: Checker) -> None:
        """Advance the searches in step, so that the model answers them all in one batch."""
        rounds, rules = self._options.rounds, self._options.rules
        searches = {
            job: Search(checker, job.language, rounds=rounds, rules=rules).run(job.code)
            for job in group
        }
        # A generator is started by sending it None.
        answers = dict.fromkeys(group, cast("list[Proposal]", None))
        while answers:
            sites = {}
            for job, proposals in answers.items():
                if self._stop.is_set():
                    return
                checker.next_program()
                try:
                    sites[job] = searches[job].send(proposals)
                except StopIteration as finished:
                    with self._recording:
                        self._record(job, finished.value)
            answers = dict(zip(sites, self._model.propose(list(sites.values())), strict=True))


def _grouped(jobs: list[_Job], size: int) -> Iterator[list[_Job]]:
    """Programs with the same headers go together, because they share a compiler process."""
    by_headers = defaultdict(list)
    for job in jobs:
        by_headers[job.language, split_prelude(job.code)[0]].append(job)
    group: list[_Job] = []
    header_sets = set()
    for headers in sorted(by_headers):
        for job in by_headers[headers]:
            header_sets.add(headers)
            if len(group) == size or len(header_sets) > _HEADER_SETS_PER_GROUP:
                yield group
                group, header_sets = [], {headers}
            group.append(job)
    if group:
        yield group


def _as_repair(code: str, outcome: SearchResult) -> Repair:
    if outcome.remaining:
        return Repair(None, (), outcome.remaining)
    if not outcome.steps:
        return Repair(code)
    return Repair(restore_layout(code, outcome.steps[-1].code), outcome.steps)
