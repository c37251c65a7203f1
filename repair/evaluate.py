"""Scores whole repairs of broken programs: ours, or another model's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..compiler import Toolchain
from ..files import Place, Progress, Warn
from ..files.encoding import UTF8
from ..judge.programs import BrokenProgram, WholeProgram
from ..judge.verdicts import UNREADABLE, Judge, Verdict, judge_all, judges, server_of
from ..llm.answers import is_by_line_numbers
from ..schemas import Language, RepairforgeError
from ..syntax.languages import guess_language
from .batch import fix_tasks
from .options import FixOptions
from .repairer import Task
from .scoring.baseline import Baseline, delete_lines

if TYPE_CHECKING:
    from ..llm.client import Endpoint


class Assessment(NamedTuple):
    """Each list has one entry for each program. `classes` are those of their first errors.

    `unreadable` counts the answers that hold no program, and no lines or diff that apply.
    """

    ids: list[str]
    answers: list[str | None]
    verdicts: list[Verdict]
    baseline: list[Verdict]
    classes: list[str]
    unreadable: int


def judge_repairs(
    codes: Sequence[str],
    repairs: Sequence[str | None],
    fixes: Sequence[str | None] | None = None,
    languages: Sequence[Language | None] | None = None,
    *,
    toolchain: Toolchain | None = None,
    workers: int | None = None,
) -> list[Verdict]:
    """The verdict on each repair, which is a program or a model's reply."""
    unknown = [None] * len(codes)
    programs = [
        BrokenProgram("", code, language or guess_language(code), fixed)
        for code, fixed, language in zip(codes, fixes or unknown, languages or unknown, strict=True)
    ]
    with judges(toolchain, workers) as pool:
        return judge_all(pool, programs, repairs)


def assess_repairs(
    source: Place,
    options: FixOptions | None = None,
    *,
    predictions: Place | None = None,
    endpoint: "Endpoint | None" = None,
    target: str = "program",
    requests: int = 4,
    columns: Mapping[str, str] | None = None,
    encoding: str = UTF8,
    split: str = "test",
    language: Language | None = None,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> Assessment:
    """Every verdict on `predictions`, on the answers of `endpoint`, or else on our own repairs.

    `target` is the form of answer to ask for, with `requests` questions at a time.
    """
    # Slow to import, and `fix` has no use for them.
    from .scoring.predictions import ask_model, question_for, read_predictions
    from .scoring.problems import choose, read_problems

    options = options or FixOptions()
    if predictions and endpoint:
        raise RepairforgeError("--predictions and --endpoint both give answers. Keep one.")
    found = read_problems(source, split, columns, encoding, warn)
    problems, every_id = choose(found, language, limit, seed)
    if not problems:
        raise RepairforgeError(f"{source} holds no {language or 'C or C++'} programs to evaluate.")
    programs = [one.program._replace(link=options.link) for one in problems]
    ids, steps = [one.id for one in programs], _Steps(len(programs), progress)
    answers = read_predictions(predictions, ids, every_id, encoding, warn) if predictions else None

    def delete(judge: Judge, program: BrokenProgram) -> tuple[Baseline, Verdict]:
        baseline = delete_lines(judge, program, options.rounds)
        return baseline, judge.judge(
            _as_whole(program), baseline.repaired and WholeProgram(baseline.repaired)
        )

    with judges(options.toolchain, options.workers) as pool:
        deleted = pool.map(delete, programs, steps.of(0), group_by=server_of)
        if endpoint:
            questions = pool.map(
                lambda judge, at: question_for(judge, problems[at], deleted[at][0].error, target),
                range(len(problems)),
                group_by=lambda at: server_of(programs[at]),
            )
            answers = ask_model(endpoint, questions, requests, steps.of(1), warn)
        if answers is None:
            answers = _our_repairs(programs, options, steps.of(1))
            programs = list(map(_as_whole, programs))
        elif target != "line":
            for at, (problem, answer) in enumerate(zip(problems, answers, strict=True)):
                # An exported row says what it asked for. Of a corpus row only the answer can tell.
                is_of_corpus = programs[at].first_repair and problem.prompt is None
                if is_of_corpus and (
                    endpoint or not is_by_line_numbers(programs[at].code, answer or "")
                ):
                    programs[at] = _as_whole(programs[at])
        verdicts = judge_all(pool, programs, answers, progress=steps.of(2))
    if unsound := sum(one.exact is not None and one.equivalent is None for one in verdicts):
        warn(f"{unsound:,} known fixes do not compile here, so nothing is equivalent to them")
    unreadable = sum(
        answer is not None and verdict.reason == UNREADABLE
        for answer, verdict in zip(answers, verdicts, strict=True)
    )
    classes = [one.error_class for one, _ in deleted]
    return Assessment(ids, answers, verdicts, [one for _, one in deleted], classes, unreadable)


def _as_whole(program: BrokenProgram) -> BrokenProgram:
    """Its answer must mend every error, and not only the first."""
    return program._replace(first_repair=None)


def _our_repairs(
    programs: Sequence[BrokenProgram], options: FixOptions, progress: Progress
) -> list[str | None]:
    """`fix` is given neither the tests nor the known fix."""
    tasks = [
        Task(one.unit(options.toolchain).with_text(one.code), one.link and not one.command)
        for one in programs
    ]
    return [
        one.repaired and WholeProgram(one.repaired) for one in fix_tasks(tasks, options, progress)
    ]


class _Steps(NamedTuple):
    """Reports the baseline, the answers and their verdicts as thirds of the programs."""

    programs: int
    progress: Progress | None

    def of(self, step: int) -> Progress:
        def advance(done: int, total: int) -> None:
            if self.progress:
                self.progress(self.programs * (step * total + done) // (3 * total), self.programs)

        return advance
