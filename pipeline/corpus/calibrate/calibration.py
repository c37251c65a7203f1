"""Fits a mix to real errors, so that a corpus has errors like them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from ....compiler import Compiler, Toolchain
from ....files import Place
from ....perturb import Mix, load_mix
from ....perturb.mix import Weights
from ....schemas import Language, RepairforgeError
from ...sources import ReadOptions
from ..likeness import Likeness, RealError, Shares, compare, divergence, shares_by_problem
from .fitting import CORRECTIONS, Fitter
from .samples import ENOUGH_ERRORS, correct_programs, errors_to_fit, split_by_problem
from .trials import Effort, Trials

# A C++ check costs ten times a C one, and a hundred times if there is no error.
_EFFORTS: Mapping[Language, Effort] = {
    "c": Effort(programs=400, draws=100, variants=10, corpus_programs=200),
    "cpp": Effort(programs=1000, draws=24, variants=10, corpus_programs=150, rare_include_lists=24),
}


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """A fitted mix, and its rows against the problems held back, each of which counts once.

    `distances` are of the mixes before the fit, and `noise` is of the errors that were fitted on.
    `likeness` has the intervals, and `by_language` the same for each language alone.
    """

    mix: Mix
    fitted_on: int
    held_back: int
    left_out: Counter[str]
    correct_programs: int
    distances: Mapping[str, float]
    distance: float
    noise: float
    coverage: float
    never_made: Counter[str]
    likeness: Likeness | None = None
    by_language: Mapping[Language, Likeness] = field(default_factory=dict)

    @property
    def is_sample_small(self) -> bool:
        return self.fitted_on + self.held_back < ENOUGH_ERRORS


class _Fit(NamedTuple):
    """One language's. `before` and `after` are the shares of classes in trial corpora."""

    weights: Weights
    fitted: list[RealError]
    held: list[RealError]
    before: Mapping[str, Shares]
    after: Shares
    made: set[str]


def calibrate_mix(
    broken: Sequence[Place],
    *,
    name: str = "calibrated",
    correct: Sequence[Place] = (),
    start: Mix | None = None,
    seed: int = 0,
    reading: ReadOptions | None = None,
    toolchain: Toolchain | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    hold_back: float = 0.2,
    refit: bool = False,
) -> Calibration:
    """Refit the weights of `start` (`broad`), trying it on `correct` programs or the samples.

    `broken` names programs that fail to compile, or the logs of builds. With `refit`, the mix is
    fitted again on all the problems once the figures are measured.
    """
    if not broken:
        raise RepairforgeError("Name the broken programs to calibrate on.")
    if not 0 < hold_back < 1:
        raise RepairforgeError("--hold-back must be above 0 and below 1.")
    start = start or load_mix("broad")
    mix, fits = replace(start, name=name), dict[Language, _Fit]()
    with Compiler(toolchain) as compiler:
        errors, left_out = errors_to_fit(broken, reading, compiler)
        programs = {
            one: correct_programs(correct, reading, one, _EFFORTS[one], compiler)
            for one in sorted({error.language for error in errors})
        }
        tried = sum(map(len, programs.values()))
        in_corpora = sum(
            min(len(own), _EFFORTS[one].corpus_programs) for one, own in programs.items()
        )
        turns, total = count(1), tried + in_corpora * (CORRECTIONS + 3 + refit)
        for language, own in programs.items():
            trials = Trials(compiler, own, _EFFORTS[language], lambda: progress(next(turns), total))
            alike = [error for error in errors if error.language == language]
            fitted, held = split_by_problem(alike, hold_back, seed)
            fits[language] = _fit(start, trials, fitted, held, seed, refit=refit)
    return _summarize(_with_weights(mix, fits), fits, left_out, tried)


def _fit(
    start: Mix,
    trials: Trials,
    fitted: list[RealError],
    held: list[RealError],
    seed: int,
    *,
    refit: bool,
) -> _Fit:
    before = {one.name: trials.rows(one, seed) for one in (load_mix("paper"), start)}
    fitter = Fitter(start, trials, seed)
    weights = fitter.fit(fitted)
    after = fitter.rows(weights, seed - 1)
    if refit:
        weights = fitter.fit([*fitted, *held], corrections=1)
    return _Fit(weights, fitted, held, before, after, fitter.made)


def _with_weights(mix: Mix, fits: Mapping[Language, _Fit]) -> Mix:
    """The modules of a language with no errors keep their weights."""
    c, cpp = (fits[one].weights if one in fits else {} for one in ("c", "cpp"))
    shared = {module: actions for module, actions in cpp.items() if module in c}
    cpp_weights = shared if cpp else mix.cpp_weights
    return replace(mix, weights={**mix.weights, **cpp, **c}, cpp_weights=cpp_weights)


def _summarize(
    mix: Mix, fits: Mapping[Language, _Fit], left_out: Counter[str], tried: int
) -> Calibration:
    every = list(fits.values())
    # A problem counts once in each language, as it does in the fits.
    fitted, held = (
        [one._replace(problem=f"{one.language} {one.problem}") for part in parts for one in part]
        for parts in ([fit.fitted for fit in every], [fit.held for fit in every])
    )
    sizes, check = (
        [len({one.problem for one in fit.held}) for fit in every],
        shares_by_problem(held),
    )
    likeness = compare(_blend((fit.after for fit in every), sizes), held, by_problem=True)
    return Calibration(
        mix=mix,
        fitted_on=len(fitted),
        held_back=len(held),
        left_out=left_out,
        correct_programs=tried,
        distances={
            name: divergence(_blend((fit.before[name] for fit in every), sizes), check)
            for name in every[0].before
        },
        distance=likeness.distance,
        noise=divergence(shares_by_problem(fitted), check),
        coverage=likeness.coverage,
        never_made=Counter(
            one.name for one in (*fitted, *held) if one.name not in fits[one.language].made
        ),
        likeness=likeness,
        by_language={
            language: compare(fit.after, fit.held, by_problem=True)
            for language, fit in fits.items()
        },
    )


def _blend(parts: Iterable[Shares], sizes: Sequence[int]) -> dict[str, float]:
    blend: dict[str, float] = {}
    for shares, size in zip(parts, sizes, strict=True):
        for name, share in shares.items():
            blend[name] = blend.get(name, 0) + size * share
    return blend
