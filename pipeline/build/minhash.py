"""MinHash over shingles of normalised tokens, for many programs at once."""

import functools
from collections.abc import Sequence
from itertools import chain
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...syntax.words import BASIC_TYPES, CPP_KEYWORDS

HASHES = 256
_SHINGLE, _SHINGLES_AT_ONCE = 5, 1024
_RESERVED = BASIC_TYPES | CPP_KEYWORDS
_PLACES = [f"\0{place}" for place in range(_SHINGLE)]
_PADDING = ""


def minhashes(programs: Sequence[Sequence[str]]) -> NDArray[np.uint32]:
    """For each program's tokens, the least value under each of 256 affine permutations."""
    least = np.full((len(programs), HASHES), 0xFFFFFFFF, np.uint32)
    factors, offsets = _permutations()
    for row, values in zip(least, _shingle_hashes(programs) if programs else (), strict=True):
        for start in range(0, len(values), _SHINGLES_AT_ONCE):
            permuted = values[start : start + _SHINGLES_AT_ONCE, None] * factors
            permuted += offsets
            np.minimum(row, permuted.min(axis=0), out=row)
    return least


def run_starts(rows: NDArray[Any]) -> NDArray[Any]:
    """For each row, where its run of equal rows starts."""
    is_first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    return np.maximum.accumulate(np.where(is_first, np.arange(len(rows)), 0))


def _shingle_hashes(programs: Sequence[Sequence[str]]) -> list[NDArray[np.uint32]]:
    """For each program, a hash of each shingle's text and of how often it came before.

    Without names many shingles repeat, so each repeat counts as a shingle of its own. Programs
    share most of their shingles, so each distinct one is spelled out only once.
    """
    words, shingles, counts = _shingles(programs)
    owners = np.repeat(np.arange(len(counts), dtype=np.min_scalar_type(len(counts))), counts)
    order = np.lexsort(shingles)  # Stable, so one program's repeats end up side by side.
    shingles, owners = shingles.take(order, axis=1), owners[order]
    firsts = run_starts(shingles.T)
    repeats = np.arange(len(order)) - run_starts(np.array([firsts, owners]).T)
    # Equal shingles with the same number of repeats get one slot, in their own run.
    slots = firsts + repeats
    distinct = np.flatnonzero(np.bincount(slots))
    spelled = np.array([word.encode() + b" " * bool(word) for word in words], object)
    numbers = np.array([b"%d" % number for number in range(repeats.max() + 1)], object)
    pieces = [*spelled[shingles[:, distinct]], numbers[distinct - firsts[distinct]]]
    texts = map(b"".join, zip(*(piece.tolist() for piece in pieces), strict=True))
    by_slot = np.zeros(len(order), np.uint32)
    by_slot[distinct] = list(map(crc32, texts))
    hashes = np.empty_like(by_slot)
    hashes[order] = by_slot[slots]
    return np.split(_mixed(hashes), np.cumsum(counts)[:-1])


def _shingles(programs: Sequence[Sequence[str]]) -> tuple[list[str], NDArray[Any], NDArray[Any]]:
    """The words, a column of their numbers for each shingle, and each program's count of columns.

    Names are numbered afresh in each shingle: renaming changes none, and an insertion few.
    """
    padded = [[*tokens, *[_PADDING] * (_SHINGLE - len(tokens))] for tokens in programs]
    words = [*_PLACES, *set().union(*padded)]
    numbers = {word: number for number, word in enumerate(words)}
    is_name = np.array([word.isidentifier() and word not in _RESERVED for word in words])
    kind = np.min_scalar_type(len(words))  # Small integers are sorted by radix.
    stream = np.fromiter(map(numbers.__getitem__, chain.from_iterable(padded)), kind)
    counts = np.array([len(tokens) - _SHINGLE + 1 for tokens in padded])
    skipped = np.repeat(np.arange(len(counts)) * (_SHINGLE - 1), counts)
    starts = np.arange(len(skipped)) + skipped
    windows = np.array([stream[place:].take(starts) for place in range(_SHINGLE)])
    renamed, has_name = windows.copy(), is_name.take(windows)
    for place in reversed(range(_SHINGLE)):  # A name becomes the first place at which it stands.
        np.putmask(renamed, has_name & (windows == windows[place]), place)
    return words, renamed, counts


def _mixed(values: NDArray[Any]) -> NDArray[Any]:
    """MurmurHash3's finalizer, because CRCs of similar texts are linearly related."""
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        values = (values ^ values >> shift) * np.uint32(factor)
    return np.asarray(values ^ values >> 16)


@functools.cache
def _permutations() -> tuple[NDArray[Any], NDArray[Any]]:
    """Drawn as datasketch 2 draws them."""
    random = np.random.RandomState(1)
    odd_factors = random.randint(0, 1 << 31, HASHES, np.uint32) * 2 + 1
    return odd_factors, random.randint(0, 1 << 32, HASHES, np.uint32)
