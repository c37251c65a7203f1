"""Judges many repairs at once, on every core."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, Self, TypeVar

from ..compiler import Toolchain
from ..compiler.prelude import find_prelude
from ..files import Progress
from ..sandbox import available_cores
from ..schemas import Language
from ..syntax.languages import guess_language
from .programs import BrokenProgram, apply_answer
from .verdicts import Judge, Judgement

Result = TypeVar("Result")
Repaired = tuple[BrokenProgram, str | None]
_MOST_IN_A_GROUP = 100


class Verdict(NamedTuple):
    """Whether a repair compiles and links; is also careful; also equals the author's fix."""

    compiles: bool = False
    careful: bool = False
    exact: bool = False


class Panel:
    """Threads that each have a `Judge`, and keep its compilers ready between calls. Close it."""

    def __init__(
        self, toolchain: Toolchain | None = None, workers: int | None = None, *, seconds: int = 2
    ) -> None:
        self._workers = workers or available_cores()
        self._judges: dict[int, Judge] = defaultdict(lambda: Judge(toolchain, seconds=seconds))
        self._threads = ThreadPoolExecutor(self._workers)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        for judge in self._judges.values():
            judge.close()

    def judge(
        self, repairs: Sequence[Repaired], progress: Progress | None = None
    ) -> list[Judgement]:
        return self.ask(Judge.judge, repairs, progress)

    def ask(
        self,
        question: Callable[[Judge, BrokenProgram, str | None], Result],
        repairs: Sequence[Repaired],
        progress: Progress | None = None,
    ) -> list[Result]:
        """The result for each, in order. A repair that is given twice is judged once."""
        results: dict[Repaired, Result] = {}
        distinct = dict.fromkeys(repairs)
        reporting, stop = threading.Lock(), threading.Event()

        def work(group: list[Repaired]) -> None:
            judge = self._judges[threading.get_ident()]
            for repair in group:
                if stop.is_set():
                    return
                results[repair] = question(judge, *repair)
                if progress:
                    with reporting:
                        progress(len(results), len(distinct))

        size = min(_MOST_IN_A_GROUP, -(-len(distinct) // self._workers))
        try:
            list(self._threads.map(work, _grouped(list(distinct), size)))
        finally:
            stop.set()
        return [results[repair] for repair in repairs]


def judge_repairs(
    codes: Sequence[str],
    repairs: Sequence[str | None],
    fixes: Sequence[str | None] | None = None,
    languages: Sequence[Language | None] | None = None,
    *,
    toolchain: Toolchain | None = None,
    workers: int | None = None,
) -> list[Verdict]:
    """A verdict on each repair: a program, a diff or numbered lines, fenced or not."""
    unknown = [None] * len(codes)
    answered = [
        read_repair(BrokenProgram("", code, language or guess_language(code), fixed), reply)
        for code, reply, fixed, language in zip(
            codes, repairs, fixes or unknown, languages or unknown, strict=True
        )
    ]
    with Panel(toolchain, workers) as panel:
        return panel.ask(_verdict, answered)


def read_repair(program: BrokenProgram, reply: str | None) -> Repaired:
    """As a `Panel` takes it. The repair is None if there is no reply, or none that can be read."""
    return (apply_answer(program, reply) if reply else None) or (program, None)


def _verdict(judge: Judge, program: BrokenProgram, repaired: str | None) -> Verdict:
    trial = judge.trial(program, repaired)
    return Verdict(trial.compiles, trial.careful, bool(trial.exact))


def _grouped(repairs: list[Repaired], size: int) -> Iterator[list[Repaired]]:
    """Programs with the same command and headers go together, because they share a compiler."""
    by_headers = defaultdict(list)
    for program, repaired in repairs:
        header = find_prelude(program.fixed or program.code).header
        by_headers[program.language, program.command, header].append((program, repaired))
    for group in sorted(by_headers.values(), key=len, reverse=True):
        group.sort(key=lambda one: (one[0].fixed or one[0].code, find_prelude(one[1] or "").header))
        yield from (group[at : at + size] for at in range(0, len(group), size))
