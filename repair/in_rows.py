"""`fix` for JSON Lines: a window of rows at a time, going on from where an earlier run stopped."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from ..compiler.pool import CompilerPool
from ..files import Place, Progress, Warn
from ..files.cache import Cache, cache_home
from ..files.encoding import UTF8
from ..files.json_lines import Row, read_rows, write_rows
from ..files.outputs import Outputs
from ..judge.execution import ProgramTest
from ..judge.programs import BrokenProgram
from ..schemas import Diagnostic, Drop, RepairforgeError, content_hash
from .batch import batches, map_tasks, repairers, task_for
from .options import FixOptions
from .repairer import Repairer, Task
from .reports import report
from .results import Repair
from .rows import read_cases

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
    other_inputs: Sequence[Place] = (),
) -> BatchCounts:
    """Write each row of `source` to `out` with a field `repaired`: null if it was not.

    With `details` a row also gains `repair`, with the edits, the confidence and the guesses.
    `tests` are for the rows that have none of their own. `out` may not be one of
    `other_inputs`, such as the file that held the tests.
    """
    options = options or FixOptions()
    cases = read_cases(source, columns, encoding)
    first = list(islice(cases, 1))  # An unreadable file is refused before anything is written.
    total = (
        sum(1 for _ in read_rows(source, encoding)) if progress and os.path.isfile(source) else 0
    )
    outputs = Outputs("repairs", [source, *other_inputs])
    outputs.claim(out)
    statuses, advice = Counter[str](), Counter[str | None]()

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

    run = [os.path.abspath(place) for place in (source, out)]
    with _saved_repairs(out, warn) as cache, repairers(options, run) as pool:
        work = _remembering(cache, options)
        answers = _answers(chain(first, cases), pool, work, task, advance, warn)
        write_rows(out, rows(answers), outputs)
    for sentence, count in advice.most_common(_MOST_ADVICE):
        if sentence:
            warn(f"For {count:,} of the rows: {sentence}")
    if late := statuses["out_of_time"]:
        warn(f"{late:,} programs ran out of time. A higher --max-seconds may repair them.")
    return BatchCounts(statuses["repaired"], statuses["unchanged"], statuses["declined"] + late)


def _answers(
    cases: Iterable[tuple[Row | Drop, BrokenProgram | str]],
    pool: CompilerPool[Repairer],
    work: Callable[[Repairer, Task], _Answer],
    task: Callable[[BrokenProgram], Task],
    progress: Progress,
    warn: Warn,
) -> Iterator[tuple[Row | Drop, _Answer]]:
    for window in batches(cases, _ROWS_PER_WINDOW):
        tasks = [task(case) for _, case in window if isinstance(case, BrokenProgram)]
        answers = iter(map_tasks(pool, work, tasks, progress))
        for row, case in window:
            if isinstance(case, BrokenProgram):
                yield row, next(answers)
            else:
                warn(case)
                yield row, _answer("", Repair(remaining=Diagnostic(None, None, case)))


def _remembering(cache: Cache, options: FixOptions) -> Callable[[Repairer, Task], _Answer]:
    settings = repr(replace(options, workers=None))

    def is_final(answer: _Answer) -> bool:
        """Advice may say that an endpoint gave no reply. The client saves those that it gave."""
        details = answer["repair"]
        return details["status"] != "out_of_time" and not (options.endpoint and details["advice"])

    def work(repairer: Repairer, task: Task) -> _Answer:
        answer: _Answer = cache.answer(
            (settings, repr(task)),
            lambda: _answer(task.unit.text, repairer.repair(task)),
            keep=is_final,
        )
        return answer

    return work


def _answer(code: str, repair: Repair) -> _Answer:
    return {"repaired": repair.repaired, "repair": report(code, repair)}


@contextmanager
def _saved_repairs(out: Place, warn: Warn) -> Iterator[Cache]:
    """The finished repairs, kept only if the run is stopped. Other files in their folder stay."""
    folder = _unfinished_folder(out)
    if os.path.lexists(folder) and not folder.is_dir():
        raise RepairforgeError(f"{folder} is in the way. Move it, or name another output.")
    is_kept = False
    try:
        with Cache.in_folder(folder, "repairs") as cache:
            if count := cache.count():
                warn(f"Resuming an unfinished run: reusing the {count:,} repairs in {folder}.")
            try:
                yield cache
            except BaseException:
                is_kept = cache.count() > 0
                raise
    finally:
        with suppress(OSError):
            if not is_kept:
                Cache.file_in(folder, "repairs").unlink()
                folder.rmdir()


def _unfinished_folder(out: Place) -> Path:
    """Beside the output, unless that is in a bucket or is a device."""
    name = os.fspath(out)
    if "://" in name or name.startswith("/dev/"):
        return cache_home() / "batches" / content_hash(name)
    return Path(f"{name}.unfinished")
