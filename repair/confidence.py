"""The chance that a repair means what its author meant.

Each repair that builds has a score, a weighted sum of its evidence. They compete, in a softmax,
with each other and with "none of these", whose score is 0. Repairs that mean the same pool
their chances. `benchmarks.confidence` learns the weights from a corpus, and calibrates them on
real programs.
"""

import functools
import math
import re
import tomllib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from ..compiler import Unit
from ..compiler.diagnostics import Kind, parse
from ..judge.careful.needed import changes_between
from ..syntax import Source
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


def score(evidence: Evidence, weights: Mapping[str, float]) -> float:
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


def meanings_of(unit: Unit, attempts: Sequence[Attempt]) -> list[int]:
    """As `meaning_of`, but `int a, b;` and `int b; int a;` are one repair in any stack layout."""
    meanings = list(map(meaning_of, attempts))
    if len(attempts) < 2 or parse(attempts[0].moves[0].step.error, "c").kind is not Kind.UNDECLARED:
        return meanings
    first: dict[frozenset[str], int] = {}
    alike: dict[int, int] = {}
    for attempt, meaning in zip(attempts, meanings, strict=True):
        if declared := new_declarations(unit, attempt.code):
            alike.setdefault(meaning, first.setdefault(declared, meaning))
    return [alike.get(meaning, meaning) for meaning in meanings]


def new_declarations(unit: Unit, repaired: str) -> frozenset[str]:
    """Such as `int sum = 0`. Empty unless the repair does nothing but declare local variables."""
    changes = changes_between(unit.text, repaired)
    if any(change.lost for change in changes):
        return frozenset()
    source = Source(repaired, unit.language)
    added = {source.index_at(token.start) for change in changes for token in change.added}
    new = [one for one in source.outline.variables if one.index in added and one.place == "local"]
    parts = [(*one.specifiers, *one.type, *one.span) for one in new]
    if any(source.text(at) not in (",", ";") for at in added.difference(*parts)):
        return frozenset()
    return frozenset(" ".join(map(source.text, part)) for part in parts)


def ranking(
    evidence: Sequence[Evidence],
    meanings: Sequence[int],
    weights: Mapping[str, float] | None = None,
) -> list[tuple[int, float]]:
    """As `rank`, by default with the shipped weights. A name that is a guess is never likely."""
    scores = [score(one, weights or shipped_weights()) for one in evidence]
    sound = {meanings[at] for at, one in enumerate(evidence) if UNFOUNDED_SWAP not in one}
    chances = [
        (at, chance if meanings[at] in sound else min(chance, _MOST_CHANCE_OF_A_GUESSED_NAME))
        for at, chance in rank(scores, meanings)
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
