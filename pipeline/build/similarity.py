"""Near-duplicates, by comparing MinHash signatures that agree in a band.

A program's *sketch* is its bucket in each band, then its *details*: kind, key, signature, side and
id. An *entry* is one bucket and the details. Both are bytes, to keep shuffles and sorts small.

Real pairs are scarce, and two tries at one program hold two mistakes. So a pair is a
near-duplicate only of what is in another split, by either of its texts.
"""

import functools
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schemas import SPLITS, Program, content_hash
from ...syntax import spellings
from ..sources.options import ReadOptions
from .minhash import HASHES, minhashes, run_starts

BANDS, BUCKET_BYTES = 12, 8
Match = tuple[str, tuple[str, str]]

_RECALL_AT_THRESHOLD = 0.95
_MOST_COMPARISONS = 256
_PARTITIONS, _ENTRIES_PER_CHUNK = 1 << 14, 4096
_BENCHMARK, _INPUT = 0, 1
_BAND_HASHES = [
    hashlib.blake2b(digest_size=BUCKET_BYTES, salt=bytes([band])) for band in range(BANDS)
]
# Four bits of each hash are enough to compare by. A signature has a row of 256 for each bit.
_SIGNATURE_BITS = np.array([[16], [32], [64], [128]], np.uint8)

