import logging
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.train import RunOptions, pretrain
from repairforge.train.data import rows as rows_module
from repairforge.train.data.rows import RowReader, Rows
from repairforge.train.data.shard_cache import CachedCorpus
from repairforge.train.data.stream import Stream
from repairforge.train.settings import PRESETS

SHARDS, ROWS = 12, 120


@pytest.fixture
def sharded(corpus_of, rows, monkeypatch):
    """A corpus of three blocks."""
    monkeypatch.setattr(rows_module, "_BLOCK_ROWS", 1)
    return corpus_of(rows[:ROWS], SHARDS)


@pytest.fixture
def remote(sharded, bucket, monkeypatch, tmp_path, caplog):
    """The corpus's URL in a bucket, and a count of each shard's downloads."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folder = Folder.at("s3://store/corpus")
    bucket.put(sharded, folder.path(), recursive=True)
    caplog.set_level(logging.INFO, "werkzeug")
    return folder.url, lambda: Counter(re.findall(r"GET \S+/(\S+\.parquet)", caplog.text))


def ids(reader, first, end):
    return [one for part in reader.take(first, end) for one in part["id"].to_pylist()]


def test_each_pass_has_every_row_once_in_a_new_order(sharded):
    with RowReader(Rows(Corpus(sharded), "train"), ["id"]) as reader:
        seen = [one for at in range(0, 2 * ROWS, 7) for one in ids(reader, at, at + 7)]
    first, second = seen[:ROWS], seen[ROWS : 2 * ROWS]
    assert first != second
    assert len(set(first)) == ROWS
    assert set(first) == set(second)
    with RowReader(Rows(Corpus(sharded), "train"), ["id"]) as resumed:
        assert ids(resumed, 147, 154) == seen[147:154]


def test_without_a_cache_a_pass_downloads_each_shard_once(remote):
    place, downloads = remote
    with RowReader(Rows(CachedCorpus(place, 0), "train"), ["id"]) as reader:
        for at in range(0, ROWS, 8):
            ids(reader, at, at + 8)
    assert list(downloads().values()) == [1] * SHARDS


def test_a_run_of_many_passes_downloads_each_shard_once(remote, sharded, tmp_path):
    place, downloads = remote
    pretrain([place], tmp_path / "far", "debug", RunOptions(workers=2), steps=3, batch_size=20)
    assert list(downloads().values()) == [1] * SHARDS
    pretrain([sharded], tmp_path / "near", "debug", steps=3, batch_size=20)
    far, near = ((tmp_path / run / "model.safetensors").read_bytes() for run in ("far", "near"))
    assert far == near


def test_the_cache_keeps_its_limit_and_drops_what_is_damaged(remote, tmp_path):
    place, downloads = remote
    shards = Corpus(place).shards()
    corpus = CachedCorpus(place, limit := 3 * max(shard.bytes for shard in shards))
    tables = [corpus.read(shard) for shard in shards]
    kept = list((tmp_path / "cache").rglob("*.parquet"))
    assert limit // 2 < sum(file.stat().st_size for file in kept) <= limit
    assert (corpus.read(shards[-1]), downloads().total()) == (tables[-1], SHARDS)
    for file in kept:
        file.write_bytes(b"damaged")
    assert (corpus.read(shards[-1]), downloads().total()) == (tables[-1], SHARDS + 1)


def test_batches_do_not_depend_on_workers_or_on_the_first_step(sharded, codec_for):
    settings = replace(PRESETS["debug"].training, steps=80, batch_size=2)
    stream = Stream([Rows(Corpus(sharded), "train")], [1], codec_for("debug"), settings)
    whole, resumed = islice(stream.batches(), 21, None), stream.batches(21, workers=2)
    for (one, _), (other, _) in zip(whole, resumed, strict=True):
        assert np.array_equal(one["words"], other["words"])


def test_weights_decide_each_corpuss_share(corpus_of, rows, codec_for):
    row = next(row for row in rows if row["error_line"] > 1)
    corpora = corpus_of([row | {"error_line": 1}]), corpus_of([row] * 90)
    sources = [Rows(Corpus(place), "train") for place in corpora]
    stream = Stream(sources, [0.75, 0.25], codec_for("debug"), PRESETS["debug"].training)
    batches = islice(stream.batches(), 16)
    counts = Counter(line == 1 for batch, _ in batches for line in batch["error_line"])
    assert counts[True] / counts[False] == pytest.approx(3, rel=0.02)
