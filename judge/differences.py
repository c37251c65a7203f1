"""Where two lists of tokens differ."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from .declarations import TYPE_WORDS, is_word


class Difference(NamedTuple):
    """The `lost` tokens stood at `old` in one list, and the `added` ones are at `new`."""

    old: range
    new: range
    lost: Sequence[str]
    added: Sequence[str]

    @property
    def gain(self) -> int:
        """How many more of `meaningful` it brings than it takes."""
        return len(meaningful(self.added)) - len(meaningful(self.lost))


def meaningful(tokens: Sequence[str]) -> list[str]:
    """Names, literals and keywords, other than those of types."""
    return [token for token in tokens if is_word(token) and token not in TYPE_WORDS]


def is_alike(word: str, others: Iterable[str]) -> bool:
    """Whether one of `others` is `word` mistyped, or run together with its neighbour."""
    word = word.lower()
    return any(
        OSA.distance(word, other) <= (1 if len(word) < 5 else 2)
        or (len(word) > 1 and word in other)
        for other in map(str.lower, others)
    )


def brings_words(change: Difference) -> bool:
    lost = meaningful(change.lost)
    return change.gain > 0 or not all(is_alike(one, lost) for one in meaningful(change.added))


def find_differences(old: Sequence[str], new: Sequence[str]) -> list[Difference]:
    spans: list[tuple[range, range]] = []
    for block in Indel.opcodes(old, new):
        if block.tag == "equal":
            continue
        lost, added = range(block.src_start, block.src_end), range(block.dest_start, block.dest_end)
        if spans and (spans[-1][0].stop, spans[-1][1].stop) == (lost.start, added.start):
            before = spans.pop()
            lost, added = range(before[0].start, lost.stop), range(before[1].start, added.stop)
        spans.append((lost, added))
    return [Difference(a, b, old[a.start : a.stop], new[b.start : b.stop]) for a, b in spans]


def reach(tokens: Sequence[str], span: range) -> range:
    """Every place where an inserted or deleted `span` could as well be said to be."""
    start, end, size = span.start, span.stop, len(span)
    while size and start and tokens[start - 1] == tokens[start - 1 + size]:
        start -= 1
    while size and end < len(tokens) and tokens[end] == tokens[end - size]:
        end += 1
    return range(start, end)
