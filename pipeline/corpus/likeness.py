"""How near a corpus's classes of error are to real ones, and how much of that is chance."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from statistics import fmean, quantiles, stdev
from typing import NamedTuple

from ...schemas import Language

Shares = Mapping[str, float]
_REPEATS, _Z_95 = 200, 1.96


class RealError(NamedTuple):
    """The class of a real program's first error. Errors of one `problem` tend to be alike."""

    language: Language
    name: str
    problem: str


class Likeness(NamedTuple):
    """The intervals are of 95%, over the choice of problems.

    `chance` is the mean distance of as many errors drawn from the corpus itself: what a corpus
    with exactly the real shares would show.
    """

    distance: float
    distance_interval: tuple[float, float]
    chance: float
    coverage: float
    coverage_interval: tuple[float, float]

    def describe_intervals(self) -> str:
        return "95% intervals: distance {:.3f} to {:.3f}, coverage {:.1%} to {:.1%}".format(
            *self.distance_interval, *self.coverage_interval
        )


def compare(own: Shares, real: Sequence[RealError], *, by_problem: bool = False) -> Likeness:
    """With `by_problem`, each problem counts once, however many errors it has."""
    rng = Random(0)
    problems = [_counted(group, by_problem=by_problem) for group in grouped(real).values()]
    whole = _summed(problems)
    resampled = [_summed(rng.choices(problems, k=len(problems))) for _ in range(_REPEATS)]
    distance = divergence(own, whole)
    # Resampling adds a distance of its own, so only its spread is taken.
    margin = _Z_95 * stdev(divergence(own, one) for one in resampled)
    cuts = quantiles((coverage(own, one) for one in resampled), n=40)
    return Likeness(
        distance,
        (max(0.0, distance - margin), min(1.0, distance + margin)),
        _chance(own, weights_of(real) if by_problem else [1.0] * len(real), rng),
        coverage(own, whole),
        (cuts[0], cuts[-1]),
    )


def grouped(errors: Iterable[RealError]) -> dict[str, list[RealError]]:
    problems = defaultdict(list)
    for error in errors:
        problems[error.problem].append(error)
    return dict(problems)


def weights_of(errors: Sequence[RealError]) -> list[float]:
    """Each error's share of its problem."""
    sizes = Counter(error.problem for error in errors)
    return [1 / sizes[error.problem] for error in errors]


def shares_by_problem(errors: Sequence[RealError]) -> dict[str, float]:
    return _summed(_counted(group, by_problem=True) for group in grouped(errors).values())


def divergence(a: Shares, b: Shares) -> float:
    """Jensen-Shannon divergence in bits: 0 for the same shares, 1 for no class in common."""
    total_a, total_b, bits = sum(a.values()), sum(b.values()), 0.0
    if not total_a or not total_b:
        return 1.0
    for name in sorted({*a, *b}):
        p, q = a.get(name, 0) / total_a, b.get(name, 0) / total_b
        bits += sum(share * math.log2(2 * share / (p + q)) for share in (p, q) if share)
    return min(1.0, max(0.0, bits / 2))


def coverage(a: Shares, b: Shares) -> float:
    """The share of `b`'s errors whose class occurs in `a`."""
    return sum(count for name, count in b.items() if a.get(name)) / (sum(b.values()) or 1)


def _counted(errors: Sequence[RealError], *, by_problem: bool) -> dict[str, float]:
    counts = Counter(error.name for error in errors)
    return {name: count / (len(errors) if by_problem else 1) for name, count in counts.items()}


def _summed(parts: Iterable[Shares]) -> dict[str, float]:
    total = defaultdict[str, float](float)
    for part in parts:
        for name, share in part.items():
            total[name] += share
    return dict(total)


def _chance(own: Shares, weights: Sequence[float], rng: Random) -> float:
    if not any(own.values()):
        return 0.0
    names = sorted(own)

    def drawn() -> dict[str, float]:
        picks = rng.choices(names, [own[name] for name in names], k=len(weights))
        return _summed({name: weight} for name, weight in zip(picks, weights, strict=True))

    return fmean(divergence(own, drawn()) for _ in range(_REPEATS // 4))
