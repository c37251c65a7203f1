import json
import shutil
from dataclasses import asdict

import pyarrow as pa
import pytest
from repairforge.files.corpus import Corpus
from repairforge.pipeline.build.shards import encode_shard
from repairforge.schemas.columns import SCHEMA


@pytest.fixture(scope="session")
def corpus_of(small_corpus, tmp_path_factory):
    """Makes a corpus with a row for each set of changes to one real row."""
    model = next(Corpus(small_corpus).rows())

    def make(*changes, **manifest_changes):
        folder = tmp_path_factory.mktemp("corpus")
        rows = [model | {"id": f"{number:032x}"} | one for number, one in enumerate(changes)]
        shard, content = encode_shard("train-c-00000", [pa.Table.from_pylist(rows, SCHEMA)])
        (folder / "data").mkdir()
        (folder / shard.path).write_bytes(content)
        manifest = Corpus(small_corpus).manifest.to_json() | {"shards": [asdict(shard)]}
        (folder / "manifest.json").write_text(json.dumps(manifest | manifest_changes))
        return folder

    return make


@pytest.fixture
def corpus(small_corpus, tmp_path):
    """A copy that may be changed."""
    return shutil.copytree(small_corpus, tmp_path / "corpus")
