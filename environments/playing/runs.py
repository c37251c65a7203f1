"""Plays many tasks at once, and writes their transcripts."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any

from ...compiler import Toolchain
from ...files import Place, Progress, Warn
from ...judge.patches import patch_judges
from ...judge.verdicts import Verdict
from ...llm.client import Client, Endpoint
from ...pipeline.corpus.export.transcripts import ANSWERED_IN_TEXT, FORMAT_VERSION
from ...repair.scoring.task_problems import TaskChoice, TaskLabels, choose_tasks
from ...repair.scoring.tasks import Attempt, Effort
from ...schemas import RepairforgeError
from ..episode import Episode
from .chat import CONTEXT_FULL, CUT_OFF
from .player import FAULT, Player

_CURES = {
    CUT_OFF: "ended in a reply that was cut off; raise --max-tokens",
    CONTEXT_FULL: "filled the model's context, and were judged as they stood",
}


def play_tasks(
    source: Place,
    endpoint: Endpoint,
    choice: TaskChoice,
    *,
    max_turns: int | None,
    samples: int = 1,
    requests: int = 4,
    toolchain: Toolchain | None = None,
    workers: int | None = None,
    save: Callable[[Mapping[str, Any]], object] = lambda _: None,
    progress: Progress = lambda done, total: None,
    warn: Warn = lambda _: None,
) -> list[Attempt]:
    """`samples` episodes of each task, `requests` at a time. `save` gets each one's transcript.

    With `max_turns` None, a task is one prompt and one answer.
    """
    problems, _ = choose_tasks(source, choice, warn)
    if not max_turns and problems[0].needs_tools:
        raise RepairforgeError(
            "An agent export needs tools. For --no-tools, name the set of tasks."
        )
    for one in {(one.compiler, one.labels.language): one for one in problems}.values():
        Episode(one.open(), one.compiler, toolchain)  # It checks the compiler, before any cost.
    episodes = [(problem, sample) for problem in problems for sample in range(samples)]
    attempts, has_tools = [], False
    with patch_judges(toolchain, workers) as judges:
        client = Client(endpoint, run=("evaluate", [one.labels.id for one in problems]))
        player = Player(client, judges, max_turns, toolchain, workers, warn)
        with client, ThreadPool(requests) as threads:  # Its threads do not hold up an interrupt.
            results = threads.imap(lambda episode: player.play(*episode), episodes)
            for (problem, sample), played in zip(episodes, results, strict=True):
                about = {**problem.labels._asdict(), "sample": sample, "model": endpoint.model}
                save({"format_version": FORMAT_VERSION, **about, **played})
                attempts.append(_attempt(problem.labels, sample, played))
                has_tools |= bool(played["tools"])
                progress(len(attempts), len(episodes))
            _tell_about(attempts, has_tools, client.can_resume, warn)
    return attempts


def _attempt(task: TaskLabels, sample: int, played: Mapping[str, Any]) -> Attempt:
    verdict = Verdict(*(played[name] for name in Verdict._fields))
    effort = Effort(*(played[name] for name in Effort._fields))
    return Attempt(task, sample, played["answer"], verdict, played["ending"], effort)


def _tell_about(attempts: Sequence[Attempt], has_tools: bool, can_resume: bool, warn: Warn) -> None:
    endings = Counter(one.ending for one in attempts)
    if endings.keys() == {FAULT}:  # Raised here, so that earlier transcripts are not replaced.
        raise RepairforgeError(
            f"No episode could be scored. The first {attempts[0].verdict.reason}"
        )
    for ending, cure in _CURES.items():
        if endings[ending]:
            warn(f"{endings[ending]:,} episodes {cure}.")
    if endings[ANSWERED_IN_TEXT]:
        warn(f"{endings[ANSWERED_IN_TEXT]:,} episodes gave their patch as text, which was judged.")
    efforts = [one.effort for one in attempts if one.effort and one.effort.turns]
    if has_tools and efforts and not any(one.tool_calls for one in efforts):
        warn(
            "The model called no tool. Its server may drop them, or need a parser for its calls. "
            "--no-tools shows it the code in the prompt."
        )
    if can_resume:
        warn("Some episodes were stopped by the server. Run this again to finish only those.")
