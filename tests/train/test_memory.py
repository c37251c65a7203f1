"""A device with little memory. The tests imitate one on the CPU."""

import json

import pytest
import torch
from repairforge.train import RunOptions, pretrain
from repairforge.train.checkpoint import Model
from repairforge.train.data.stream import encode_rows
from repairforge.train.encoding.arrays import collate
from repairforge.train.model import Network
from repairforge.train.processes import Processes
from repairforge.train.settings import TrainingSettings
from repairforge.train.trainer import Trainer


@pytest.fixture
def fit_only(monkeypatch):
    """Gives the sizes of the batches that then go through the network."""
    forward, sizes = Network.forward, []

    def limit(most):
        def limited(network, batch):
            if len(batch.words) > most:
                raise torch.OutOfMemoryError("CUDA out of memory.")
            sizes.append(len(batch.words))
            return forward(network, batch)

        monkeypatch.setattr(Network, "forward", limited)
        return sizes

    return limit


@pytest.mark.parametrize("encoder", ["lstm", "transformer"])
def test_parts_give_the_gradients_of_the_whole_batch(
    codec_for, rows, fit_only, monkeypatch, encoder
):
    codec, gradients, said = codec_for("debug", encoder=encoder), [], []
    arrays = collate(encode_rows(codec, rows[::9])[:7])

    def record(weights, _):
        gradients.append([weight.grad.clone() for weight in weights])

    def step():
        torch.manual_seed(0)
        model = Model.new(codec.settings, codec.vocabulary)
        processes = Processes(torch.device("cpu"))
        return Trainer(model, TrainingSettings(), processes, notify=said.append).train(arrays)

    monkeypatch.setattr(torch.nn.utils, "clip_grad_norm_", record)
    whole, sizes = step(), fit_only(3)
    torch.testing.assert_close(step(), whole)
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)
    assert sizes == [2, 2, 2, 1]
    assert "too small for 4 rows at once" in said[-1]


def test_a_device_that_fits_no_row_is_explained(cli, small_corpus, fit_only, tmp_path):
    fit_only(0)
    done = cli("pretrain", small_corpus, "--out", tmp_path, "--preset=debug")
    assert (done.status, "too little free memory" in done.err) == (1, True)


def test_a_resume_takes_a_smaller_batch(cli, small_corpus, fit_only, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    options = RunOptions(save_every=2, validation_rows=8, progress=interrupt)
    with pytest.raises(KeyboardInterrupt):
        pretrain([small_corpus], tmp_path, "debug", options, steps=4, batch_size=8)
    sizes = fit_only(8)
    command = ("pretrain", small_corpus, "--out", tmp_path, "--preset=debug", "--steps=4")
    assert "other settings: batch_size" in cli(*command, "--batch-size=9").err
    done = cli(*command, "--batch-size=3")
    assert (done.status, "Resuming after step 2" in done.err, max(sizes)) == (0, True, 3)
    assert json.loads((tmp_path / "config.json").read_text())["run"]["batch_size"] == 8
