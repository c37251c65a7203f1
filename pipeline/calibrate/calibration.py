"""Fits a mix to real broken programs, so that a corpus has errors like theirs."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import NamedTuple

from ...compiler import Compiler, CompilerFailedError, Toolchain
from ...perturb import Mix, load_mix
from ...schemas import Language, Program, RepairforgeError, content_hash
from ..build.filters import filter_program, token_key
from ..build.labels import Checked, check_program
from ..corpus.error_mix import Shares, coverage, divergence, no_errors, sample_programs
from ..sources import ReadOptions
from ..sources.listing import Place
from .trials import Effort, Move, Trials, by_headers, class_of
from .weights import fit_weights

FEWEST_ERRORS, ENOUGH_ERRORS = 5, 500
_MOST_BROKEN, _MOST_CORRECT, _MOST_LINES = 10_000, 2_000, 100
_HELD_BACK = 5  # One in so many.
# A C++ check costs ten times a C one, and a hundred times if there is no error.
_EFFORTS: Mapping[Language, Effort] = {"c": Effort(120, 120, 50), "cpp": Effort(16, 16, 25)}
# A language with a smaller share of the errors is not worth its trials.
_LEAST_SHARE = 0.05
# The start counts for at least this much, and in a small sample for as much as 30 programs.
_PULL, _PULL_IN_PROGRAMS = 0.05, 30
_CORRECTIONS = 2
_TRIAL_NOISE = 0.002


@dataclass(frozen=True, kw_only=True)
class Calibration:
    """A fitted mix. `distances` and `coverage` are of its rows against the programs held back."""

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

    @property
    def is_sample_small(self) -> bool:
        return self.fitted_on + self.held_back < ENOUGH_ERRORS


class _Error(NamedTuple):
    language: Language
    name: str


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
) -> Calibration:
    """Refit the weights of `start` (`broad`), trying it on `correct` programs or the samples."""
    if not broken:
        raise RepairforgeError("Name the broken programs to calibrate on.")
    start = start or load_mix("broad")
    mix = replace(start, name=name)
    with Compiler(toolchain) as compiler:
        errors, left_out = _real_errors(broken, reading, compiler, seed)
        held, fitted = errors[: len(errors) // _HELD_BACK], errors[len(errors) // _HELD_BACK :]
        target, check = (Counter(error.name for error in part) for part in (fitted, held))
        languages = Counter(error.language for error in errors)
        shares = {language: size / len(errors) for language, size in languages.items()}
        programs = _correct_programs(correct, reading, shares, compiler)
        turns, total = count(1), len(programs) * (_CORRECTIONS + 4)
        trials = Trials(compiler, programs, _EFFORTS, lambda: progress(next(turns), total))
        before = {one.name: trials.rows(one, shares, seed) for one in (load_mix("paper"), start)}
        mix, made = _fit(mix, target, trials, shares, seed)
        after = trials.rows(mix, shares, seed - 1)
    return Calibration(
        mix=mix,
        fitted_on=len(fitted),
        held_back=len(held),
        left_out=left_out,
        correct_programs=len(programs),
        distances={one: divergence(rows, check) for one, rows in before.items()},
        distance=divergence(after, check),
        noise=divergence(target, check),
        coverage=coverage(after, check),
        never_made=Counter(one.name for one in errors if one.name not in made | after.keys()),
    )


def _real_errors(
    sources: Sequence[Place], reading: ReadOptions | None, compiler: Compiler, seed: int
) -> tuple[list[_Error], Counter[str]]:
    """Each distinct program's error, shuffled, and why the other records gave none."""
    programs, left_out = sample_programs(sources, reading, _MOST_BROKEN)
    found: dict[str, _Error] = {}
    for program in sorted(programs, key=by_headers):
        if (key := content_hash(str(seed), token_key(program))) in found:
            left_out["duplicate"] += 1
            continue
        compiler.next_program()
        unit = compiler.toolchain.unit(program.code, program.language, strict_calls=True)
        try:
            if name := class_of(unit, compiler):
                found[key] = _Error(program.language, name)
            else:
                left_out["compiles"] += 1
        except CompilerFailedError as failure:
            left_out[failure.reason] += 1
    if not found:
        raise no_errors(len(programs), left_out)
    if len(found) < FEWEST_ERRORS:
        raise RepairforgeError(
            f"The sample is too small: {len(found)} distinct broken programs. "
            f"Give at least {FEWEST_ERRORS}, and {ENOUGH_ERRORS} if you can."
        )
    languages = Counter(error.language for error in found.values())
    common = {one for one, size in languages.items() if size >= _LEAST_SHARE * len(found)}
    errors = [found[key] for key in sorted(found) if found[key].language in common]
    return errors, left_out + Counter(in_a_rare_language=len(found) - len(errors))


def _correct_programs(
    sources: Sequence[Place],
    reading: ReadOptions | None,
    shares: Mapping[Language, float],
    compiler: Compiler,
) -> list[Checked]:
    # `--column` and `--limit` describe the broken programs.
    own = ReadOptions(max_bytes=reading.max_bytes) if reading else None
    distinct = {token_key(one): one for one in sample_programs(sources, own, _MOST_CORRECT)[0]}
    short = [filter_program(distinct[key], _MOST_LINES) for key in sorted(distinct)]
    programs: list[Checked] = []
    for language in sorted(shares):
        alike = (one for one in short if isinstance(one, Program) and one.language == language)
        checked = (check_program(one, compiler) for one in alike)
        compiling = (one for one in checked if isinstance(one, Checked))
        if not (chosen := list(islice(compiling, _EFFORTS[language].programs))):
            raise RepairforgeError(
                f"No correct {language} program of at most {_MOST_LINES} lines compiles. "
                "Name some with --correct."
            )
        programs += chosen
    return programs


def _fit(
    start: Mix, target: Counter[str], trials: Trials, shares: Mapping[Language, float], seed: int
) -> tuple[Mix, set[str]]:
    """The fitted mix, and every class that was seen on the way.

    Lone edits give the first fit. In a corpus, edits hide each other and duplicates are dropped,
    so each class is then scaled by what a trial corpus shows, and the fit is made again.
    """
    prior: dict[Move, float] = {
        (module, action): weight
        for module, actions in start.weights.items()
        for action, weight in actions.items()
        if weight and not shares.keys().isdisjoint(module.languages)
    }
    yields = trials.yields(list(prior), shares, seed)
    if not any(yields):
        raise RepairforgeError(
            f"The mix to start from makes no error in these {' and '.join(shares)} programs. "
            "Name another with --start."
        )
    pull = max(_PULL, _PULL_IN_PROGRAMS / target.total())
    made = {name for one in yields for name in one}
    for round_ in range(_CORRECTIONS + 1):
        weights = fit_weights(yields, list(prior.values()), target, pull)
        mix = _with_weights(start, dict(zip(prior, weights, strict=True)))
        if round_ < _CORRECTIONS:
            rows = trials.rows(mix, shares, seed + round_ + 1)
            yields, made = _corrected(yields, weights, rows), made | rows.keys()
    return mix, made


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


def _with_weights(mix: Mix, fitted: Mapping[Move, float]) -> Mix:
    """Three figures are enough. The modules of another language keep their weights."""
    weights = {
        module: {
            act: float(f"{fitted.get((module, act), old):.3g}") for act, old in actions.items()
        }
        for module, actions in mix.weights.items()
    }
    return replace(mix, weights=weights)
