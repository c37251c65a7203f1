"""The part of `evaluate` that is for tasks: its options, and where the attempts come from."""

import argparse
import datetime
from collections.abc import Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from ..schemas import RepairforgeError
from .endpoint import endpoint_from
from .fix import search_from
from .options import toolchain_from, whole_number
from .output import progress_bar, say

if TYPE_CHECKING:
    from ..files.outputs import Outputs
    from ..repair.scoring.tasks import Attempt

_OF_EPISODES = ("max_turns", "samples", "transcripts")
OF_TASKS = (*_OF_EPISODES, "no_tools", "origin", "after")
_MAX_TURNS = 30


def add_task_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("tasks, which --endpoint plays as an agent").add_argument
    add("--max-turns", type=whole_number(1, 10**4), metavar="N",
        help=f"replies in one episode (default: {_MAX_TURNS})")  # fmt: skip
    add("--samples", type=whole_number(1, 1024), metavar="K",
        help="episodes of each task, for pass@k; over 1, --temperature defaults to 1")  # fmt: skip
    add("--transcripts", metavar="OUT.jsonl", help="write each episode's chat, for `export`")
    add("--no-tools", action="store_true", help="ask for a patch in one prompt, with excerpts")
    add("--origin", choices=("synthetic", "replayed", "real"), action="append",
        help="take only these tasks; may be repeated")  # fmt: skip
    add("--after", type=_day, metavar="YYYY-MM-DD", help="take only tasks from later commits")


def run_on_tasks(arguments: argparse.Namespace, outputs: Mapping[str, "Outputs"]) -> int:
    from ..files.json_lines import write_rows
    from .task_figures import as_json, as_text

    attempts = _attempts(arguments, outputs["transcripts"])
    has_samples = any(one.sample for one in attempts)

    def named(attempt: "Attempt") -> dict[str, Any]:
        return {"id": attempt.task.id} | ({"sample": attempt.sample} if has_samples else {})

    if arguments.verdicts:
        rows = (named(one) | one.verdict._asdict() for one in attempts)
        write_rows(arguments.verdicts, rows, outputs["verdicts"])
    if arguments.answers:
        rows = (named(one) | {"completion": one.answer} for one in attempts)
        write_rows(arguments.answers, rows, outputs["answers"])
    if unjudged := [one.verdict.reason for one in attempts if one.verdict.is_right is None]:
        say(f"{len(unjudged):,} attempts are left out of the figures. The first {unjudged[0]}")
    print(as_json(attempts) if arguments.json else as_text(attempts, arguments.classes))
    return 0


def refuse_options(arguments: argparse.Namespace, names: tuple[str, ...], why: str) -> None:
    if given := [name for name in names if getattr(arguments, name)]:
        raise RepairforgeError(f"--{given[0].replace('_', '-')} {why}. Leave it out.")


def _attempts(arguments: argparse.Namespace, transcripts: "Outputs") -> list["Attempt"]:
    from ..files.json_lines import writing_rows
    from ..repair.scoring.task_problems import TaskChoice
    from ..repair.scoring.tasks import judge_answers

    names = ("split", "language", "after", "limit", "seed", "encoding")
    given = {name: getattr(arguments, name) for name in names}
    choice = TaskChoice(origins=arguments.origin or (), **given)
    samples = arguments.samples or 1
    endpoint = endpoint_from(arguments, default_temperature=float(samples > 1))
    if arguments.predictions and endpoint:
        raise RepairforgeError("--predictions and --endpoint both give answers. Keep one.")
    with progress_bar("episode" if endpoint else "task") as advance, ExitStack() as files:
        reporting: dict[str, Any] = {"progress": advance, "warn": say}
        if not endpoint:
            refuse_options(arguments, _OF_EPISODES, "is for --endpoint")
            options = search_from(arguments)
            return judge_answers(
                arguments.source, arguments.predictions, choice, options, **reporting
            )

        from ..environments.playing.runs import play_tasks

        if arguments.transcripts:
            reporting["save"] = files.enter_context(
                writing_rows(arguments.transcripts, transcripts)
            )
        return play_tasks(
            arguments.source,
            endpoint,
            choice,
            max_turns=None if arguments.no_tools else arguments.max_turns or _MAX_TURNS,
            samples=samples,
            requests=arguments.requests,
            toolchain=toolchain_from(arguments),
            workers=arguments.workers,
            **reporting,
        )


def _day(text: str) -> datetime.date:
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text[:40]!r} is not a day such as 2024-05-31") from None
