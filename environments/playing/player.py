"""Plays one task to its verdict: as an agent in `BuildRepair`, or else by a single prompt."""

import functools
import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from ...compiler import Toolchain
from ...compiler.pool import CompilerPool
from ...files import Warn
from ...files.patch import make_patch
from ...judge.equivalence.versions import DiffersError
from ...judge.patches import BrokenProject, PatchJudge
from ...judge.patches.answers import read_patched
from ...judge.verdicts import CANNOT_JUDGE, UNREADABLE, Verdict
from ...llm.client import Client, Message, ToolsRefusedError, UnansweredError
from ...llm.tools import Schema, ToolCall, tool_schemas
from ...pipeline.corpus.export import task_prompts
from ...pipeline.corpus.export.transcripts import ANSWERED_IN_TEXT
from ...repair.scoring.task_problems import TaskProblem
from ...sandbox import available_cores
from ...schemas import RepairforgeError
from ...schemas.tasks import Task
from ..build_repair import BuildRepair
from ..episode import Episode
from .chat import FINISHED, Chat

FAULT = "fault"
_TOOLS = tool_schemas(BuildRepair)


class _MachineError(Exception):
    """A tool failed through no fault of the model's."""


class Player:
    """For one run, from any thread. With `max_turns` None, it offers no tools."""

    def __init__(
        self,
        client: Client,
        judges: CompilerPool[PatchJudge],
        max_turns: int | None,
        toolchain: Toolchain | None,
        workers: int | None,
        warn: Warn,
    ) -> None:
        self._client, self._judges, self._toolchain, self._warn = client, judges, toolchain, warn
        self._max_turns = max_turns
        self._at_work = threading.Semaphore(workers or available_cores())
        self._switching = threading.Lock()

    def play(self, problem: TaskProblem, sample: int) -> dict[str, Any]:
        """The episode's part of a transcript. One with a verdict is not played again."""
        if (max_turns := self._max_turns) and problem.can_use_tools:
            try:
                return self._remembered(problem, sample, max_turns)
            except ToolsRefusedError as refusal:
                self._stop_using_tools(problem, refusal)
        return self._remembered(problem, sample, None)

    def _stop_using_tools(self, problem: TaskProblem, refusal: Exception) -> None:
        if not isinstance(problem.stored, Task):
            raise RepairforgeError(
                f"The endpoint takes no tools ({refusal}), and an agent export needs them. Turn on "
                "the server's tool calls, or evaluate the set of tasks itself."
            ) from None
        with self._switching:
            if self._max_turns:
                self._warn(
                    f"The endpoint takes no tools ({refusal}), so each task is asked in one "
                    "prompt, as with --no-tools."
                )
            self._max_turns = None

    def _remembered(
        self, problem: TaskProblem, sample: int, max_turns: int | None
    ) -> dict[str, Any]:
        tools: Sequence[Schema] = _TOOLS if max_turns else ()
        chat = Chat(self._client, _prompt(problem, bool(tools)), tools, sample)
        key = problem.labels.id, sample, max_turns, repr(self._toolchain), chat.messages
        return dict(
            self._client.saved.answer(
                [json.dumps(key)],
                lambda: self._played(problem.open(), chat, max_turns),
                keep=lambda played: played["equivalent"] is not None,
            )
        )

    def _played(self, task: BrokenProject, chat: Chat, max_turns: int | None) -> dict[str, Any]:
        answer: str | None = None
        try:
            if max_turns:
                ending, answer, verdict = self._as_agent(task, chat, max_turns)
            else:
                ending, answer = chat.answer_once(), chat.messages[-1]["content"]
                verdict = self._judged(task, answer)
        except UnansweredError as fault:
            ending, verdict = FAULT, Verdict(reason=f"got no reply: {fault}")
        except _MachineError as fault:
            ending, verdict = FAULT, Verdict(reason=f"{CANNOT_JUDGE}: {fault}")
        told = {"messages": chat.messages, "tools": chat.tools, "malformed": chat.malformed}
        return {
            "ending": ending,
            **verdict._asdict(),
            **chat.effort._asdict(),
            "answer": answer,
        } | told

    def _as_agent(
        self, task: BrokenProject, chat: Chat, max_turns: int
    ) -> tuple[str, str, Verdict]:
        environment = BuildRepair()
        environment.episode = episode = Episode(task, toolchain=self._toolchain)
        ending = chat.play(functools.partial(self._run, environment), max_turns)
        if not (patch := episode.patch()) and ending == FINISHED:
            text = chat.messages[-1]["content"]
            if (verdict := self._judged(task, text)).reason != UNREADABLE:
                return ANSWERED_IN_TEXT, _as_patch(task, text), verdict
        [verdict] = self._judges.map(
            lambda judge, one: judge.judge_files(task, one), [episode.files]
        )
        return ending, patch, verdict

    def _run(self, environment: BuildRepair, call: ToolCall) -> str:
        try:
            with self._at_work:
                return str(getattr(environment, call.name)(**call.keywords))
        except RepairforgeError as fault:
            raise _MachineError(fault) from None

    def _judged(self, task: BrokenProject, answer: str | None) -> Verdict:
        return self._judges.map(lambda judge, one: judge.judge(task, one), [answer])[0]


def _prompt(problem: TaskProblem, with_tools: bool) -> list[Message]:
    """An exported row's own, or else the one that `export` would write."""
    if not isinstance(task := problem.stored, Task):
        prompt = task.get("prompt") or ""
    elif with_tools:
        prompt = next(task_prompts.agent_prompts(task, _agent_template()))
    else:
        prompt = next(task_prompts.task_prompts(task, problem.open().files, _task_template()))
    return prompt if isinstance(prompt, list) else [{"role": "user", "content": str(prompt)}]


def _as_patch(task: BrokenProject, text: str) -> str:
    """The edits in a reply, as a diff. A reply that names another file stays as it is."""
    with suppress(DiffersError):
        edited = read_patched(task, text) or {}
        return make_patch({path: task.files[path] for path in edited}, edited)
    return text


_agent_template = functools.cache(lambda: task_prompts.load_agent_template(None))
_task_template = functools.cache(lambda: task_prompts.load_task_template(None))
