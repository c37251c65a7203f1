"""Repairs many programs at once, on threads that each have a compiler."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby, islice
from queue import SimpleQueue
from typing import Self, TypeVar

from ..compiler.prelude import find_prelude
from ..compiler.unit import Unit
from ..files.program_text import MOST_BYTES
from ..judge.execution import ProgramTest
from ..sandbox import available_cores
from ..schemas import Language, normalize_text
from ..syntax.languages import guess_language
from .language_model import LanguageModel
from .model import Model
from .options import FixOptions as FixOptions
from .repairer import Repairer, Task
from .results import Repair as Repair

Progress = Callable[[int, int], None]
_Result = TypeVar("_Result")
_PROGRAMS_PER_GROUP = 16


def fix_code(
    code: str,
    language: Language | None = None,
    options: FixOptions | None = None,
    *,
    tests: Sequence[ProgramTest] = (),
) -> Repair:
    """Repair one program. One that compiles and links already comes back as it is."""
    return fix_programs([code], [language], options, tests=[tests])[0]


def fix_programs(
    codes: Sequence[str],
    languages: Sequence[Language | None] | None = None,
    options: FixOptions | None = None,
    progress: Progress | None = None,
    *,
    tests: Sequence[Sequence[ProgramTest]] | None = None,
) -> list[Repair]:
    """A repair for each program, in order. A language that is not given is told from the text."""
    options = options or FixOptions()
    given = zip(codes, languages or [None] * len(codes), tests or [()] * len(codes), strict=True)
    return fix_tasks([task_for(*one, options) for one in given], options, progress)


def task_for(
    code: str, language: Language | None, tests: Sequence[ProgramTest], options: FixOptions
) -> Task:
    language = language or guess_language(normalize_text(code[:MOST_BYTES]))
    return Task(options.toolchain.unit(code, language), options.link, tests)


def fix_tasks(
    tasks: Sequence[Task], options: FixOptions, progress: Progress | None = None
) -> list[Repair]:
    with Workers(options) as workers:
        return workers.map(Repairer.repair, tasks, progress)


class Workers:
    """Threads whose compilers, and whose one model, last from one `map` to the next."""

    def __init__(self, options: FixOptions) -> None:
        self._count = options.workers or available_cores()
        model = Model(options.model, options.beam)
        language_model = LanguageModel(options.endpoint) if options.endpoint else None
        self._repairers = [Repairer(options, model, language_model) for _ in range(self._count)]
        self._unused = SimpleQueue[Repairer]()
        for repairer in self._repairers:
            self._unused.put(repairer)
        self._own, self._pool = threading.local(), ThreadPoolExecutor(self._count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for repairer in self._repairers:
            repairer.checker.stop()
        self._pool.shutdown(cancel_futures=True)
        for repairer in self._repairers:
            repairer.close()

    def map(
        self,
        work: Callable[[Repairer, Task], _Result],
        tasks: Sequence[Task],
        progress: Progress | None = None,
    ) -> list[_Result]:
        """The results in order. `progress` is called on the caller's thread."""
        finished = SimpleQueue[tuple[int, _Result] | BaseException]()

        def run(group: list[int]) -> None:
            try:
                for number in group:
                    finished.put((number, work(self._repairer(), tasks[number])))
            except BaseException as failure:
                finished.put(failure)

        for group in _grouped(tasks, min(_PROGRAMS_PER_GROUP, -(-len(tasks) // self._count))):
            self._pool.submit(run, group)
        results: dict[int, _Result] = {}
        while len(results) < len(tasks):
            if isinstance(one := finished.get(), BaseException):
                raise one
            results[one[0]] = one[1]
            if progress:
                progress(len(results), len(tasks))
        return [results[number] for number in range(len(tasks))]

    def _repairer(self) -> Repairer:
        if not hasattr(self._own, "repairer"):
            self._own.repairer = self._unused.get()
        repairer: Repairer = self._own.repairer
        return repairer


def batches(items: Iterable[_Result], size: int) -> Iterator[list[_Result]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def _grouped(tasks: Sequence[Task], size: int) -> Iterator[list[int]]:
    """Programs with the same headers go together, because they share a compiler process."""

    def headers(unit: Unit) -> Unit:
        return unit.with_text(find_prelude(normalize_text(unit.text[:MOST_BYTES])).header)

    keys = [headers(task.unit) for task in tasks]
    for _, alike in groupby(sorted(range(len(tasks)), key=keys.__getitem__), keys.__getitem__):
        yield from batches(alike, size)
