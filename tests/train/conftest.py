from dataclasses import replace

import pyarrow as pa
import pytest
import torch
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.pipeline.build.shards import encode_shard
from repairforge.schemas.columns import SCHEMA
from repairforge.schemas.manifest import MANIFEST
from repairforge.train import pretrain
from repairforge.train.encoding.examples import Codec
from repairforge.train.encoding.vocabulary import Vocabulary
from repairforge.train.settings import PRESETS

torch.set_num_threads(1)


@pytest.fixture(scope="session")
def rows(small_corpus, rows_of):
    return rows_of(small_corpus)


@pytest.fixture(scope="session")
def codec_for(rows):
    programs = {row["correct_code"]: None for row in rows}
    vocabulary = Vocabulary.count(programs, [row["error_message"] for row in rows], [], 400)
    return lambda preset, **changes: Codec(PRESETS[preset].changed(**changes).model, vocabulary)


@pytest.fixture(scope="session")
def short_run(small_corpus, tmp_path_factory):
    """Copy it before changing it."""
    run = tmp_path_factory.mktemp("short") / "run"
    pretrain([small_corpus], run, "debug", steps=4)
    return run


@pytest.fixture
def corpus_of(small_corpus, tmp_path):
    def make(rows, shards=1):
        folder, written = Folder.at(tmp_path / f"corpus-{len(rows)}"), []
        for number in range(shards):
            table = pa.Table.from_pylist(rows[number::shards], SCHEMA)
            shard, content = encode_shard(f"train-c-{number}", [table])
            folder.write(shard.path, content)
            written.append(shard)
        manifest = replace(Corpus(small_corpus).manifest, shards=written)
        folder.write_json(MANIFEST, manifest.to_json())
        return folder.url

    return make
