"""Draws one unit's tasks, so that each kind of break gets its share of those that are kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from ...compiler import CompilerFailedError
from ...files.edits import Edit
from ...perturb.breaks.mix import BreakMix, break_modules, by_family
from ...perturb.breaks.module import Break
from ...perturb.breaks.order import shuffled
from ...schemas import Language
from ...schemas.tasks import Task
from .labeller import Checked, Labeller, RejectedError

# A module is given up for a source after this many rejected breaks in a row.
_MOST_MISSES = 4
_MOST_PARTNERS = 8
_DUPLICATE = "duplicate"
_LANGUAGES: tuple[Language, ...] = ("c", "cpp")


class _Change(NamedTuple):
    """A task whose break is an unfinished change."""

    task: Task
    checked: Checked
    labeller: Labeller


class _Quotas:
    def __init__(self, shares: Mapping[str, float], rng: Random) -> None:
        self._shares = shares
        # A random start rounds small shares fairly.
        self.made = {name: 1 - rng.random() for name in shares}

    def most_behind(self, names: Iterable[str]) -> str:
        return min(names, key=lambda one: self.made[one] / self._shares[one])


class Drawer:
    """`seen` has the ids of earlier tasks. `outcomes` counts each module's breaks by their fate."""

    def __init__(self, mix: BreakMix, rng: Random, seen: set[str]) -> None:
        self._mix, self._rng, self._seen = mix, rng, seen
        self._is_later_round = bool(seen)
        self.outcomes = Counter[tuple[str, str]]()
        self._modules = {one: _Quotas(mix.shares(one), rng) for one in _LANGUAGES}
        self._families = {one: _Quotas(by_family(mix.shares(one)), rng) for one in _LANGUAGES}
        self._tried = set[frozenset[Edit]]()
        self._changes: list[_Change] = []

    def tasks(self, labeller: Labeller, count: int, problem: str) -> Iterator[Task]:
        """Fewer than `count` if the source's breaks run out."""
        language, total = labeller.scene.step.language, 0
        shares, modules = self._mix.shares(language), break_modules()
        of_modules, of_families = self._modules[language], self._families[language]
        seeds = {name: Random(self._rng.random()) for name in shares}
        streams = {name: modules[name]().breaks(labeller.scene, seeds[name]) for name in shares}
        while streams and total < count:
            family = of_families.most_behind(modules[one].family for one in streams)
            name = of_modules.most_behind(one for one in streams if modules[one].family == family)
            if task := self._next_task(name, streams[name], labeller, problem):
                of_modules.made[name] += 1
                of_families.made[family] += 1
                total += 1
                yield task
            else:
                del streams[name]

    def _next_task(
        self, name: str, stream: Iterator[Break], labeller: Labeller, problem: str
    ) -> Task | None:
        misses = 0
        while misses < _MOST_MISSES and (found := next(stream, None)):
            if (edits := frozenset(chain(*found.sites))) in self._tried:
                continue
            self._tried.add(edits)
            try:
                if self._is_later_round and labeller.id_of(found) in self._seen:
                    raise RejectedError(_DUPLICATE)
                checked = labeller.check(name, found)
                task = labeller.task(checked, problem, self._rng)
                if task.id in self._seen:
                    raise RejectedError(_DUPLICATE)
            except (RejectedError, CompilerFailedError) as error:
                fate = error.reason if isinstance(error, CompilerFailedError) else str(error)
                self.outcomes[name, fate] += 1
                misses += fate != _DUPLICATE
                continue
            self._seen.add(task.id)
            self.outcomes[name, "kept"] += 1
            if checked.broken.before:
                self._changes.append(_Change(task, checked, labeller))
            return task
        return None

    def with_second_causes(self, tasks: Sequence[Task]) -> list[Task]:
        """The unit's `tasks`, where some changes have gained one from another source.

        One commit may leave two changes unfinished. Any other pair reads as planted.
        """
        # A change that spans files already is hard enough.
        firsts = [one for one in self._changes if not one.checked.spans_files]
        wanted = int(self._mix.several * len(tasks) + self._rng.random())
        pairs = ((one.task.id, self._paired(one)) for one in shuffled(firsts, self._rng))
        paired = dict(islice((pair for pair in pairs if pair[1]), wanted))
        return [paired.get(task.id) or task for task in tasks]

    def _paired(self, first: _Change) -> Task | None:
        labeller = first.labeller
        others = [one.checked for one in self._changes if one.labeller is not labeller]
        for second in self._rng.sample(others, min(len(others), _MOST_PARTNERS)):
            with suppress(RejectedError):
                both = labeller.joined(first.checked, second)
                task = labeller.task(both, first.task.problem, self._rng)
                if task.id not in self._seen:
                    self._seen.add(task.id)
                    return task
        return None
