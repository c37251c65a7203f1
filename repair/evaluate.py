"""Scores whole repairs of broken programs: ours, or another model's."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..files import Place, Progress, Warn
from ..files.encoding import UTF8
from ..judge.panel import Panel, Repaired, read_repair
from ..judge.programs import BrokenProgram
from ..judge.verdicts import Judge, Judgement
from ..schemas import Language, RepairforgeError
from .batch import FixOptions, fix_tasks
from .rates import Rate
from .repairer import Task
from .scoring.baseline import Baseline, delete_lines
from .scoring.figures import Figures, figures_by_class

if TYPE_CHECKING:
    from ..llm.client import Endpoint


class Assessment(NamedTuple):
    """Each list has one entry for each program. `classes` are those of their first errors.

    `unreadable` counts the answers that hold no program, and no lines or diff that apply.
    """

    ids: list[str]
    answers: list[str | None]
    verdicts: list[Judgement]
    baseline: list[Judgement]
    classes: list[str]
    unreadable: int


class Scores(NamedTuple):
    """`exact` is over the programs whose author's fix is known."""

    compiles: Rate
    careful: Rate
    exact: Rate


class Evaluation(NamedTuple):
    """Classes are those of each program's first error, commonest first."""

    overall: Scores
    baseline: Scores
    by_class: dict[str, Scores]
    baseline_by_class: dict[str, Scores]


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
    from .scoring.predictions import ask_model, questions_for, read_predictions
    from .scoring.problems import choose, read_problems

    options = options or FixOptions()
    if predictions and endpoint:
        raise RepairforgeError("--predictions and --endpoint both give answers. Keep one.")
    found = read_problems(source, split, columns, encoding, warn)
    problems, every_id = choose(found, language, limit, seed)
    if not problems:
        raise RepairforgeError(f"{source} holds no {language or 'C or C++'} programs to evaluate.")
    programs = [one.program._replace(link=options.link) for one in problems]
    if endpoint and target != "line":  # The model is asked to mend every error.
        programs = [
            program if problem.prompt else program._replace(first_repair=None)
            for program, problem in zip(programs, problems, strict=True)
        ]
    ids, steps = [one.id for one in programs], _Steps(len(programs), progress)
    answers = read_predictions(predictions, ids, every_id, encoding, warn) if predictions else None

    def delete(judge: Judge, program: BrokenProgram, _: object) -> tuple[Baseline, Judgement]:
        baseline = delete_lines(judge, program, options.rounds)
        return baseline, judge.judge(program, baseline.repaired)

    with Panel(options.toolchain, options.workers) as panel:
        deleted = panel.ask(delete, [(one, None) for one in programs], steps.of(0))
        if endpoint:
            questions = questions_for(problems, [one.error for one, _ in deleted], target)
            answers = ask_model(endpoint, questions, requests, steps.of(1), warn)
        if answers is None:
            answers = _our_repairs(programs, options, steps.of(1))
            repairs: list[Repaired] = list(zip(programs, answers, strict=True))
        else:
            repairs = list(map(read_repair, programs, answers))
        verdicts = panel.judge(repairs, steps.of(2))
    if unsound := sum(one.exact is not None and one.equivalent is None for one in verdicts):
        warn(f"{unsound:,} known fixes do not compile here, so nothing is equivalent to them")
    unreadable = sum(
        answer is not None and repaired is None
        for answer, (_, repaired) in zip(answers, repairs, strict=True)
    )
    classes = [one.error_class for one, _ in deleted]
    return Assessment(ids, answers, verdicts, [one for _, one in deleted], classes, unreadable)


def evaluate_programs(
    source: Place,
    options: FixOptions | None = None,
    *,
    predictions: Place | None = None,
    columns: Mapping[str, str] | None = None,
    split: str = "test",
    language: Language | None = None,
    limit: int | None = None,
    seed: int = 0,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> Evaluation:
    """Three of the verdicts of `assess_repairs`, as rates."""
    found = assess_repairs(
        *(source, options),
        predictions=predictions,
        columns=columns,
        split=split,
        language=language,
        limit=limit,
        seed=seed,
        progress=progress,
        warn=warn,
    )

    def scores(figures: Figures) -> Scores:
        return Scores(figures.compiles, figures.careful, figures.exact)

    def by_class(verdicts: list[Judgement]) -> dict[str, Scores]:
        return {k: scores(one) for k, one in figures_by_class(verdicts, found.classes).items()}

    ours, theirs = found.verdicts, found.baseline
    overall = scores(Figures.of(ours)), scores(Figures.of(theirs))
    return Evaluation(*overall, by_class(ours), by_class(theirs))


def _our_repairs(
    programs: Sequence[BrokenProgram], options: FixOptions, progress: Progress
) -> list[str | None]:
    """`fix` is given neither the tests nor the known fix."""
    tasks = [
        Task(one.unit(options.toolchain).with_text(one.code), one.link and not one.command)
        for one in programs
    ]
    return [one.repaired for one in fix_tasks(tasks, options, progress)]


class _Steps(NamedTuple):
    """Reports the baseline, the answers and their verdicts as thirds of the programs."""

    programs: int
    progress: Progress | None

    def of(self, step: int) -> Progress:
        def advance(done: int, total: int) -> None:
            if self.progress:
                self.progress(self.programs * (step * total + done) // (3 * total), self.programs)

        return advance
