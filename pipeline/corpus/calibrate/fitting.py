"""Fits one language's weights to real errors, by trials."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....perturb import Mix
from ....perturb.draw import Move
from ....perturb.mix import Weights
from ....schemas import RepairforgeError
from ..likeness import RealError, Shares, shares_by_problem, weights_of
from .trials import Trials
from .weights import fit_weights

CORRECTIONS = 2
# The start counts for at least this much, and in a small sample for as much as 2 programs.
# Both come from cross-validation on contestants' errors.
_PULL, _PULL_IN_PROGRAMS = 0.025, 2
_TRIAL_NOISE = 0.002


class Fitter:
    """Knows what each action of `start` yields. `made` has every class that a trial has shown."""

    def __init__(self, start: Mix, trials: Trials, seed: int) -> None:
        self._start, self._trials, self._seed = start, trials, seed
        self._prior: dict[Move, float] = {
            (module, action): weight
            for module, actions in start.weights_for(trials.language).items()
            for action, weight in actions.items()
            if weight
        }
        self._yields = trials.yields(list(self._prior), seed, fair=start.fair)
        if not any(self._yields):
            raise RepairforgeError(
                f"The mix to start from makes no error in these {trials.language} programs. "
                "Name another with --start."
            )
        self.made = {name for one in self._yields for name in one}

    def fit(self, errors: Sequence[RealError], corrections: int = CORRECTIONS) -> Weights:
        """Lone mistakes give the first fit, and each correction serves the later fits too.

        In a corpus, edits hide each other and duplicates are dropped, so each class is scaled by
        what a trial corpus shows, and the fit is made again.
        """
        target, pull = shares_by_problem(errors), max(_PULL, _PULL_IN_PROGRAMS / _worth(errors))
        for round_ in range(corrections + 1):
            fitted = fit_weights(self._yields, list(self._prior.values()), target, pull)
            weights = self._rounded(dict(zip(self._prior, fitted, strict=True)))
            if round_ < corrections:
                rows = self.rows(weights, self._seed + round_ + 1)
                self._yields = _corrected(self._yields, fitted, rows)
        return weights

    def rows(self, weights: Weights, seed: int) -> dict[str, float]:
        rows = self._trials.rows(replace(self._start, weights=weights, cpp_weights={}), seed)
        self.made |= rows.keys()
        return rows

    def _rounded(self, fitted: Mapping[Move, float]) -> Weights:
        """Three figures are enough."""
        return {
            module: {act: float(f"{fitted.get((module, act), 0):.3g}") for act in actions}
            for module, actions in self._start.weights_for(self._trials.language).items()
        }


def _worth(errors: Sequence[RealError]) -> float:
    """The number of equally weighted errors that would tell as much (Kish's effective size)."""
    weights = weights_of(errors)
    return math.fsum(weights) ** 2 / math.fsum(weight**2 for weight in weights)


def _corrected(
    yields: Sequence[Shares], weights: Sequence[float], observed: Shares
) -> list[dict[str, float]]:
    expected: dict[str, float] = {}
    for classes, weight in zip(yields, weights, strict=True):
        for name, rows in classes.items():
            expected[name] = expected.get(name, 0) + weight * rows
    total = math.fsum(expected.values())
    scales = {
        name: (observed.get(name, 0) + _TRIAL_NOISE) / (rows / total + _TRIAL_NOISE)
        for name, rows in expected.items()
    }
    return [{name: rows * scales[name] for name, rows in one.items()} for one in yields]
