"""What `evaluate` prints about attempts at tasks."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..pipeline.corpus.export.difficulty import DIFFICULTIES
from ..repair.scoring.tasks import Attempt, TaskFigures, figures_by
from ..schemas import printable
from .output import table

_OUTCOMES = ("right", "wrong", "unsolved")
_TOKENS = ("prompt_tokens", "completion_tokens")


def as_text(attempts: Sequence[Attempt], most_kinds: int) -> str:
    whole, groups = TaskFigures(attempts), _groups(attempts)
    kinds = list(groups["kind"].items())
    tables = {
        "difficulty": [("all", whole), *groups["difficulty"].items()],
        "origin": list(groups["origin"].items()),
        "first cause": kinds[:most_kinds],
    }
    each = f", {whole.samples:,} samples of each" if whole.samples > 1 else ""
    parts = [f"{whole.tasks:,} tasks{each} (95% intervals in brackets)"]
    for title, listed in tables.items():
        rows = [(printable(name), *_cells(one, whole).values()) for name, one in listed]
        parts.append(table([(title, *_cells(whole, whole)), *rows]))
    if (hidden := len(kinds) - most_kinds) > 0:
        parts.append(f"{hidden:,} rarer kinds are not shown; see --classes and --json.")
    if notes := _notes(attempts, whole):
        parts.append("\n".join(notes))
    return "\n\n".join(parts)


def as_json(attempts: Sequence[Attempt]) -> str:
    whole = TaskFigures(attempts)
    counts = {
        "not_scored": len(attempts) - len(whole.attempts),
        "reasons": _reasons(whole),
        "endings": _endings(attempts),
        **_tokens(attempts),
    }
    groups = {
        f"by_{label}": {name: _rates(one) for name, one in group.items()}
        for label, group in _groups(attempts).items()
    }
    return json.dumps(_rates(whole) | counts | groups)


def _groups(attempts: Sequence[Attempt]) -> dict[str, dict[str, TaskFigures]]:
    groups = {label: figures_by(label, attempts) for label in ("difficulty", "origin", "kind")}
    levels = groups["difficulty"]
    groups["difficulty"] = {one: levels[one] for one in DIFFICULTIES if one in levels} | levels
    return groups


def _cells(figures: TaskFigures, whole: TaskFigures) -> dict[str, object]:
    cells = {"tasks": figures.tasks} | {name: getattr(figures, name) for name in _OUTCOMES}
    if whole.samples > 1:
        cells[f"pass@{whole.samples}"] = figures.pass_at(whole.samples)
    if _tokens(whole.attempts):
        tokens = sum(figures.mean_effort().get(name) or 0 for name in _TOKENS)
        cells["tokens"] = f"{tokens:,.0f}" if tokens else "-"
    return cells


def _notes(attempts: Sequence[Attempt], whole: TaskFigures) -> list[str]:
    notes = []
    if whole.samples > 1 or whole.mean_effort():
        doubling = {2**power for power in range(whole.samples.bit_length())}
        shown = (f"pass@{k} {whole.pass_at(k)}" for k in sorted({*doubling, whole.samples}))
        notes.append(f"{', '.join(shown)}.")
    if reasons := _reasons(whole):
        notes.append(f"Not right: {_listed(reasons)}.")
    if effort := whole.mean_effort():
        notes.append(f"Endings: {_listed(_endings(attempts))}.")
        notes.append(
            f"An episode took {effort['turns']:.1f} turns and {effort['tool_calls']:.1f} tool "
            f"calls, of which {effort['bad_calls']:.1f} were refused."
        )
        sums = "{prompt_tokens:,} in prompts, {completion_tokens:,} in replies"
        tokens = _tokens(attempts)
        notes.append(f"Tokens: {sums.format(**tokens) if tokens else 'the endpoint counts none'}.")
    return notes


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{count:,} {name.replace('_', ' ')}" for name, count in counts.items())


def _tokens(attempts: Sequence[Attempt]) -> dict[str, int]:
    """All that the endpoint counted, with or without a verdict."""
    counted = [one.effort for one in attempts if one.effort and one.effort.prompt_tokens]
    return {name: sum(getattr(one, name) for one in counted) for name in _TOKENS if counted}


def _endings(attempts: Sequence[Attempt]) -> dict[str, int]:
    return _counted(one.ending for one in attempts if one.ending)


def _reasons(figures: TaskFigures) -> dict[str, int]:
    return _counted(
        "unanswered" if one.answer is None else one.verdict.reason.partition(":")[0]
        for one in figures.attempts
        if one.verdict.reason
    )


def _counted(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())


def _rates(figures: TaskFigures) -> dict[str, Any]:
    names = (*_OUTCOMES, "compiles", "exact")
    return {
        "tasks": figures.tasks,
        "attempts": len(figures.attempts),
        **{name: getattr(figures, name).to_json() for name in names},
        **{f"pass@{k}": figures.pass_at(k).to_json() for k in range(1, figures.samples + 1)},
        **({"mean": effort} if (effort := figures.mean_effort()) else {}),
    }
