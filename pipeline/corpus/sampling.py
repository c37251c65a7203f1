"""A seeded, uniform sample of a corpus's rows."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import pyarrow.compute as pc

from ...files.corpus import Corpus
from ...schemas import Language
from ...schemas.manifest import Shard


def sample_rows(
    corpus: Corpus,
    count: int,
    seed: int,
    *,
    language: Language | None = None,
    split: str | None = None,
) -> Iterator[dict[str, Any]]:
    """Up to `count` rows. Only the shards that hold one are read."""
    shards = corpus.shards(split)
    candidates = [_places(corpus, shard, language) for shard in shards]
    total = sum(map(len, candidates))
    chosen, start = sorted(Random(seed).sample(range(total), min(count, total))), 0
    for shard, rows in zip(shards, candidates, strict=True):
        here = chosen[bisect_left(chosen, start) : bisect_left(chosen, start + len(rows))]
        if here:
            yield from corpus.read(shard).take([rows[at - start] for at in here]).to_pylist()
        start += len(rows)


def _places(corpus: Corpus, shard: Shard, language: Language | None) -> Sequence[int]:
    if language is None:
        return range(shard.rows)
    matches = pc.equal(corpus.read(shard, ["language"])["language"], language)
    return range(shard.rows) if pc.all(matches).as_py() else pc.indices_nonzero(matches).to_pylist()
