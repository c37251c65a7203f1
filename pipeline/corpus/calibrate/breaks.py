"""Fits a mix of breaks to real builds' errors. A set of tasks shows what each break gives."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ....files import Place
from ....files.corpus import Corpus
from ....files.json_lines import is_json_lines, read_objects
from ....perturb.breaks.mix import BreakMix, break_mix_from, break_modules, by_family
from ....schemas import Language, RepairforgeError
from ...sources import ReadOptions
from ..build_logs import errors_of_logs, separate_logs
from ..likeness import Likeness, RealError, Shares, compare, divergence, shares_by_problem
from ..real_tasks import INVENTED, errors_of_tasks, separate_tasks
from .causes import LINK, cause_of, family_of
from .samples import FEWEST_ERRORS, split_by_problem
from .weights import fit_weights

_FEWEST_TASKS = 100
# The start counts for at least this much, and in a small sample for as much as 12 errors.
_PULL, _PULL_IN_ERRORS = 0.03, 12
# A log's reader does not see link errors, so they keep this share whatever the logs hold.
_LINK_SHARE = 0.05
# The part of an error's weight that goes to its class. The rest is spread over its family.
_EXACTNESS = 0.5


@dataclass(frozen=True)
class BreakFit:
    """One language's, by family of error. `after` is what the fitted weights should give.

    The figures are against the errors `held_back`, and leave out link errors.
    """

    fitted_on: int
    held_back: int
    before: float
    after: Likeness
    never_made: Counter[str]


@dataclass(frozen=True)
class BreakCalibration:
    mix: BreakMix
    fits: Mapping[Language, BreakFit]
    left_out: Counter[str]


class Yields:
    """What a unit of weight on each module gave in a set of tasks, by cause.

    One whose family often had no break to offer yields less than 1 in all.
    """

    def __init__(self, shares: Shares, made: Iterable[tuple[str, str]]) -> None:
        """`made` has each task's module and cause; `shares` were the mix's."""
        self.shares, counts = shares, defaultdict[str, Counter[str]](Counter)
        for module, cause in made:
            counts[module][cause] += 1
        self.counts = {name: counts[name] for name in shares}
        self.size = sum(one.total() for one in self.counts.values())
        made_by = by_family({name: own.total() for name, own in self.counts.items()})
        rates = [made_by[one] / share for one, share in by_family(shares).items() if made_by[one]]
        self._due = {name: share * median(rates or [0]) for name, share in shares.items()}

    def of(self, module: str) -> dict[str, float]:
        """Its own breaks, and those that its family makes in place of the ones that it lacks."""
        family = break_modules()[module].family
        kin = [name for name in self.shares if break_modules()[name].family == family]
        spare = {name: max(0, self.counts[name].total() - self._due[name]) for name in kin}
        lacking = sum(max(0, self._due[name] - self.counts[name].total()) for name in kin)
        own = self.counts[module]
        supply = min(1, (own.total() + 1) / self._due[module]) if own else 0
        passed = (1 - supply) / max(lacking, sum(spare.values()), 1)
        found = defaultdict[str, float](float)
        for name in kin:
            part = passed * spare[name] + supply * (name == module)
            for cause, count in self.counts[name].items() if part else ():
                found[cause] += part * count / self.counts[name].total()
        return dict(found)

    def expected(self, weights: Shares) -> dict[str, float]:
        found = defaultdict[str, float](float)
        for module, weight in weights.items():
            for cause, share in self.of(module).items():
                found[cause] += weight * share
        return dict(found)

    def fit(self, errors: Sequence[RealError], start: Shares | None = None) -> dict[str, float]:
        """Weights that sum to about 100, each above zero. `start` is the set's own by default."""
        start = start or self.shares
        target = shares_by_problem(errors)
        problems = sum(target.values())
        target[LINK] = problems * _LINK_SHARE / (1 - _LINK_SHARE)
        fitted = fit_weights(
            [self.of(name) for name in self.shares],
            [100 * start[name] for name in self.shares],
            _smoothed(target, self.expected(start)),
            max(_PULL, _PULL_IN_ERRORS / problems),
        )
        return {name: float(f"{one:.3g}") for name, one in zip(self.shares, fitted, strict=True)}


