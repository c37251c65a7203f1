"""Calibrates the confidence of `fix`, and shows right against wrong repairs.

    python -m benchmarks.confidence DATA WORK [--fit] [--plot FILE.svg]

With --fit, the weights in repair/ are fitted on one part of the real programs. Figures are of the
other part, unless you pass `--part fit`.
"""

import argparse
import json
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from repairforge.compiler import Toolchain
from repairforge.repair import Rate
from repairforge.repair.confidence import WEIGHTS_FILE, ranking, shipped_weights
from repairforge.repair.options import MIN_CONFIDENCE
from scipy.optimize import minimize

from .real_repairs import Searched, contests, search, take_fix_its, tracer
from .split_real import split_real
from .threshold_plot import Curve, draw

_PRIOR = Path(__file__).with_name("confidence_prior.toml")
_PULL, _FEWEST_PROGRAMS, _SMALLEST_WEIGHT = 1.0, 4, 0.02
_THRESHOLDS = [step / 20 for step in range(20)]
_BINS = (0, 0.3, 0.5, 0.7, 0.9, 1.01)
_COMPILERS = {"gcc's fix-its": Toolchain(), "clang's fix-its": Toolchain(cc="clang", cxx="clang++")}


class Offer(NamedTuple):
    """The best repair of one program. Its confidence is negative if there is none."""

    confidence: float
    is_right: bool


def fit_weights(programs: Sequence[Searched]) -> dict[str, float]:
    """Maximises the chance given to the right repairs, or to "none of these" where none is."""
    prior = tomllib.loads(_PRIOR.read_text(encoding="utf-8"))
    choices = [[one for one in each.attempts if one["right"] is not None] for each in programs]
    uses = Counter(name for each in choices for name in {n for a in each for n in a["evidence"]})
    names = sorted(prior.keys() | {name for name in uses if uses[name] >= _FEWEST_PROGRAMS})
    start = np.array([prior.get(name, 0.0) for name in names])
    tables = [
        (
            np.array([*([a["evidence"].get(name, 0) for name in names] for a in each), 0 * start]),
            np.array([*(a["right"] for a in each), not any(a["right"] for a in each)]),
        )
        for each in choices
        if each
    ]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        total, slope = _PULL * ((weights - start) ** 2).sum(), 2 * _PULL * (weights - start)
        for evidence, is_right in tables:
            odds = np.exp(evidence @ weights)
            total += np.log(odds.sum() / odds[is_right].sum())
            slope += (odds / odds.sum() - odds * is_right / odds[is_right].sum()) @ evidence
        return total, slope

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    pairs = zip(names, fitted.round(2).tolist(), strict=True)
    return {name: weight for name, weight in pairs if abs(weight) >= _SMALLEST_WEIGHT}


def best_offer(program: Searched) -> Offer:
    attempts = program.attempts
    ranked = ranking([one["evidence"] for one in attempts], [a["meaning"] for a in attempts])
    return (
        Offer(ranked[0][1], bool(attempts[ranked[0][0]]["right"])) if ranked else Offer(-1, False)
    )


def comparable(programs: Sequence[Searched]) -> list[Searched]:
    """Those with a known fix that their best repair could be compared with."""
    return [
        one
        for one in programs
        if one.row["fixed"] and all(attempt["right"] is not None for attempt in one.attempts)
    ]


def right_and_wrong(offers: Sequence[Offer], least: float) -> tuple[Rate, Rate]:
    return (
        Rate.of(one.confidence >= least and one.is_right for one in offers),
        Rate.of(one.confidence >= least and not one.is_right for one in offers),
    )


def _measure(name: str, programs: Sequence[Searched], work: Path) -> Curve:
    offers, rows = list(map(best_offer, programs)), [one.row for one in programs]
    points = {
        "fix": right_and_wrong(offers, MIN_CONFIDENCE),
        "fix --min-confidence 0": right_and_wrong(offers, 0),
    }
    for label, toolchain in _COMPILERS.items():
        hinted = (one.attempts for one in take_fix_its(rows, work, toolchain))
        points[label] = right_and_wrong(
            [Offer(1, bool(one[0]["right"])) if one else Offer(-1, False) for one in hinted], 0
        )
    for label, (right, wrong) in points.items():
        print(f"| {name}, {len(offers)} | {label} | {right} | {wrong} |", flush=True)
    for low, high in pairwise(_BINS):
        rate = Rate.of(one.is_right for one in offers if low <= one.confidence < high)
        print(f"  confidence from {low}: {rate.hits} of {rate.total} are right")
    return Curve(name, [right_and_wrong(offers, least) for least in _THRESHOLDS], points)


def _write(weights: Mapping[str, float], programs: int) -> None:
    lines = [f"# Fitted by `python -m benchmarks.confidence --fit`, on {programs} real programs."]
    lines += [f"{json.dumps(name)} = {weight}" for name, weight in weights.items()]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    shipped_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--part", choices=("fit", "report"), default="report")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    work = arguments.work
    if not (work / "tracer-train.jsonl").exists():
        split_real(arguments.data, work)
    if arguments.fit:
        rows = [*tracer(work, "fit"), *contests(work, "fit"), *contests(work, "fit", "model")]
        _write(fit_weights(programs := search(rows, work)), len(programs))
    parts = {"TRACER": tracer, "Contestants' C++": contests}
    curves = [
        _measure(name, comparable(search(read(work, arguments.part), work)), work)
        for name, read in parts.items()
    ]
    if arguments.plot:
        arguments.plot.write_text(draw(curves), encoding="utf-8")


if __name__ == "__main__":
    main()
