"""Which bracket closes which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from .lexer import Token

OPENERS = ("(", "[", "{")
OPENER_OF = {")": "(", "]": "[", "}": "{"}


def matched_pairs(texts: Iterable[str], *, any_kind: bool = False) -> Iterator[tuple[int, int]]:
    """The indexes of each opening bracket and its partner, in the order of the closing ones.

    Each kind is matched by itself, so a lost `)` leaves the braces paired. With `any_kind`, a
    closing bracket takes the latest open one, whatever its kind.
    """
    waiting: dict[str, list[int]] = defaultdict(list)
    for index, text in enumerate(texts):
        if text in OPENERS:
            waiting["" if any_kind else text].append(index)
        elif text in OPENER_OF and (opened := waiting["" if any_kind else OPENER_OF[text]]):
            yield opened.pop(), index


def partners_of(texts: Iterable[str]) -> dict[int, int]:
    """Each bracket's partner, in both directions. A bracket that has none is absent."""
    closers = dict(matched_pairs(texts))
    return closers | {closer: opener for opener, closer in closers.items()}


def pair_brackets(tokens: Sequence[Token]) -> dict[int, int]:
    """For each opening bracket, its partner's index, or the last token's if it has none."""
    texts = [token.text for token in tokens]
    closers = dict(matched_pairs(texts, any_kind=True))
    unclosed = (at for at, text in enumerate(texts) if text in OPENERS and at not in closers)
    return closers | dict.fromkeys(unclosed, len(tokens) - 1)
