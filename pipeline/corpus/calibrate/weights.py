"""Finds the weights whose errors come closest to a distribution."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import softmax

Vector = NDArray[np.float64]
_TINY = 1e-12


def fit_weights(
    yields: Sequence[Mapping[str, float]],
    start: Sequence[float],
    target: Mapping[str, float],
    pull: float,
) -> list[float]:
    """Weights with the same sum as `start`, for actions that give `yields` rows a draw by class.

    They minimize the Jensen-Shannon divergence from `target`, plus `pull` times KL(start, weights).
    The second term keeps every weight above zero, and decides between actions with like errors.
    """
    classes = sorted({*target, *(name for one in yields for name in one)})
    matrix = np.array([[one.get(name, 0.0) for name in classes] for one in yields])
    wanted = np.array([target.get(name, 0.0) for name in classes]) / sum(target.values())
    prior = np.array(start) / sum(start)

    def loss(logits: Vector) -> tuple[float, Vector]:
        weights = softmax(logits)
        rows = weights @ matrix + _TINY
        made = rows / rows.sum()
        middle = (made + wanted) / 2
        slope = np.log2(made / middle) / 2
        distance = made @ slope + wanted @ np.log2(wanted / middle + _TINY) / 2
        by_weight = matrix @ (slope - made @ slope) / rows.sum()
        gradient = weights * (by_weight - weights @ by_weight) + pull * (weights - prior)
        return distance - pull * prior @ np.log(weights + _TINY), gradient

    best = minimize(loss, np.log(prior), jac=True, method="L-BFGS-B", options={"gtol": 1e-7})
    return [float(weight) * sum(start) for weight in softmax(best.x)]
