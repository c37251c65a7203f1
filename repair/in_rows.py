"""`fix` for JSON Lines: a window of rows at a time, going on from where an earlier run stopped."""

import os
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..files import Place, Warn
from ..files.cache import Cache, cache_home
from ..files.encoding import UTF8
from ..files.json_lines import Row, read_rows, require_writable, write_rows
from ..judge.execution import ProgramTest
from ..schemas import Diagnostic, Drop, content_hash
from .batch import Progress, Workers, batches, task_for
from .options import FixOptions
from .repairer import Repairer, Task
from .reports import report
from .results import Repair
from .rows import BrokenProgram, read_cases

# Within a window, programs with the same headers are repaired together.
_ROWS_PER_WINDOW = 512
_MOST_ADVICE = 10
_Answer = dict[str, Any]


class BatchCounts(NamedTuple):
    repaired: int
    unchanged: int
    unrepaired: int


def fix_json_lines(
    source: Place,
    out: Place,
    options: FixOptions | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
    encoding: str = UTF8,
    details: bool = False,
    tests: Sequence[ProgramTest] = (),
) -> BatchCounts:
    """Write each row of `source` to `out` with a field `repaired`: null if it was not.

    With `details` a row also gains `repair`, with the edits, the confidence and the guesses.
    `tests` are for the rows that have none of their own.
    """
    options = options or FixOptions()
    cases = read_cases(source, columns, encoding)
    cases = chain(
        list(islice(cases, 1)), cases
    )  # A file that cannot be read leaves nothing behind.
    total = (
        sum(1 for _ in read_rows(source, encoding)) if progress and os.path.isfile(source) else 0
    )
    require_writable(out)
    statuses, unfinished = Counter[str](), _unfinished_folder(out)
    advice = Counter[str | None]()
    if unfinished.exists():
        warn(f"Going on from the repairs that are kept in {unfinished}.")

    def advance(done: int, _: int) -> None:
        if progress:
            progress(statuses.total() + done, total)

    def task(case: BrokenProgram) -> Task:
        return task_for(case.code, case.language, case.tests or tests, options)

    def rows(answers: Iterable[tuple[Row | Drop, _Answer]]) -> Iterator[Row]:
        for row, answer in answers:
            statuses[answer["repair"]["status"]] += 1
            advice[answer["repair"]["advice"]] += 1
            added = answer if details else {"repaired": answer["repaired"]}
            yield ({"error": row.message} if isinstance(row, Drop) else row) | added

    with Cache.in_folder(unfinished, "repairs") as cache, Workers(options) as workers:
        work = _remembering(cache, options)
        answers = _answers(cases, workers, work, task, advance, warn)
        write_rows(out, rows(answers))
    shutil.rmtree(unfinished, ignore_errors=True)
    for sentence, count in advice.most_common(_MOST_ADVICE):
        if sentence:
            warn(f"For {count:,} of the rows: {sentence}")
    if late := statuses["out_of_time"]:
        warn(f"{late:,} programs ran out of time. A higher --max-seconds may repair them.")
    return BatchCounts(statuses["repaired"], statuses["unchanged"], statuses["declined"] + late)


def _answers(
    cases: Iterable[tuple[Row | Drop, BrokenProgram | str]],
    workers: Workers,
    work: Callable[[Repairer, Task], _Answer],
    task: Callable[[BrokenProgram], Task],
    progress: Progress,
    warn: Warn,
) -> Iterator[tuple[Row | Drop, _Answer]]:
    for window in batches(cases, _ROWS_PER_WINDOW):
        tasks = [task(case) for _, case in window if isinstance(case, BrokenProgram)]
        answers = iter(workers.map(work, tasks, progress))
        for row, case in window:
            if isinstance(case, BrokenProgram):
                yield row, next(answers)
            else:
                warn(case)
                yield row, _answer("", Repair(None, (), Diagnostic(None, None, case)))


def _remembering(cache: Cache, options: FixOptions) -> Callable[[Repairer, Task], _Answer]:
    settings = repr(replace(options, workers=None))

    def work(repairer: Repairer, task: Task) -> _Answer:
        answer: _Answer = cache.answer(
            (settings, repr(task)),
            lambda: _answer(task.unit.text, repairer.repair(task)),
            keep=lambda answer: answer["repair"]["status"] != "out_of_time",
        )
        return answer

    return work


def _answer(code: str, repair: Repair) -> _Answer:
    return {"repaired": repair.repaired, "repair": report(code, repair)}


def _unfinished_folder(out: Place) -> Path:
    """Beside the output, unless that is in a bucket or is a device."""
    name = os.fspath(out)
    if "://" in name or name.startswith("/dev/"):
        return cache_home() / "batches" / content_hash(name)
    return Path(f"{name}.unfinished")