# The parts of an entry. Sorted, a bucket starts with its benchmarks.
_BUCKET, _KIND, _KEY = slice(0, BUCKET_BYTES), 8, slice(9, 25)
_SIGNATURE = slice(25, 25 + HASHES // 2)
_SIDE, _ID = _SIGNATURE.stop, slice(_SIGNATURE.stop + 1, None)
# A side is the number of a split, with this bit for a pair.
_IS_PAIR = 4


def exclusion_options(options: ReadOptions) -> ReadOptions:
    """A benchmark has its own columns, and its programs count whether or not they were accepted."""
    limits = ReadOptions(max_bytes=options.max_bytes, max_unpacked_bytes=options.max_unpacked_bytes)
    return replace(limits, accepted_only=False)


def program_key(program: Program) -> str:
    """A hash of its own text. Only exact duplicates share one."""
    return content_hash(program.own_code, *([program.broken] if program.broken else []))


def texts_of(
    program: Program, tokens: Sequence[str] | None = None
) -> list[tuple[Program, Sequence[str]]]:
    """What is sketched for a program. Pass `tokens` if its own code's spellings are at hand."""
    own = program, spellings(program.own_code) if tokens is None else tokens
    return [own, (program, spellings(program.broken))] if program.broken else [own]


def sketches(
    programs: Sequence[tuple[Program, Sequence[str]]],
    threshold: float,
    *,
    is_benchmark: bool = False,
) -> Iterator[bytes]:
    """One for each of the programs' `texts_of`. A few hundred at once are fastest."""
    rows = minhashes([tokens for _, tokens in programs])
    signatures = np.packbits(rows.astype(np.uint8)[:, None] & _SIGNATURE_BITS, axis=2)
    step = _rows_per_band(threshold) * rows.itemsize
    for (program, _), hashes, signature in zip(programs, rows, signatures, strict=True):
        values, parts = hashes.tobytes(), []
        for band, salted in enumerate(_BAND_HASHES):
            bucket = salted.copy()
            bucket.update(values[band * step : (band + 1) * step])
            parts.append(bucket.digest())
        kind = bytes([_BENCHMARK if is_benchmark else _INPUT])
        key = bytes.fromhex(program_key(program))
        side = bytes([(None, *SPLITS).index(program.split) | _IS_PAIR * bool(program.broken)])
        yield b"".join([*parts, kind, key, signature.tobytes(), side, program.id[:100].encode()])


def band_entries(
    program: Program, threshold: float, *, is_benchmark: bool = False
) -> Iterator[tuple[int, bytes]]:
    """The program's entry for each band, keyed by where that band's bucket is judged."""
    for whole in sketches(texts_of(program), threshold, is_benchmark=is_benchmark):
        details = whole[BANDS * BUCKET_BYTES :]
        for start in range(0, BANDS * BUCKET_BYTES, BUCKET_BYTES):
            bucket = whole[start : start + BUCKET_BYTES]
            yield int.from_bytes(bucket) % _PARTITIONS, bucket + details


def find_matches(
    entries: Iterable[bytes], threshold: float, *, within_input: bool
) -> Iterator[Match]:
    """For each program to drop: its key, then the reason and the id of what it resembles."""
    for chunk in chunks_to_compare(sorted(entries)):
        yield from matches_in(chunk, threshold, within_input=within_input)


def chunks_to_compare(ordered: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Sorted entries in lists of bounded length, each of which can be judged alone.

    A program is compared only with the first entries of each kind in its bucket, so those are
    repeated wherever a bucket goes on into another list.
    """
    chunk: list[bytes] = []
    for _, bucket in groupby(ordered, itemgetter(_BUCKET)):
        if len(first_two := list(islice(bucket, 2))) < 2:
            continue
        rivals: list[bytes] = []
        for _, same_kind in groupby(chain(first_two, bucket), itemgetter(_KIND)):
            rivals += (first := list(islice(same_kind, _MOST_COMPARISONS)))
            chunk += first
            while rest := list(islice(same_kind, _ENTRIES_PER_CHUNK)):
                if len(chunk) >= _ENTRIES_PER_CHUNK:
                    yield chunk
                    chunk = rivals.copy()
                chunk += rest
        if len(chunk) >= _ENTRIES_PER_CHUNK:
            yield chunk
            chunk = []
    if chunk:
        yield chunk


def matches_in(chunk: Sequence[bytes], threshold: float, *, within_input: bool) -> list[Match]:
    """Each program's first close benchmark, or else the first close program before it."""
    fixed = np.frombuffer(b"".join([entry[: _ID.start] for entry in chunk]), np.uint8)
    fixed = fixed.reshape(len(chunk), -1)
    signatures = fixed[:, _SIGNATURE].copy().view(np.uint64)
    names = fixed[:, _KIND : _KEY.stop]
    bucket_start, kind_start = run_starts(fixed[:, _BUCKET]), run_starts(fixed[:, : _KIND + 1])
    is_benchmark = fixed[:, _KIND] == _BENCHMARK
    benchmarks = np.bincount(bucket_start[is_benchmark], minlength=len(chunk))[bucket_start]
    searches = [("excluded", bucket_start, bucket_start + benchmarks)]
    if within_input:
        searches.append(("near_duplicate", kind_start, np.arange(len(chunk))))
    matches: list[Match] = []
    undecided = np.flatnonzero(~is_benchmark)
    for reason, starts, stops in searches:
        sides = fixed[:, _SIDE] * (reason != "excluded")
        rivals = _first_close(signatures, sides, undecided, starts, stops, threshold)
        found = np.flatnonzero((rivals >= 0) & (names != names[rivals]).any(axis=1))
        matches += [
            (chunk[position][_KEY].hex(), (reason, chunk[rival][_ID].decode()))
            for position, rival in zip(found.tolist(), rivals[found].tolist(), strict=True)
        ]
        undecided = undecided[rivals[undecided] < 0]
    return matches


def _first_close(
    signatures: NDArray[Any],
    sides: NDArray[Any],
    wanted: NDArray[Any],
    starts: NDArray[Any],
    stops: NDArray[Any],
    threshold: float,
) -> NDArray[Any]:
    """For each `wanted` position, the first similar one from its start to its stop; else -1."""
    needed = HASHES * (threshold + (1 - threshold) / 16)  # Unrelated hashes agree once in 16.
    first = np.full(len(signatures), -1)
    for offset in range(_MOST_COMPARISONS):
        wanted = wanted[starts[wanted] + offset < stops[wanted]]
        if not len(wanted):
            break
        others = starts[wanted] + offset
        differing = signatures.take(wanted, axis=0) ^ signatures.take(others, axis=0)
        by_bit = differing.T.copy().reshape(len(_SIGNATURE_BITS), -1, len(wanted))
        unequal = np.bitwise_count(np.bitwise_or.reduce(by_bit)).sum(axis=0, dtype=np.int16)
        ours, theirs = sides[wanted], sides[others]
        may_both_stay = ((ours | theirs) >= _IS_PAIR) & (ours % _IS_PAIR == theirs % _IS_PAIR)
        is_close = (HASHES - unequal >= needed) & ~may_both_stay
        first[wanted[is_close]] = others[is_close]
        wanted = wanted[~is_close]
    return first


@functools.cache
def _rows_per_band(threshold: float) -> int:
    sizes = range(1, HASHES // BANDS + 1)
    return max(n for n in sizes if 1 - (1 - threshold**n) ** BANDS >= _RECALL_AT_THRESHOLD)