def calibrate_breaks(
    logs: Sequence[Place],
    tasks: Place,
    *,
    name: str = "calibrated",
    seed: int = 0,
    reading: ReadOptions | None = None,
    hold_back: float = 0.2,
    refit: bool = False,
) -> BreakCalibration:
    """Refit the mix that made `tasks`. A language with too few errors or tasks keeps its weights.

    With `refit`, the mix is fitted again on all the errors once the figures are measured.
    """
    if not 0 < hold_back < 1:
        raise RepairforgeError("--hold-back must be above 0 and below 1.")
    start, yields = read_yields(tasks)
    errors, left_out = read_causes(logs, reading)
    mix, fits = replace(start, name=name), dict[Language, BreakFit]()
    for language, own in yields.items():
        alike = [one for one in errors if one.language == language]
        if len(alike) < FEWEST_ERRORS or own.size < _FEWEST_TASKS:
            left_out[f"in_{language}_which_has_too_few_errors_or_tasks"] += len(alike)
            continue
        fitted, held = split_by_problem(alike, hold_back, seed)
        weights = own.fit(fitted)
        fits[language] = _measured(own, weights, fitted, held)
        weights = {**start.weights(language), **(own.fit(alike) if refit else weights)}
        mix = replace(mix, c=weights) if language == "c" else replace(mix, cpp=weights)
    if not fits:
        counts = Counter(one.language for one in errors)
        sizes = "; ".join(
            f"{language}: {counts[language]} errors, {own.size} tasks"
            for language, own in yields.items()
        )
        raise RepairforgeError(
            f"Too little to fit on ({sizes}). One language needs {FEWEST_ERRORS} real errors, "
            f"and {_FEWEST_TASKS} invented tasks in {tasks}."
        )
    return BreakCalibration(mix, fits, +left_out)


def read_yields(tasks: Place) -> tuple[BreakMix, dict[Language, Yields]]:
    """The mix that made a set of tasks, and what it gave in each language."""
    corpus = Corpus(tasks, records="tasks")
    mix = break_mix_from(corpus.manifest.settings.get("mix"), f"The mix of {tasks}")
    made: dict[Language, list[tuple[str, str]]] = {"c": [], "cpp": []}
    rows = corpus.rows(columns=["origin", "language", "kinds", "error_path", "error_message"])
    for row in (one for one in rows if one["origin"] == INVENTED):
        cause = cause_of(row["error_message"], row["language"]) if row["error_path"] else LINK
        made[row["language"]].append((row["kinds"][0], cause))
    if not any(made.values()):
        raise RepairforgeError(
            f"{tasks} holds no invented tasks. Name tasks from history before --tasks, "
            "and after it a set made with --from mutations."
        )
    return mix, {language: Yields(mix.shares(language), own) for language, own in made.items()}


def read_causes(
    sources: Sequence[Place], reading: ReadOptions | None = None
) -> tuple[list[RealError], Counter[str]]:
    """From tasks of history, logs, and JSON Lines with an `error_message` and a `language`."""
    tasks, sources = separate_tasks(sources)
    tables = [one for one in sources if is_json_lines(one)]
    logs, others = separate_logs([one for one in sources if one not in tables])
    if others and not logs:
        raise RepairforgeError(f"{others[0]} is missing, or has no log (.log, .txt or .err).")
    errors, left_out = errors_of_logs(logs, reading or ReadOptions(), class_of=cause_of)
    of_tasks, unused = errors_of_tasks(tasks, class_of=cause_of)
    errors, left_out = errors + of_tasks, left_out + unused
    for place, row in (found for table in tables for found in read_objects(table)):
        message, spelled = row.get("error_message"), str(row.get("language")).strip().lower()
        if not isinstance(message, str) or spelled not in ("c", "cpp", "c++"):
            raise RepairforgeError(
                f'{place} needs an `error_message`, and a `language` ("c", "cpp").'
            )
        language: Language = "c" if spelled == "c" else "cpp"
        errors.append(RealError(language, cause_of(message, language), f"{len(errors)}"))
    return errors, left_out


def _measured(
    yields: Yields, weights: Shares, fitted: Sequence[RealError], held: Sequence[RealError]
) -> BreakFit:
    families = [one._replace(name=family_of(one.name)) for one in held]
    before, after = (_by_family(yields.expected(one)) for one in (yields.shares, weights))
    made = yields.expected(weights)
    return BreakFit(
        fitted_on=len(fitted),
        held_back=len(held),
        before=divergence(before, shares_by_problem(families)),
        after=compare(after, families, by_problem=True),
        never_made=Counter(one.name for one in (*fitted, *held) if one.name not in made),
    )


def _by_family(shares: Shares) -> dict[str, float]:
    found = defaultdict[str, float](float)
    for cause, share in shares.items():
        if cause != LINK:
            found[family_of(cause)] += share
    return dict(found)


def _smoothed(real: Shares, made: Shares) -> dict[str, float]:
    """Each family keeps its real share. A class that nothing makes gives all to its relatives."""
    found = defaultdict[str, float](float)
    for cause, share in real.items():
        family = {one: size for one, size in made.items() if family_of(one) == family_of(cause)}
        kept = share * _EXACTNESS * (cause in made) if family else share
        found[cause] += kept
        for one, size in family.items():
            found[one] += (share - kept) * size / sum(family.values())
    return dict(found)
