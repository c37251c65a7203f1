"""Near-duplicates, by MinHash over shingles of normalised tokens.

A program's *sketch* is its bucket in each band, then its *details*: kind, key, signature and id.
An *entry* is one bucket and the details. Both are bytes, to keep shuffles and sorts small.
"""

import functools
import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...schemas import Program, content_hash
from ...syntax import spellings
from ...syntax.words import BASIC_TYPES, CPP_KEYWORDS
from ..sources.options import ReadOptions

BANDS, BUCKET_BYTES = 12, 8
Match = tuple[str, tuple[str, str]]

_SHINGLE, _HASHES = 5, 256
_RECALL_AT_THRESHOLD = 0.95
_MOST_COMPARISONS = 256
_PARTITIONS, _ENTRIES_PER_CHUNK, _SHINGLES_AT_ONCE = 1 << 14, 4096, 1024
_RESERVED = BASIC_TYPES | CPP_KEYWORDS
_PLACES = [f"\0{place}" for place in range(_SHINGLE)]
_BENCHMARK, _KINDS = 0, {"c": 1, "cpp": 2}
# Four bits of each hash are enough to compare by. A signature has a row of 256 for each bit.
_SIGNATURE_BITS = np.array([[16], [32], [64], [128]], np.uint8)

# The parts of an entry. Sorted, a bucket starts with its benchmarks.
_BUCKET, _KIND, _KEY = slice(0, BUCKET_BYTES), 8, slice(9, 25)
_SIGNATURE, _ID = slice(25, 25 + _HASHES // 2), slice(25 + _HASHES // 2, None)


def exclusion_options(options: ReadOptions) -> ReadOptions:
    """A benchmark has its own columns, and its programs count whether or not they were accepted."""
    limits = ReadOptions(max_bytes=options.max_bytes, max_unpacked_bytes=options.max_unpacked_bytes)
    return replace(limits, accepted_only=False)


def program_key(program: Program) -> str:
    """A hash of its own text, and its language. Only exact duplicates share one."""
    return content_hash(program.own_code)[:-1] + str(_KINDS[program.language])


def sketch(
    program: Program, tokens: Sequence[str], threshold: float, *, is_benchmark: bool = False
) -> bytes:
    hashes = _minhash(_shingle_hashes(tokens))
    values, step = hashes.tobytes(), _rows_per_band(threshold) * hashes.itemsize
    buckets = [
        hashlib.blake2b(
            values[band * step : (band + 1) * step], digest_size=BUCKET_BYTES, salt=bytes([band])
        ).digest()
        for band in range(BANDS)
    ]
    kind = bytes([_BENCHMARK if is_benchmark else _KINDS[program.language]])
    signature = np.packbits(hashes.astype(np.uint8) & _SIGNATURE_BITS).tobytes()
    key = bytes.fromhex(program_key(program))
    return b"".join([*buckets, kind, key, signature, program.id[:100].encode()])


def band_entries(
    program: Program, threshold: float, *, is_benchmark: bool = False
) -> Iterator[tuple[int, bytes]]:
    """The program's entry for each band, keyed by where that band's bucket is judged."""
    whole = sketch(program, spellings(program.own_code), threshold, is_benchmark=is_benchmark)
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
    bucket_start, kind_start = _run_starts(fixed[:, _BUCKET]), _run_starts(fixed[:, : _KIND + 1])
    is_benchmark = fixed[:, _KIND] == _BENCHMARK
    benchmarks = np.bincount(bucket_start[is_benchmark], minlength=len(chunk))[bucket_start]
    searches = [("excluded", bucket_start, bucket_start + benchmarks)]
    if within_input:
        searches.append(("near_duplicate", kind_start, np.arange(len(chunk))))
    matches: list[Match] = []
    undecided = np.flatnonzero(~is_benchmark)
    for reason, starts, stops in searches:
        rivals = _first_close(signatures, undecided, starts, stops, threshold)
        found = np.flatnonzero((rivals >= 0) & (names != names[rivals]).any(axis=1))
        matches += [
            (chunk[position][_KEY].hex(), (reason, chunk[rival][_ID].decode()))
            for position, rival in zip(found.tolist(), rivals[found].tolist(), strict=True)
        ]
        undecided = undecided[rivals[undecided] < 0]
    return matches


def _run_starts(rows: NDArray[Any]) -> NDArray[Any]:
    """For each row, where its run of equal rows starts."""
    is_first = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    return np.maximum.accumulate(np.where(is_first, np.arange(len(rows)), 0))


def _first_close(
    signatures: NDArray[Any],
    wanted: NDArray[Any],
    starts: NDArray[Any],
    stops: NDArray[Any],
    threshold: float,
) -> NDArray[Any]:
    """For each `wanted` position, the first similar one from its start to its stop; else -1."""
    needed = _HASHES * (threshold + (1 - threshold) / 16)  # Unrelated hashes agree once in 16.
    first = np.full(len(signatures), -1)
    for offset in range(_MOST_COMPARISONS):
        wanted = wanted[starts[wanted] + offset < stops[wanted]]
        if not len(wanted):
            break
        others = starts[wanted] + offset
        differing = signatures.take(wanted, axis=0) ^ signatures.take(others, axis=0)
        by_bit = differing.T.copy().reshape(len(_SIGNATURE_BITS), -1, len(wanted))
        unequal = np.bitwise_count(np.bitwise_or.reduce(by_bit)).sum(axis=0, dtype=np.int16)
        is_close = _HASHES - unequal >= needed
        first[wanted[is_close]] = others[is_close]
        wanted = wanted[~is_close]
    return first


def _shingle_hashes(tokens: Sequence[str]) -> list[int]:
    """Names are numbered afresh in each shingle: renaming changes none, and an insertion few.

    Without names many shingles repeat, so each repeat counts as a shingle of its own.
    """
    if not tokens:
        return [crc32(b" 0")]
    words = [*_PLACES, *set(tokens)]
    numbers = {word: number for number, word in enumerate(words)}
    is_name = np.array([word.isidentifier() and word not in _RESERVED for word in words])
    stream = np.fromiter(map(numbers.__getitem__, tokens), np.intp, len(tokens))
    width = min(_SHINGLE, len(tokens))
    windows = np.array([stream[place : len(tokens) - width + 1 + place] for place in range(width)])
    renamed = windows.copy()
    has_name = is_name[windows]
    for place in reversed(range(width)):  # A name becomes the first place at which it stands.
        renamed[has_name & (windows == windows[place])] = place
    spelled = np.array([word.encode() for word in words], object)[renamed].tolist()
    counts = Counter(map(b" ".join, zip(*spelled, strict=True)))
    hashes = [crc32(text + b" 0") for text in counts]
    repeated = [(text, count) for text, count in counts.items() if count > 1]
    return hashes + [
        crc32(b"%b %d" % (text, n)) for text, count in repeated for n in range(1, count)
    ]


def _minhash(shingle_hashes: Sequence[int]) -> NDArray[np.uint32]:
    """The least value under each of 256 affine permutations of 32 bits."""
    values = np.array(shingle_hashes, np.uint32)
    # MurmurHash3's finalizer, because CRCs of similar texts are linearly related.
    for shift, factor in ((16, 0x85EBCA6B), (13, 0xC2B2AE35)):
        values = (values ^ values >> shift) * np.uint32(factor)
    values ^= values >> 16
    factors, offsets = _permutations()
    least = np.full(_HASHES, 0xFFFFFFFF, np.uint32)
    for start in range(0, len(values), _SHINGLES_AT_ONCE):
        permuted = values[start : start + _SHINGLES_AT_ONCE, None] * factors
        permuted += offsets
        np.minimum(least, permuted.min(axis=0), out=least)
    return least


@functools.cache
def _permutations() -> tuple[NDArray[Any], NDArray[Any]]:
    """Drawn as datasketch 2 draws them. Other values would change which programs are dropped."""
    random = np.random.RandomState(1)
    odd_factors = random.randint(0, 1 << 31, _HASHES, np.uint32) * 2 + 1
    return odd_factors, random.randint(0, 1 << 32, _HASHES, np.uint32)


@functools.cache
def _rows_per_band(threshold: float) -> int:
    sizes = range(1, _HASHES // BANDS + 1)
    return max(n for n in sizes if 1 - (1 - threshold**n) ** BANDS >= _RECALL_AT_THRESHOLD)
