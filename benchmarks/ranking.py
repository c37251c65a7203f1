"""Fits the weights of `repair.confidence` to labelled repairs."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from repairforge.repair.confidence import new_declarations
from repairforge.repair.evidence import Evidence
from scipy.optimize import minimize
from scipy.sparse import coo_array

from .real_repairs import Searched

# One program's repairs, each with whether it is right.
Rivals = list[tuple[Evidence, bool]]
_FEWEST_PROGRAMS = 4


def rivals_of(program: Searched) -> Rivals:
    labelled = zip(program.evidence, program.found, strict=True)
    return [(evidence, one["right"]) for evidence, one in labelled if one["right"] is not None]


def rivals_in_corpus(program: Searched) -> Rivals:
    """Object code alone would call a declaration wrong that only stands in another place."""
    declared = new_declarations(program.unit, program.row["fixed"])
    return [
        (
            evidence,
            one["right"]
            or (bool(declared) and declared == new_declarations(program.unit, one["code"])),
        )
        for evidence, one in zip(program.evidence, program.found, strict=True)
        if one["right"] is not None
    ]


def fit_weights(
    programs: Sequence[Rivals], start: Mapping[str, float], pull: float
) -> dict[str, float]:
    """Maximises the chance given to the right repairs, or to "none of these" where none is.

    `pull` is the cost of the squared distance from the weights `start`.
    """
    uses = Counter(name for each in programs for name in {n for one, _ in each for n in one})
    names = sorted(start.keys() | {name for name in uses if uses[name] >= _FEWEST_PROGRAMS})
    columns = {name: column for column, name in enumerate(names)}
    choices = [
        (number, evidence, is_right)
        for number, each in enumerate(filter(None, programs))
        for evidence, is_right in (*each, ({}, not any(right for _, right in each)))
    ]
    cells = [
        (amount, row, columns[name])
        for row, (_, evidence, _) in enumerate(choices)
        for name, amount in evidence.items()
        if name in columns
    ]
    amounts, *places = zip(*cells, strict=True)
    table = coo_array((amounts, tuple(places)), shape=(len(choices), len(names))).tocsr()
    owners, is_right = (np.array([one[part] for one in choices]) for part in (0, 2))
    first = np.array([start.get(name, 0.0) for name in names])

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        odds, moved = np.exp(table @ weights), weights - first
        of_all, of_right = np.bincount(owners, odds), np.bincount(owners, odds * is_right)
        surplus = odds / of_all[owners] - odds * is_right / of_right[owners]
        total = np.log(of_all / of_right).sum() + pull * moved @ moved
        return total, table.T @ surplus + 2 * pull * moved

    fitted = minimize(loss, first, jac=True, method="L-BFGS-B").x
    return dict(zip(names, fitted.tolist(), strict=True))
