"""Which bracket closes which."""

from collections.abc import Iterable

OPENERS = ("(", "[", "{")
OPENER_OF = {")": "(", "]": "[", "}": "{"}


def partners_of(texts: Iterable[str]) -> dict[int, int]:
    """Each bracket's partner, in both directions. A bracket that has none is absent.

    Each kind is matched by itself, so a lost `)` leaves the braces paired.
    """
    waiting: dict[str, list[int]] = {opener: [] for opener in OPENERS}
    partners = {}
    for index, text in enumerate(texts):
        if text in waiting:
            waiting[text].append(index)
        elif text in OPENER_OF and (opened := waiting[OPENER_OF[text]]):
            partners[index] = opener = opened.pop()
            partners[opener] = index
    return partners
