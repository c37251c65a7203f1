"""Fits the confidence of `fix`, and shows right against wrong repairs.

    python -m benchmarks.confidence DATA WORK [--fit [--rows N]] [--hints] [--plot FILE.svg]

With --fit, the weights in repair/ are learned from a corpus, and calibrated on one part of the real
programs. Figures are of the other part, unless you pass `--part fit`.
"""

import argparse
import json
import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

from repairforge.compiler import Toolchain
from repairforge.repair import Rate
from repairforge.repair.batch import batches
from repairforge.repair.confidence import WEIGHTS_FILE, meanings_of, ranking, shipped_weights
from repairforge.repair.options import MIN_CONFIDENCE, MIN_CONFIDENCE_TO_WRITE

from .ranking import Rivals, fit_weights, rivals_in_corpus, rivals_of
from .real_repairs import Searched, contests, corpus_rows, search, take_fix_its, tracer
from .split_real import Row, read_rows, split_unless_done
from .threshold_plot import Curve, draw
from .training_data import pool

_PRIOR = Path(__file__).with_name("confidence_prior.toml")
# Cross-validation on the real programs that are for fitting chose this pull.
_PULL, _SMALLEST_WEIGHT = 3.0, 0.02
_ROWS_PER_TASK, _FOLDS = 250, 5
_THRESHOLDS = [step / 20 for step in range(20)]
_BINS = (0, 0.3, 0.6, 0.9, 1.01)
_COMPILERS = {"gcc's fix-its": Toolchain(), "clang's fix-its": Toolchain(cc="clang", cxx="clang++")}


class Offer(NamedTuple):
    """The best repair of one program. Its confidence is negative if there is none."""

    confidence: float
    is_right: bool


def best_offer(program: Searched, weights: Mapping[str, float] | None = None) -> Offer:
    found = program.found
    ranked = ranking(program.evidence, meanings_of(program.unit, program.attempts), weights)
    return Offer(ranked[0][1], bool(found[ranked[0][0]]["right"])) if ranked else Offer(-1, False)


def comparable(programs: Sequence[Searched]) -> list[Searched]:
    """Those whose repairs could all be compared with their known fix."""
    return [one for one in programs if all(attempt["right"] is not None for attempt in one.found)]


def right_and_wrong(offers: Sequence[Offer], least: float) -> tuple[Rate, Rate]:
    return (
        Rate.of(one.confidence >= least and one.is_right for one in offers),
        Rate.of(one.confidence >= least and not one.is_right for one in offers),
    )


def _measure(name: str, programs: Sequence[Searched], work: Path, *, with_hints: bool) -> Curve:
    offers, rows = list(map(best_offer, programs)), [one.row for one in programs]
    points = {
        "fix": right_and_wrong(offers, MIN_CONFIDENCE),
        "fix --write": right_and_wrong(offers, MIN_CONFIDENCE_TO_WRITE),
        "fix --min-confidence 0": right_and_wrong(offers, 0),
    }
    for label, toolchain in _COMPILERS.items() if with_hints else ():
        hinted = (one.found for one in take_fix_its(rows, work, toolchain))
        points[label] = right_and_wrong(
            [Offer(1, bool(one[0]["right"])) if one else Offer(-1, False) for one in hinted], 0
        )
    for label, (right, wrong) in points.items():
        print(f"| {name}, {len(offers)} | {label} | {right} | {wrong} |", flush=True)
    for low, high in pairwise(_BINS):
        rate = Rate.of(one.is_right for one in offers if low <= one.confidence < high)
        print(f"  confidence from {low}: {rate.hits} of {rate.total} are right")
    return Curve(name, [right_and_wrong(offers, least) for least in _THRESHOLDS], points)


def _corpus_rivals(work: Path, rows: list[Row]) -> list[Rivals]:
    return list(map(rivals_in_corpus, search(rows, work, may_run=False)))


def _cross_validate(real: Sequence[Searched], start: Mapping[str, float]) -> None:
    """The default thresholds are chosen from these figures."""
    rivals, offers = list(map(rivals_of, real)), []
    for fold in range(_FOLDS):
        others = [one for at, one in enumerate(rivals) if at % _FOLDS != fold]
        weights = fit_weights(others, start, _PULL)
        offers += [best_offer(one, weights) for one in comparable(real[fold::_FOLDS])]
    for least in (0.5, 0.6, 0.7, 0.8, 0.9):
        right, wrong = right_and_wrong(offers, least)
        print(f"| Cross-validated, {len(offers)} | from {least} | {right} | {wrong} |")


def _fit(data: Path, work: Path, rows: int) -> None:
    parts = batches(corpus_rows(data, work, rows), _ROWS_PER_TASK)
    with pool() as workers:
        made = list(chain.from_iterable(workers.map(partial(_corpus_rivals, work), parts)))
    # The model has seen the second lot, but is hardly surer of them than of the first.
    real = search([*tracer(work, "fit"), *read_rows(work / "tracer-train.jsonl")], work)
    prior = tomllib.loads(_PRIOR.read_text(encoding="utf-8"))
    learned = fit_weights(made, prior, _PULL)
    # A corpus may lack the mistake that a rule cures, and then shows only the rule's failures.
    start = prior | {name: one for name, one in learned.items() if not name.startswith("rule ")}
    _cross_validate(real, start)
    weights = fit_weights(list(map(rivals_of, real)), start, _PULL)
    lines = [
        f"# By `python -m benchmarks.confidence --fit`: learned from {len(made):,} corpus rows,",
        f"# and calibrated on {len(real):,} real programs.",
        *(
            f"{json.dumps(name)} = {one:.2f}"
            for name, one in weights.items()
            if abs(one) >= _SMALLEST_WEIGHT
        ),
    ]
    WEIGHTS_FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    shipped_weights.cache_clear()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data")
    parser.add_argument("work", type=Path)
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("--rows", type=int, default=20_000, help="corpus rows to learn from")
    parser.add_argument("--hints", action="store_true", help="also score gcc's and clang's fix-its")
    parser.add_argument("--part", choices=("fit", "report"), default="report")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    work = arguments.work
    split_unless_done(arguments.data, work)
    if arguments.fit:
        _fit(arguments.data, work, arguments.rows)
    curves = []
    for name, read in {"TRACER": tracer, "Contestants' C++": contests}.items():
        rows = [row for row in read(work, arguments.part) if row["fixed"]]
        programs = comparable(search(rows, work))
        curves.append(_measure(name, programs, work, with_hints=arguments.hints))
    if arguments.plot:
        arguments.plot.write_text(draw(curves), encoding="utf-8")


if __name__ == "__main__":
    main()
