"""Counts, arranged as the page draws them."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from .. import likeness
from .survey import Survey

MOST_BARS = 60
_FARTHEST_ABOVE, _FARTHEST_BELOW = -10, 2


class Bar(NamedTuple):
    """`parts` sum to `number`, unless they are two series side by side."""

    name: str
    number: float
    parts: Mapping[str, float]


class Comparison(NamedTuple):
    """Real errors beside the corpus's rows in `languages`. Its bars hold shares."""

    errors: int
    languages: Sequence[str]
    likeness: likeness.Likeness
    bars: list[Bar]
    missing: list[tuple[str, int]]


def stacked(counts: Mapping[tuple[str, str], int]) -> list[Bar]:
    """A bar for each first name, in parts by the second. The longest come first."""
    parts: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (name, part), count in sorted(counts.items()):
        parts[name][part] = count
    bars = (Bar(name, sum(counts.values()), counts) for name, counts in parts.items())
    return sorted(bars, key=lambda bar: -bar.number)


def histogram(distances: Mapping[int, int]) -> dict[int, int]:
    """The two ends also hold all that lies beyond them."""
    bins = dict.fromkeys(range(_FARTHEST_ABOVE, _FARTHEST_BELOW + 1), 0)
    for distance, count in distances.items():
        bins[max(_FARTHEST_ABOVE, min(distance, _FARTHEST_BELOW))] += count
    return bins


def compare(survey: Survey, errors: Sequence[likeness.RealError]) -> Comparison:
    """C and C++ word the same mistake differently, so only shared languages are compared."""
    own_languages = {language for _, language in survey.compared}
    errors = [one for one in errors if one.language in own_languages] or errors
    languages = sorted(own_languages & {one.language for one in errors} or own_languages)
    real = Counter(one.name for one in errors)
    own = survey.classes_in(*languages)
    series = {"corpus": (own, own.total()), "real": (real, real.total())}
    bars = []
    for name in sorted(own | real):
        shares = {label: counts[name] / total for label, (counts, total) in series.items()}
        bars.append(Bar(name, max(shares.values()), shares))
    return Comparison(
        errors=real.total(),
        languages=languages,
        likeness=likeness.compare(own, errors),
        bars=sorted(bars, key=lambda bar: -bar.number)[:MOST_BARS],
        missing=[(name, count) for name, count in real.most_common() if name not in own],
    )
