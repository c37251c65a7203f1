import json
import pickle
import shutil

import pytest


def cut_short(run):
    weights = run / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])


def configured(change):
    def damage(run):
        config = json.loads((run / "config.json").read_text())
        change(config)
        (run / "config.json").write_text(json.dumps(config))

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (cut_short, "is cut short"),
        (
            lambda run: (run / "model.safetensors").write_bytes(pickle.dumps({})),
            "not a safetensors",
        ),
        (lambda run: (run / "model.safetensors").unlink(), "has no model.safetensors"),
        (lambda run: (run / "config.json").unlink(), "is not a model"),
        (lambda run: (run / "config.json").write_text('{"format": "repa'), "is damaged"),
        (configured(lambda config: config.pop("format")), "not a repairforge model"),
        (configured(lambda config: config.update(format_version=2)), "Upgrade repairforge"),
        (configured(lambda config: config["model"].update(width=32)), "another model's weights"),
        (configured(lambda config: config["model"].update(width=10**9)), "width must be"),
        (configured(lambda config: config.update(vocabulary=[1] * 20)), "is damaged"),
    ],
)
def test_a_bad_checkpoint_is_named(cli, short_run, tmp_path, damage, cause):
    damage(shutil.copytree(short_run, tmp_path / "run"))
    (tmp_path / "a.c").write_text("int main() { return 0 }\n")
    done = cli("fix", tmp_path / "a.c", "--model", tmp_path / "run")
    assert (done.status, done.out) == (1, "")
    assert cause in done.err


def without_training_rows(corpus):
    manifest = json.loads((corpus / "manifest.json").read_text())
    manifest["shards"] = [shard for shard in manifest["shards"] if shard["split"] != "train"]
    (corpus / "manifest.json").write_text(json.dumps(manifest))


def unfinished(corpus):
    (corpus / "manifest.json").unlink()
    (corpus / "_work").mkdir(exist_ok=True)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (without_training_rows, "has no training rows"),
        (unfinished, "unfinished"),
        (lambda corpus: (shutil.rmtree(corpus), corpus.mkdir()), "is not a corpus"),
        (lambda corpus: next(corpus.glob("data/train-*")).write_bytes(b"PAR1"), "checksum"),
    ],
)
def test_a_bad_corpus_is_named(cli, small_corpus, tmp_path, damage, cause):
    damage(shutil.copytree(small_corpus, tmp_path / "corpus"))
    done = cli("pretrain", tmp_path / "corpus", "--out", tmp_path / "run", "--preset", "debug")
    assert done.status == 1
    assert cause in done.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--set", "grahp=none"), "no setting grahp"),
        (("--set", "graph=some"), "graph must be one of"),
        (("--weights", 1, 2), "--weights takes 1"),
        (("--set", "learning_rate=-1"), "learning_rate must be"),
    ],
)
def test_a_bad_setting_is_named(cli, small_corpus, tmp_path, options, cause):
    done = cli("pretrain", small_corpus, "--out", tmp_path / "run", *options)
    assert done.status == 1
    assert cause in done.err
