"""Many tokenized programs laid end to end.

A program has a few hundred tokens, and at that size a call to numpy costs more than its work.
"""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .queries import Array, Tokenized


class TokenTable:
    """The arrays are those of `Tokenized`, with tokens, lines and symbols counted through all.

    `first_tokens`, `first_lines` and `first_symbols` are by program, with the totals last.
    `owners` is each token's program, and `own_lines` is its line within that.
    """

    def __init__(self, programs: Sequence[Tokenized]) -> None:
        self.programs = programs
        self.first_tokens = starts_of([len(one.symbols) for one in programs])
        self.first_lines = starts_of([len(one.line_numbers) for one in programs])
        self.first_symbols = starts_of([len(one.spellings) for one in programs])
        self.owners = owners_of(self.first_tokens)
        self.symbols = np.concatenate([one.symbols for one in programs])
        self.symbols += self.first_symbols[self.owners]
        self.own_lines = np.concatenate([one.lines for one in programs])
        self.lines = self.own_lines + self.first_lines[self.owners]
        self.starts = starts_of(np.bincount(self.lines))
        self.is_argument = np.concatenate([one.is_argument for one in programs])
        self.is_code = np.concatenate([one.is_code for one in programs])
        spellings = list(chain.from_iterable(one.spellings for one in programs))
        self._distinct = {word: index for index, word in enumerate(dict.fromkeys(spellings))}
        self._spelled = np.fromiter(map(self._distinct.__getitem__, spellings), np.int64)

    def by_symbol(self, describe: Callable[[str], Any]) -> Array:
        """What `describe` gives for each symbol's spelling. It is asked once for each."""
        return np.array(list(map(describe, self._distinct)), np.int64)[self._spelled]

    def symbols_among(self, tokens: NDArray[Any]) -> NDArray[np.bool_]:
        """By symbol, whether it is one of `tokens`."""
        found = np.zeros(self.first_symbols[-1], np.bool_)
        found[self.symbols[tokens]] = True
        return found

    def first_places(self, tokens: Array) -> Array:
        """By symbol, its first index in `tokens`; their count if it is none of them."""
        first = np.full(self.first_symbols[-1], len(tokens))
        np.minimum.at(first, self.symbols[tokens], np.arange(len(tokens)))
        return first


def starts_of(lengths: Sequence[int] | Array) -> Array:
    """Where each of some runs starts, and where the last ends."""
    return np.concatenate(([0], np.cumsum(lengths)))


def owners_of(starts: Array) -> Array:
    """The run that each place lies in."""
    return np.arange(len(starts) - 1).repeat(np.diff(starts))


def running_sums(steps: Array, starts: Array) -> Array:
    """Sums that begin again at each of `starts`."""
    sums = starts_of(steps)
    return sums[1:] - sums[starts[:-1]].repeat(np.diff(starts))
