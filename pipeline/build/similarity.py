"""Near-duplicates, by MinHash over shingles of normalised tokens."""

import functools
import hashlib
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ...schemas import Program, content_hash
from ...syntax import spellings
from ...syntax.words import BASIC_TYPES, CPP_KEYWORDS

_SHINGLE = 5
_HASHES, _BANDS = 256, 12
_RECALL_AT_THRESHOLD = 0.95
_MOST_COMPARISONS = 256
_PARTITIONS = 1 << 14
_RESERVED = BASIC_TYPES | CPP_KEYWORDS
_PLACES = [f"\0{place}" for place in range(_SHINGLE)]
_BENCHMARK, _KINDS = 0, {"c": 1, "cpp": 2}

# An entry is bytes, to keep the shuffle small. Sorted, a bucket starts with its benchmarks.
_BUCKET, _KIND, _KEY = slice(0, 8), 8, slice(9, 25)
_SIGNATURE, _ID = slice(25, 25 + _HASHES // 2), slice(25 + _HASHES // 2, None)


def shingles(code: str) -> list[bytes]:
    """Names are numbered afresh in each shingle: renaming changes none, and an insertion few.

    Without names many shingles repeat, so each repeat counts as a shingle of its own.
    """
    tokens = spellings(code)
    is_name = [token.isidentifier() and token not in _RESERVED for token in tokens]
    counts: Counter[str] = Counter()
    for start in range(max(1, len(tokens) - _SHINGLE + 1)):
        window = tokens[start : start + _SHINGLE]
        marked = zip(window, is_name[start : start + _SHINGLE], strict=True)
        counts[
            " ".join([_PLACES[window.index(word)] if name else word for word, name in marked])
        ] += 1
    return [f"{text} {nth}".encode() for text, count in counts.items() for nth in range(count)]


def program_key(program: Program) -> str:
    """Orders programs by the hash of their text, as exact duplicates are ordered."""
    return content_hash(program.code)[:-1] + str(_KINDS[program.language])


def band_entries(
    program: Program, threshold: float, *, is_benchmark: bool = False
) -> Iterator[tuple[int, bytes]]:
    """The program's signature once for each band, keyed by where that band's bucket is judged."""
    minhash = _empty_minhash().copy()
    minhash.update_batch(shingles(program.code))
    hashes = minhash.hashvalues
    # Four bits of each hash are enough to compare by.
    nibbles = (hashes >> 4 & 15).astype("u1")
    signature = (nibbles[::2] << 4 | nibbles[1::2]).tobytes()
    kind = bytes([_BENCHMARK if is_benchmark else _KINDS[program.language]])
    tail = kind + bytes.fromhex(program_key(program)) + signature + program.id[:100].encode()
    rows = _rows_per_band(threshold)
    for band in range(_BANDS):
        values = hashes[band * rows : (band + 1) * rows].tobytes()
        bucket = hashlib.blake2b(values, digest_size=8, salt=bytes([band])).digest()
        yield int.from_bytes(bucket) % _PARTITIONS, bucket + tail


def find_matches(
    entries: Iterable[bytes], threshold: float, *, within_input: bool
) -> Iterator[tuple[str, tuple[str, str]]]:
    """For each program to drop: its key, then the reason and the id of what it resembles."""
    for _, members in groupby(sorted(entries), lambda entry: entry[_BUCKET]):
        if len(bucket := list(members)) > 1:
            yield from _matches_in(bucket, threshold, within_input)


def _matches_in(
    bucket: Sequence[bytes], threshold: float, within_input: bool
) -> Iterator[tuple[str, tuple[str, str]]]:
    packed = np.frombuffer(b"".join(entry[_SIGNATURE] for entry in bucket), "u1")
    signatures = np.stack([packed >> 4, packed & 15], axis=1).reshape(len(bucket), _HASHES)
    needed = _HASHES * (threshold + (1 - threshold) / 16)  # Unrelated nibbles agree once in 16.
    benchmarks = sum(entry[_KIND] == _BENCHMARK for entry in bucket)
    first_of_kind: dict[int, int] = {}
    for position, entry in enumerate(bucket[benchmarks:], benchmarks):
        first = first_of_kind.setdefault(entry[_KIND], position)
        rivals = [("excluded", 0, benchmarks), ("near_duplicate", first, position)]
        for reason, start, stop in rivals if within_input else rivals[:1]:
            others = signatures[start : min(stop, start + _MOST_COMPARISONS)]
            close = np.flatnonzero((others == signatures[position]).sum(axis=1) >= needed)
            if (
                len(close)
                and (rival := bucket[start + close[0]])[: _KEY.stop] != entry[: _KEY.stop]
            ):
                yield entry[_KEY].hex(), (reason, rival[_ID].decode())
                break


@functools.cache
def _rows_per_band(threshold: float) -> int:
    sizes = range(1, _HASHES // _BANDS + 1)
    return max(n for n in sizes if 1 - (1 - threshold**n) ** _BANDS >= _RECALL_AT_THRESHOLD)


@functools.cache
def _empty_minhash() -> Any:
    from datasketch import MinHash  # It loads SciPy, which the workers that compile do not need.

    return MinHash(num_perm=_HASHES, hashfunc=zlib.crc32)
