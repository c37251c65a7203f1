"""Rewards for reinforcement learning, in the form that TRL's trainers call."""

import functools
import logging
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ..compiler import CompilerFailedError, Toolchain
from ..compiler.pool import CompilerPool
from ..files import Place
from ..judge.execution import ProgramTest
from ..judge.patches import BrokenProject, PatchJudge, judge_patches, patch_judges
from ..judge.patches.projects import TASK_FIELDS, is_exported_task
from ..judge.programs import ROW_COLUMNS, BrokenProgram, is_exported_row
from ..judge.verdicts import (
    CANNOT_JUDGE,
    DOES_NOT_BUILD,
    NOT_THE_SAME,
    UNREADABLE,
    Judge,
    Verdict,
    judge_all,
    judges,
)
from ..llm.answers import Completion, text_of
from ..llm.reasoning import ends_in_open_thinking
from ..project.checkout import in_order
from ..project.same_compiler import require_same_compiler
from ..schemas import Language, RepairforgeError
from ..syntax import spellings
from ..syntax.languages import guess_language
from .once import once_per_process
from .rows import tests_of

MOST_PARTIAL_CREDIT = 0.25
# One answer that hangs the compiler holds up a whole training step.
_TOOLCHAIN = Toolchain(timeout=10)
_LOGGED_REASONS = (UNREADABLE, DOES_NOT_BUILD, NOT_THE_SAME, CANNOT_JUDGE)
_OPTIONAL_COLUMNS = ("id", "target", "context", "error_line", "mistakes", "compiler")
_Broken = TypeVar("_Broken", BrokenProgram, BrokenProject)
_Rows = dict[int, dict[str, Any]]
_log = logging.getLogger(__name__)


def corpus_reward(
    prompts: object = None,
    completions: Sequence[Completion] = (),
    *,
    partial_credit: float = 0.0,
    toolchain: Toolchain | None = None,
    export: Place | None = None,
    log_metric: Callable[[str, float], object] | None = None,
    log_extra: Callable[[str, list[str]], object] | None = None,
    **columns: Any,
) -> list[float | None]:
    """1 for each answer that is equivalent to its row's or its task's true fix, else 0.

    `columns` are those of `export --format rl`, as lists; other keywords are ignored. A row of
    another data set, or one that this machine cannot judge, gets None. A careful repair that is not
    equivalent earns `partial_credit`. `log_metric` gets the share of each reason for a 0, and
    `log_extra` each answer's reason. `export` is the export's folder, if it cannot be found.
    """
    require_partial_credit(partial_credit)
    rows, tasks = _own_rows(columns, len(completions))
    answers = _answers(prompts, completions)
    asked = ("equivalent", "careful") if partial_credit else ("equivalent",)
    panel = _panel(toolchain)
    folder = os.fspath(export) if export else None
    verdicts = panel.judge_rows(rows, folder, answers, asked)
    verdicts |= panel.judge_tasks(tasks, folder, answers, asked)
    reasons = [verdicts.get(at, Verdict()).reason or "" for at in range(len(answers))]
    if log_metric:
        for reason in _LOGGED_REASONS:
            share = sum(one.startswith(reason) for one in reasons) / max(len(verdicts), 1)
            log_metric(f"corpus_reward/{reason.replace(' ', '_')}", share)
    if log_extra:
        log_extra("reason", reasons)
    return [_reward(verdicts.get(at, Verdict()), partial_credit) for at in range(len(answers))]


def require_partial_credit(partial_credit: float) -> None:
    if not 0 <= partial_credit <= MOST_PARTIAL_CREDIT:
        raise RepairforgeError(f"partial_credit must be from 0 to {MOST_PARTIAL_CREDIT}.")


def repair_rewards(
    codes: Sequence[str],
    completions: Sequence[Completion],
    languages: Sequence[Language | None] | None = None,
    *,
    tests: Sequence[object] | None = None,
    toolchain: Toolchain | None = None,
) -> list[float]:
    """1 for a careful repair that passes any `tests` that its program has, else 0.

    It is a filter for programs whose fix is not known: a wrong change can be careful.
    """
    unknown = [None] * len(codes)
    programs = [
        BrokenProgram("", code, language or guess_language(code), tests=_tests(given))
        for code, language, given in zip(codes, languages or unknown, tests or unknown, strict=True)
    ]
    pool = _panel(toolchain).pool
    programs = pool.map(_linked_if_whole, programs)
    verdicts = judge_all(pool, programs, list(map(text_of, completions)), ("careful", "passes"))
    return [float(bool(one.careful) and one.passes is not False) for one in verdicts]


