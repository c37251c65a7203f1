"""The chance that a repair means what its author meant.

Each repair that builds has a score, a weighted sum of its evidence. They compete, in a softmax,
with each other and with "none of these", whose score is 0. Repairs with the same object code pool
their chances. `benchmarks.confidence` fits the weights on real programs.
"""

import functools
import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from .evidence import UNFOUNDED_SWAP, Evidence
from .search import Attempt

WEIGHTS_FILE = Path(__file__).with_name("confidence.toml")
# The assembler's own labels, such as `.L5` and `.LC0`.
_LOCAL_LABEL = re.compile(rb"\.L\w+")
_HIGHEST_SCORE, _ODDS_OF_AN_ANSWER = 30, 9
# In a short program few names compete, so the weights overrate whichever one fits.
_MOST_CHANCE_OF_A_GUESSED_NAME = 0.3


@functools.cache
def shipped_weights() -> Mapping[str, float]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def score(evidence: Evidence) -> float:
    weights = shipped_weights()
    return sum(weights.get(name, 0) * amount for name, amount in evidence.items())


def chance_of_answer(harm: Evidence) -> float:
    """For a language model's repair. It starts from an assumption, since models differ."""
    weights = shipped_weights()
    doubt = sum(min(weights.get(name, 0), 0) * amount for name, amount in harm.items())
    odds = _ODDS_OF_AN_ANSWER * math.exp(doubt)
    return odds / (1 + odds)


def meaning_of(attempt: Attempt) -> int:
    """Equal for two programs whose assembly differs only in the numbers of its labels."""
    numbers: dict[bytes, bytes] = {}
    renumbered = _LOCAL_LABEL.sub(
        lambda label: numbers.setdefault(label[0], b".L%d" % len(numbers)), attempt.check.assembly
    )
    return hash(renumbered)


def ranking(evidence: Sequence[Evidence], meanings: Sequence[int]) -> list[tuple[int, float]]:
    """As `rank`, by the shipped weights. A name that is only a guess is never likely."""
    sound = {meanings[at] for at, one in enumerate(evidence) if UNFOUNDED_SWAP not in one}
    chances = [
        (at, chance if meanings[at] in sound else min(chance, _MOST_CHANCE_OF_A_GUESSED_NAME))
        for at, chance in rank(list(map(score, evidence)), meanings)
    ]
    return sorted(chances, key=lambda pair: -pair[1])


def rank(scores: Sequence[float], meanings: Sequence[int]) -> list[tuple[int, float]]:
    """The index of each meaning's first repair, and that meaning's chance. Likeliest first.

    The search finds the most natural spelling of a meaning first.
    """
    odds = [math.exp(min(one, _HIGHEST_SCORE)) for one in scores]
    alike = defaultdict(list)
    for index, meaning in enumerate(meanings):
        alike[meaning].append(index)
    chances = [
        (group[0], sum(odds[at] for at in group) / (1 + sum(odds))) for group in alike.values()
    ]
    return sorted(chances, key=lambda pair: -pair[1])
