"""What a release stored still opens."""

import tomllib
from pathlib import Path

from repairforge.files.corpus import Corpus
from repairforge.perturb import load_mix
from repairforge.train import Predictor, Query

STORED = Path(__file__).parent.parent / "data"


def test_a_stored_corpus_opens_whole():
    corpus = Corpus(STORED / "corpus-format-1")
    corpus.verify()
    assert sum(1 for _ in corpus.rows()) == corpus.manifest.rows > 0


def test_a_stored_mix_opens_whole():
    file = STORED / "mix-format-1.toml"
    stored = tomllib.loads(file.read_text(encoding="utf-8"))
    assert {"format_version": 1, **load_mix(file).describe()} == stored


def test_a_stored_model_opens_and_proposes():
    query = Query("int main() {\n  return 0\n}\n", "c", 2, 11, "expected ‘;’ before ‘}’ token")
    assert Predictor.load(STORED / "model-format-1").propose([query], 2)[0]
