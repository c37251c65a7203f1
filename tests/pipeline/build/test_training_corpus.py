import pytest
from repairforge.files.corpus import Corpus
from repairforge.files.folder import Folder
from repairforge.pipeline.build import training_corpus
from repairforge.pipeline.build.training_corpus import ProgramRows, write_training_corpus
from repairforge.schemas import Example, RepairforgeError


@pytest.fixture
def write(small_corpus):
    row = Example(**next(Corpus(small_corpus).rows()))
    return lambda out: write_training_corpus(Folder.at(out), [ProgramRows("kept", rows=[row])], {})


@pytest.mark.parametrize("name", ["manifest.json", "data/train-c-00000.parquet"])
def test_a_file_that_it_did_not_write_is_kept(tmp_path, write, write_jsonl, name):
    mine = write_jsonl(tmp_path / name, ["mine"])
    with pytest.raises(RepairforgeError, match="not empty"):
        write(tmp_path)
    assert mine.read_text() == '"mine"\n'


def test_a_run_that_was_stopped_can_be_made_again(tmp_path, write, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(training_corpus, "version", stop)
        with pytest.raises(KeyboardInterrupt):
            write(tmp_path)
    assert Folder.at(tmp_path).entries("data")
    assert write(tmp_path).rows == 1
    Corpus(tmp_path).verify()
