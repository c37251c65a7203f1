"""Repairs many programs at once, on threads that each have a compiler."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import TypeVar

from ..compiler.pool import CompilerPool
from ..compiler.prelude import find_prelude
from ..compiler.unit import Unit
from ..files import Progress
from ..files.program_text import MOST_BYTES
from ..judge.execution import ProgramTest
from ..schemas import Language, normalize_text
from ..syntax.languages import guess_language
from .language_model import LanguageModel
from .model import Model
from .options import FixOptions
from .repairer import Repairer, Task
from .results import Repair

_Item = TypeVar("_Item")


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
    with repairers(options, run=[task.unit.text for task in tasks]) as pool:
        return map_tasks(pool, Repairer.repair, tasks, progress)


@contextmanager
def repairers(options: FixOptions, run: Iterable[object] = ()) -> Iterator[CompilerPool[Repairer]]:
    """A pool whose threads share one model and one client.

    `run` identifies the inputs, so that only this run, if it is stopped, reuses its replies.
    """
    model, language_model = Model(options.model, options.beam), None
    with ExitStack() as stack:
        if options.endpoint:
            from ..llm.client import Client  # Slow to import.

            client = stack.enter_context(Client(options.endpoint, run=("fix", *run)))
            language_model = LanguageModel(client)
        yield stack.enter_context(
            CompilerPool(
                lambda: Repairer(options, model, language_model),
                options.workers,
                interrupt=lambda repairer: repairer.checker.stop(),
            )
        )


def map_tasks(
    pool: CompilerPool[Repairer],
    work: Callable[[Repairer, Task], _Item],
    tasks: Sequence[Task],
    progress: Progress | None = None,
) -> list[_Item]:
    """Programs with the same flags and headers go together, to share a compiler process."""
    return pool.map(work, tasks, progress, group_by=_flags_and_headers)


def _flags_and_headers(task: Task) -> Unit:
    return task.unit.with_text(find_prelude(normalize_text(task.unit.text[:MOST_BYTES])).header)


def batches(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])
