"""Attempts at tasks with their verdicts, and the figures that they give."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from ...files import Place, Progress, Warn
from ...judge.patches import judge_patches, patch_judges
from ...judge.verdicts import Verdict
from ..options import FixOptions
from ..rates import Rate
from .predictions import read_samples
from .task_problems import TaskChoice, TaskLabels, choose_tasks


class Effort(NamedTuple):
    """What an episode took. Tokens are sums over its turns, and None if the server counts none."""

    turns: int = 0
    tool_calls: int = 0
    bad_calls: int = 0
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Attempt(NamedTuple):
    """One answer to a task. Only one that was asked of an endpoint has `ending` and `effort`."""

    task: TaskLabels
    sample: int
    answer: str | None
    verdict: Verdict
    ending: str | None = None
    effort: Effort | None = None


class TaskFigures:
    """Over the attempts that have a verdict. Each task weighs the same, however many it has.

    The samples of one task are not independent, so an interval counts tasks and not attempts.
    """

    def __init__(self, attempts: Iterable[Attempt]) -> None:
        self.attempts = [one for one in attempts if one.verdict.is_right is not None]
        by_task = defaultdict(list)
        for one in self.attempts:
            by_task[one.task.id].append(one.verdict)
        self._verdicts = list(by_task.values())
        self.tasks = len(by_task)
        self.samples = max(map(len, self._verdicts), default=0)
        self.right = self._share(lambda one: one.is_right)
        self.wrong = self._share(lambda one: one.is_wrong)
        self.unsolved = self._share(lambda one: not one.is_right and not one.is_wrong)
        self.compiles = self._share(lambda one: one.compiles)
        self.exact = self._share(lambda one: one.exact)

    def pass_at(self, k: int) -> Rate:
        """The unbiased estimate of Chen et al. (2021), over the tasks with k attempts or more."""
        return _mean(
            1 - Fraction(math.comb(sum(not one.is_right for one in own), k), math.comb(len(own), k))
            for own in self._verdicts
            if len(own) >= k
        )

    def mean_effort(self) -> dict[str, float | None]:
        """Each field of `Effort`, for one attempt. Empty if no endpoint was asked."""
        columns = zip(*(one.effort for one in self.attempts if one.effort), strict=True)
        known = ([one for one in column if one is not None] for column in columns)
        means = (sum(counts) / len(counts) if counts else None for counts in known)
        return dict(zip(Effort._fields, means, strict=False))

    def _share(self, holds: Callable[[Verdict], bool | None]) -> Rate:
        return _mean(
            Fraction(sum(bool(holds(one)) for one in own), len(own)) for own in self._verdicts
        )


def figures_by(label: str, attempts: Sequence[Attempt]) -> dict[str, TaskFigures]:
    """`label` is a field of `TaskLabels`. Its commonest value comes first."""
    grouped = defaultdict(list)
    for one in attempts:
        grouped[getattr(one.task, label)].append(one)
    order = sorted(grouped, key=lambda name: (-len(grouped[name]), name))
    return {name: TaskFigures(grouped[name]) for name in order}


def judge_answers(
    source: Place,
    predictions: Place | None,
    choice: TaskChoice,
    options: FixOptions,
    *,
    progress: Progress | None = None,
    warn: Warn = lambda _: None,
) -> list[Attempt]:
    """The verdicts on `predictions`, or else on what `fix` makes of each task.

    A task with no answer gets one attempt, which is unsolved.
    """
    problems, every_id = choose_tasks(source, choice, warn)
    if predictions:
        ids = [one.labels.id for one in problems]
        samples = read_samples(predictions, ids, every_id, choice.encoding, warn)
    else:
        from ..builds.tasks import fix_broken_projects  # Slow to import.

        patches = fix_broken_projects([one.open() for one in problems], options, progress)
        samples, progress = [{0: patch} for patch in patches], None
    answered = [
        (problem, sample, answer)
        for problem, own in zip(problems, samples, strict=True)
        for sample, answer in own.items()
    ]
    tasks = [problem.open() for problem, _, _ in answered]
    with patch_judges(options.toolchain, options.workers) as pool:
        pool.map(lambda judge, one: judge.prepare(one), list({task.project for task in tasks}))
        verdicts = judge_patches(pool, tasks, [one for _, _, one in answered], progress=progress)
    return [
        Attempt(problem.labels, sample, answer, verdict)
        for (problem, sample, answer), verdict in zip(answered, verdicts, strict=True)
    ]


def _mean(shares: Iterable[Fraction]) -> Rate:
    listed = list(shares)
    hits = sum(listed, Fraction())
    return Rate(int(hits) if hits.denominator == 1 else float(hits), len(listed))
