"""Replayed breaks: a commit changes a header, and some of its users are left behind."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

from ....project.codebase import Step
from .following import CHANGES_BEHAVIOUR, Follower, Following
from .hunks import Hunk
from .trial import Found, Trial

# One sweeping rename would otherwise give most of a project's tasks.
_MOST_TASKS, _MOST_SITES, _MOST_TRIED = 6, 5, 8
_LONGEST_CHANGE, _CONTEXT_CHARACTERS, _MOST_CAUSES = 2500, 300, 12


class Replay:
    """`outcomes` counts why hunks could not be left behind."""

    def __init__(self, trial: Trial, outcomes: Counter[str]) -> None:
        self._trial, self._outcomes = trial, outcomes
        self._steps = {step.source: step for step in trial.candidate.steps}
        self._needed: dict[object, bool] = {}
        self.has_unbuilt_source = False

    def breaks(self) -> list[Found]:
        """No two share a hunk."""
        found = list[Found]()
        for step, followers in self._groups():
            if len(found) == _MOST_TASKS:
                break
            if not self._trial.builds(step):
                self.has_unbuilt_source = True
            elif sites := self._failing(step, followers):
                changed = self._trial.undone(one.hunk.undo for one in sites)
                if failure := self._trial.failure(step, changed):
                    hunks = [one.hunk for one in sites]
                    found.append(Found((sites[0].kind,), hunks, self._change(sites), failure))
        return _with_second_file(found)

    def _groups(self) -> Iterator[tuple[Step, list[Follower]]]:
        """The users of one change in one source. Different changes come first."""
        groups = defaultdict[tuple[str, object], list[Follower]](list)
        for one in Following(self._trial.candidate.hunks).followers:
            step = self._steps.get(one.hunk.path)
            is_shown = all(self._is_built(example.path) for example in one.examples)
            if (
                step
                and is_shown
                and (causes := [cause for cause in one.causes if cause.path in step.reads])
            ):
                groups[step.source, causes[0].block].append(one._replace(causes=causes))
        seen, turns = Counter[object](), {}
        for source, cause in groups:
            seen[cause] += 1
            turns[source, cause] = seen[cause]
        for key in sorted(groups, key=turns.__getitem__):
            yield self._steps[key[0]], groups[key]

    def _failing(self, step: Step, followers: Sequence[Follower]) -> list[Follower]:
        """Those that the build needs all of, whichever others are left behind."""
        kept = list[Follower]()
        for one in followers[:_MOST_TRIED]:
            if len(kept) == _MOST_SITES:
                break
            if not self._fails(step, one.hunk):
                self._outcomes["builds"] += 1
            elif not self._needs_each_swap(step, one.hunk):
                self._outcomes[CHANGES_BEHAVIOUR] += 1
            elif all(_are_alike(one, at) or self._fails(step, one.hunk, at.hunk) for at in kept):
                kept.append(one)
        return kept

    def _fails(self, step: Step, *hunks: Hunk) -> bool:
        return bool(self._trial.failure(step, self._trial.undone(one.undo for one in hunks)))

    def _needs_each_swap(self, step: Step, hunk: Hunk) -> bool:
        """A solver would not make one that the compiler does not ask for."""
        for swap in hunk.swaps if len(hunk.swaps) > 1 else ():
            if (key := (swap.lost, swap.added, swap.callee)) not in self._needed:
                self._needed[key] = bool(self._trial.failure(step, self._trial.undone([swap.undo])))
            if not self._needed[key]:
                return False
        return True

    def _change(self, sites: Sequence[Follower]) -> list[Hunk]:
        """All of a small change to headers, or else the part that the sites follow."""
        reads = self._steps[sites[0].hunk.path].reads
        every = [one for one in self._trial.candidate.hunks if one.path in reads]
        causes = [cause for one in sites for cause in one.causes[:_MOST_CAUSES]]
        blocks = [one for one in every if one.block in {cause.block for cause in causes}]
        shown = next((one for one in (every, blocks) if _size(one) <= _LONGEST_CHANGE), causes)
        examples = (example for one in sites for example in one.examples)
        return list(dict.fromkeys((*shown, *examples)))

    def _is_built(self, source: str) -> bool:
        return source in self._steps and self._trial.builds(self._steps[source])


def _size(hunks: Sequence[Hunk]) -> int:
    """About that of their patch."""
    changed = sum(len(one.new) + len(one.undo.text) for one in hunks)
    return changed + _CONTEXT_CHARACTERS * len({one.block for one in hunks})


def _are_alike(one: Follower, other: Follower) -> bool:
    """Else two may agree with each other, as a variable's old type does with its old use."""
    ours, theirs = ({(at.lost, at.added) for at in it.hunk.swaps} for it in (one, other))
    return ours == theirs


def _with_second_file(found: list[Found]) -> list[Found]:
    """Where a change has users to spare, one task leaves it undone in two sources."""
    for one, other in combinations(found, 2) if len(found) == _MOST_TASKS else ():
        if one.sites[0].path != other.sites[0].path and one.change == other.change:
            both = one._replace(sites=[*one.sites, *other.sites])
            return [both, *(rest for rest in found if rest not in (one, other))]
    return found
