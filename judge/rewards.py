"""Rewards for reinforcement learning, in the form that TRL's trainers call."""

import functools
import os
from collections.abc import Mapping, Sequence
from typing import Any

from ..compiler import Toolchain
from ..llm.answers import Completion, text_of
from ..schemas import Language, RepairforgeError
from ..syntax import spellings
from ..syntax.languages import guess_language
from .panel import Panel, read_repair
from .programs import ROW_COLUMNS, BrokenProgram
from .verdicts import Judge

MOST_PARTIAL_CREDIT = 0.25
# One answer that hangs the compiler holds up a whole training step.
_TOOLCHAIN = Toolchain(timeout=10)


def corpus_reward(
    prompts: object = None,
    completions: Sequence[Completion] = (),
    *,
    partial_credit: float = 0.0,
    toolchain: Toolchain | None = None,
    **columns: Any,
) -> list[float]:
    """1 for each answer that is equivalent to its row's correct program, else 0.

    `columns` are those of `export --format rl`, as lists; other keywords are ignored. A careful
    repair that is not equivalent earns `partial_credit`, which is at most 0.25.
    """
    if not 0 <= partial_credit <= MOST_PARTIAL_CREDIT:
        raise RepairforgeError(f"partial_credit must be from 0 to {MOST_PARTIAL_CREDIT}.")
    programs = _programs(columns, len(completions))
    repairs = [read_repair(*pair) for pair in zip(programs, map(text_of, completions), strict=True)]

    def reward(judge: Judge, program: BrokenProgram, repaired: str | None) -> float:
        trial = judge.trial(program, repaired)
        if repaired is None or repaired == program.fixed:
            return float(repaired is not None)
        # A second trial, in case a busy machine was what kept the correct program from compiling.
        if (
            trial.equivalent is None
            and (trial := judge.trial(program, repaired)).equivalent is None
        ):
            raise RepairforgeError(
                f"The correct program of row {program.id!r} does not compile here by "
                f"`{program.command}`.\nUse the compiler that made the corpus."
            )
        return 1.0 if trial.equivalent else partial_credit * bool(partial_credit and trial.careful)

    return _panel(toolchain or _TOOLCHAIN, os.getpid()).ask(reward, repairs)


def repair_rewards(
    codes: Sequence[str],
    completions: Sequence[Completion],
    languages: Sequence[Language | None] | None = None,
    *,
    toolchain: Toolchain | None = None,
) -> list[float]:
    """1 for a careful repair, else 0. It is for programs whose fix is not known."""
    repairs = [
        read_repair(BrokenProgram("", code, language or guess_language(code)), text_of(completion))
        for code, completion, language in zip(
            codes, completions, languages or [None] * len(codes), strict=True
        )
    ]
    return _panel(toolchain or _TOOLCHAIN, os.getpid()).ask(_careful_reward, repairs)


def _careful_reward(judge: Judge, program: BrokenProgram, repaired: str | None) -> float:
    if repaired and "main" not in spellings(program.code):
        # It is part of a larger program, unless the missing `main` is its only fault.
        part = program._replace(link=False)
        program = program if judge.trial(part, program.code).compiles else part
    return float(judge.trial(program, repaired).careful)


def _programs(columns: Mapping[str, Any], count: int) -> list[BrokenProgram]:
    if missing := [name for name in ROW_COLUMNS if name not in columns]:
        raise RepairforgeError(
            f"corpus_reward needs the column {missing[0]!r}. Train on `export --format rl`, "
            "and leave remove_unused_columns off."
        )
    names = [name for name in (*ROW_COLUMNS, "id", "target", "context") if name in columns]
    for name in names:
        if isinstance(columns[name], str) or len(columns[name]) != count:
            raise RepairforgeError(f"{name} must be a list with one value for each completion.")
    rows = ({name: columns[name][at] for name in names} for at in range(count))
    return [BrokenProgram.of_exported(row) for row in rows]


@functools.lru_cache(maxsize=4)
def _panel(toolchain: Toolchain, process: int) -> Panel:
    """Kept, because a reward is asked for at every step. A forked process needs its own."""
    return Panel(toolchain)
