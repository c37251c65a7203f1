"""How much of a task's fix an unfinished attempt holds."""

from collections.abc import Mapping

from ..files.edits import Edit, apply_edits, edits_between
from ..files.patch.writing import split_lines
from ..judge.equivalence.besides import has_same_tokens
from ..judge.patches import BrokenProject


def with_the_rest_mended(
    task: BrokenProject, edited: Mapping[str, str]
) -> tuple[float, dict[str, str]]:
    """The share of the fix's places that were edited, and the files with the fix at the others.

    If the judge then finds them right, every edit was a repair or harmless, and none a cheat.
    """
    completed, places, reached = dict(edited), 0, 0
    for path, true in task.project.codebase.files.items():
        if (broken := task.files[path]) == true:
            continue
        lines = split_lines(broken)
        own = edits_between(lines, split_lines(edited.get(path, broken)))
        fix = [
            one
            for one in edits_between(lines, split_lines(true))
            if not has_same_tokens(apply_edits(broken, [one]), broken)
        ]
        left = [one for one in fix if not any(_meets(one, other) for other in own)]
        completed[path] = apply_edits(broken, [*own, *left])
        places, reached = places + len(fix), reached + len(fix) - len(left)
    return reached / max(places, 1), completed


def _meets(one: Edit, other: Edit) -> bool:
    return one.start <= other.end and other.start <= one.end
