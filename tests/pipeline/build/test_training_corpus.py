import pytest
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.pipeline.build import training_corpus
from repairforge.pipeline.build.pairs import corpus_from_pairs
from repairforge.schemas import RepairforgeError

PAIR = {"language": "c", "code": "int main() { return 0 }\n", "fixed": "int main() { return 0; }\n"}


@pytest.mark.parametrize("name", ["manifest.json", "data/train-c-00000.parquet"])
def test_a_file_that_it_did_not_write_is_kept(tmp_path, write_jsonl, name):
    mine = write_jsonl(tmp_path / "out" / name, ["mine"])
    with pytest.raises(RepairforgeError, match="not empty"):
        corpus_from_pairs(write_jsonl(tmp_path / "pairs.jsonl", [PAIR]), tmp_path / "out")
    assert mine.read_text() == '"mine"\n'


def test_a_run_that_was_stopped_can_be_made_again(tmp_path, write_jsonl, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    source, out = write_jsonl(tmp_path / "pairs.jsonl", [PAIR]), tmp_path / "out"
    with monkeypatch.context() as patched:
        patched.setattr(training_corpus, "version", stop)
        with pytest.raises(KeyboardInterrupt):
            corpus_from_pairs(source, out)
    assert Folder.at(out).entries("data")
    assert corpus_from_pairs(source, out).rows == 1
    Corpus(out).verify()
