"""Real breaks: a commit's parent does not build, and the commit does."""

import re
from collections.abc import Callable, Sequence

from ....project.building import Changed, Failure
from ....project.codebase import Step
from ....syntax.languages import language_of_file
from ..labeller import RejectedError
from .following import BRINGS_NEW
from .hunks import Hunk
from .mending import kind_of, why_unworkable
from .trial import Found, Trial

DOES_NOT_BUILD = "does_not_build"
_FEW_GLANCES, _MORE_GLANCES, _MOST_CHECKS, _MOST_SITES = 2, 6, 48, 8
_LINKAGE = frozenset(("static", "inline", "extern"))
_Check = Callable[[Changed], Failure | None]


def real_break(trial: Trial) -> Found | None:
    """None if the parent builds. Raises `RejectedError`."""
    candidate = trial.candidate
    before = candidate.before
    steps = [
        step
        for step in candidate.steps
        if before.get(step.source, "") is not None
        and not before.keys().isdisjoint((step.source, *step.reads))
    ]
    glanced = steps[: _MORE_GLANCES if candidate.is_worth_more else _FEW_GLANCES]
    if suspects := [step for step in glanced if trial.fails_at_a_glance(step, before)]:
        if not any(map(trial.builds, suspects)):
            raise RejectedError(DOES_NOT_BUILD)
        # The commit may have the same warning, which is then no error.
        if not any(trial.builds(step) and trial.failure(step, before) for step in suspects):
            return None
        failing = [step for step in steps if trial.builds(step) and trial.failure(step, before)]
        return _least_fix(trial, lambda changed: _first_failure(trial, failing, changed))
    return _link_break(trial) if _may_mend_a_link(trial) else None


def _first_failure(trial: Trial, steps: Sequence[Step], changed: Changed) -> Failure | None:
    return next(filter(None, (trial.failure(step, changed) for step in steps)), None)


def _may_mend_a_link(trial: Trial) -> bool:
    candidate = trial.candidate
    swapped = {one for hunk in candidate.hunks for one in {*hunk.lost} ^ {*hunk.added}}
    # To make a source's function static is a common tidying, and seldom a mend.
    is_tidying = all(
        language_of_file(one.path) and "static" not in one.lost for one in candidate.hunks
    )
    is_likely = candidate.is_about_linking or (
        bool(swapped) and swapped <= _LINKAGE and not is_tidying
    )
    is_in_place = candidate.before.keys() <= candidate.files.keys() and all(
        candidate.before.values()
    )
    return (is_likely or (candidate.is_whole and candidate.is_worth_more)) and is_in_place


def _link_break(trial: Trial) -> Found | None:
    failure = trial.link_failure(trial.candidate.before)
    if failure is None or isinstance(failure.failed, Step):
        return None
    # Any other symbol may be one that a library, or a source outside this build, gave the parent.
    names = {name for hunk in trial.candidate.hunks for name in hunk.names if name in hunk.added}
    symbol = re.search(r"undefined reference to .(?:\w+::)*~?(\w+)", failure.message)
    return None if symbol and symbol[1] not in names else _least_fix(trial, trial.link_failure)


def _least_fix(trial: Trial, check: _Check) -> Found:
    candidate = trial.candidate
    hunks, checks = candidate.hunks, iter(range(_MOST_CHECKS))
    removed = {path: text for path, text in candidate.before.items() if path not in candidate.files}

    def is_enough(fix: Sequence[Hunk]) -> bool:
        if next(checks, None) is None:
            raise RejectedError("too_long")
        return not check(removed | trial.undone(one.undo for one in hunks if one not in fix))

    if is_enough([]):
        raise RejectedError("not_in_place")  # It adds a file, or edits one that is not its own.
    fix = _minimized(hunks, is_enough)
    fix = [one for one in fix if len(fix) == 1 or check(trial.undone([one.undo]))]
    broken = trial.undone(one.undo for one in fix)
    failure, committed = check(broken), check(candidate.before)
    if not (failure and committed and failure.message == committed.message):
        raise RejectedError("unexpected_error")
    if len(fix) > _MOST_SITES:
        raise RejectedError("too_long")
    if "member" in failure.message and any(not (one.lost or one.is_include) for one in fix):
        raise RejectedError(BRINGS_NEW)  # Nothing shows a missing member's type and place.
    texts = [failure.log, *(candidate.files | broken).values()]
    words = {word for text in texts for word in re.findall(r"\w+", text)}
    if why := why_unworkable(fix, words.__contains__):
        raise RejectedError(why)
    return Found((kind_of(fix),), fix, [], failure)


def _minimized(hunks: Sequence[Hunk], is_enough: Callable[[Sequence[Hunk]], bool]) -> list[Hunk]:
    """Delta debugging: drop each half that can go, and halve each that cannot."""
    kept, waiting = list(hunks), [list(hunks)]
    while waiting:
        part = waiting.pop()
        rest = [one for one in kept if one not in part]
        if rest and is_enough(rest):
            kept = rest
        elif len(part) > 1:
            waiting += part[: len(part) // 2], part[len(part) // 2 :]
    return kept