class _Panel:
    """Judges that keep their compilers from one training step to the next."""

    def __init__(self, toolchain: Toolchain | None) -> None:
        self.pool: CompilerPool[Judge] = judges(toolchain or _TOOLCHAIN)
        # A project's whole source may need the default time, which it had when the task was made.
        self._patch_pool = patch_judges(toolchain)
        self._has_judged = False
        self._faults_told: set[str] = set()
        # A later batch may be in the other language, so both compilers are tried now.
        languages: tuple[Language, ...] = ("c", "cpp")
        self.pool.map(Judge.prepare, [BrokenProgram("", "", one) for one in languages])

    def judge_rows(
        self, rows: _Rows, export: str | None, answers: list[str | None], asked: Sequence[str]
    ) -> dict[int, Verdict]:
        prepared = self.pool.map(functools.partial(_prepared, export), list(rows.values()))
        judge = functools.partial(judge_all, self.pool, asked=asked)
        return self._verdicts(rows, dict(zip(rows, prepared, strict=True)), answers, judge)

    def judge_tasks(
        self, rows: _Rows, export: str | None, answers: list[str | None], asked: Sequence[str]
    ) -> dict[int, Verdict]:
        prepared = self._patch_pool.map(
            functools.partial(_prepared_task, export), list(rows.values())
        )
        judge = functools.partial(judge_patches, self._patch_pool, asked=asked)
        return self._verdicts(rows, dict(zip(rows, prepared, strict=True)), answers, judge)

    def _verdicts(
        self,
        rows: Mapping[int, Mapping[str, Any]],
        prepared: Mapping[int, _Broken | RepairforgeError],
        answers: list[str | None],
        judge: Callable[[list[_Broken], list[str | None]], list[Verdict]],
    ) -> dict[int, Verdict]:
        programs: dict[int, _Broken] = {
            at: one for at, one in prepared.items() if not isinstance(one, RepairforgeError)
        }
        faults = {at: one for at, one in prepared.items() if isinstance(one, RepairforgeError)}
        if faults and not programs and not self._has_judged:
            raise next(iter(faults.values()))  # The whole export is likely to be like this.
        self._has_judged |= bool(programs)
        judged = judge(list(programs.values()), [answers[at] for at in programs])
        verdicts = dict(zip(programs, judged, strict=True))
        verdicts |= {at: Verdict(reason=f"{CANNOT_JUDGE}: {fault}") for at, fault in faults.items()}
        for at, verdict in verdicts.items():
            if verdict.equivalent is None and verdict.reason not in self._faults_told:
                self._faults_told.add(verdict.reason or "")
                _log.warning("Row %r %s. It earns None.", rows[at].get("id"), verdict.reason)
        return verdicts


_panel = once_per_process(_Panel)


def _prepared(
    export: str | None, judge: Judge, row: Mapping[str, Any]
) -> BrokenProgram | RepairforgeError:
    """The error if this machine lacks the row's compiler or headers."""
    try:
        inspector, _ = judge.prepare(program := BrokenProgram.of_exported(row, export))
    except RepairforgeError as fault:
        return fault
    require_same_compiler(row.get("compiler"), inspector.compiler.driver(program.language))
    return program


def _prepared_task(
    export: str | None, judge: PatchJudge, row: Mapping[str, Any]
) -> BrokenProject | RepairforgeError:
    """The error if this machine lacks the task's compiler or project, or its fix does not fit."""
    try:
        inspector = judge.prepare((task := BrokenProject.of_exported(row, export)).project)
        task.files  # noqa: B018
    except RepairforgeError as fault:
        return fault
    language = in_order(task.project.codebase.steps, task.first_source)[0].language
    require_same_compiler(row.get("compiler"), inspector.compiler.driver(language))
    return task


def _reward(verdict: Verdict, partial_credit: float) -> float | None:
    if verdict.equivalent is None:
        return None
    return 1.0 if verdict.equivalent else partial_credit * bool(verdict.careful)


def _own_rows(columns: Mapping[str, Any], count: int) -> tuple[_Rows, _Rows]:
    """The rows and the tasks, by their place in the batch. A mixed data set has others too."""
    needed = (*TASK_FIELDS, "context") if "fix_patch" in columns else ROW_COLUMNS
    if missing := [name for name in needed if name not in columns]:
        raise RepairforgeError(
            f"corpus_reward needs the column {missing[0]!r}. Train on `export --format rl`, "
            "and leave remove_unused_columns off."
        )
    names = [name for name in (*ROW_COLUMNS, *TASK_FIELDS, *_OPTIONAL_COLUMNS) if name in columns]
    for name in names:
        if isinstance(columns[name], str) or len(columns[name]) != count:
            raise RepairforgeError(f"{name} must be a list with one value for each completion.")
    rows = {at: {name: columns[name][at] for name in names} for at in range(count)}
    tasks = {at: row for at, row in rows.items() if is_exported_task(row)}
    return {at: row for at, row in rows.items() if is_exported_row(row)}, tasks


def _answers(prompts: object, completions: Sequence[Completion]) -> list[str | None]:
    """A prompt that opens the model's reasoning makes all of an unclosed reply a draft."""
    answers = list(map(text_of, completions))
    if isinstance(prompts, Sequence) and len(prompts) == len(answers):
        for at, (prompt, answer) in enumerate(zip(prompts, answers, strict=True)):
            if answer and isinstance(prompt, str) and ends_in_open_thinking(prompt):
                answers[at] = f"<think>{answer}"
    return answers


def _tests(given: object) -> tuple[ProgramTest, ...]:
    tests = tests_of(given)
    if given and given != "[]" and not tests:
        raise RepairforgeError("A program's tests are a list of `input` and `output`, as text.")
    return tests


def _linked_if_whole(judge: Judge, program: BrokenProgram) -> BrokenProgram:
    """One with no `main` is part of a larger program, unless that is its only fault."""
    if "main" in spellings(program.code):
        return program
    inspector, unit = judge.prepare(program)
    try:
        has_error = inspector.first_error(unit.with_text(program.code)) is not None
    except CompilerFailedError:
        has_error = True
    return program._replace(link=not has_error)
