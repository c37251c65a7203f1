"""What `evaluate` prints about patches to tasks."""

import json
from collections import Counter
from typing import Any

from ..repair.scoring.figures import Figures, figures_by_class
from ..repair.scoring.tasks import PatchAssessment
from ..schemas import printable
from .output import table

_SHOWN = ("right", "wrong", "compiles", "exact")


def as_text(found: PatchAssessment, most_kinds: int) -> str:
    by_kind = list(figures_by_class(found.verdicts, found.kinds).items())
    by_difficulty = [("all", Figures.of(found.verdicts)), *_by_difficulty(found).items()]
    parts = [f"{len(found.ids):,} tasks (95% intervals in brackets)"]
    for title, groups in (("difficulty", by_difficulty), ("first cause", by_kind[:most_kinds])):
        rows = [
            (printable(name), one.right.total, *(getattr(one, shown) for shown in _SHOWN))
            for name, one in groups
        ]
        parts.append(table([(title, "tasks", *_SHOWN), *rows]))
    if (hidden := len(by_kind) - most_kinds) > 0:
        parts.append(f"{hidden:,} rarer kinds are not shown; see --classes and --json.")
    if reasons := _reasons(found):
        parts.append(f"Not right: {', '.join(f'{n:,} {one}' for one, n in reasons.items())}.")
    return "\n\n".join(parts)


def as_json(found: PatchAssessment) -> str:
    groups = {
        "by_difficulty": _by_difficulty(found),
        "by_kind": figures_by_class(found.verdicts, found.kinds),
    }
    figures = {
        title: {name: _rates(one) for name, one in group.items()} for title, group in groups.items()
    }
    return json.dumps(_rates(Figures.of(found.verdicts)) | {"reasons": _reasons(found), **figures})


def _by_difficulty(found: PatchAssessment) -> dict[str, Figures]:
    figures = figures_by_class(found.verdicts, found.difficulties)
    return {name: figures[name] for name in ("easy", "medium", "hard") if name in figures} | figures


def _reasons(found: PatchAssessment) -> dict[str, int]:
    reasons = (
        "unanswered" if answer is None else one.reason.partition(":")[0]
        for one, answer in zip(found.verdicts, found.answers, strict=True)
        if one.reason
    )
    return dict(Counter(reasons).most_common())


def _rates(figures: Figures) -> dict[str, Any]:
    return {"tasks": figures.right.total} | {
        name: getattr(figures, name).to_json() for name in _SHOWN
    }
