import pytest
import torch
from repairforge.train import Query
from repairforge.train.data.stream import encode_rows
from repairforge.train.encoding.arrays import collate
from repairforge.train.encoding.batches import Batch
from repairforge.train.encoding.vocabulary import END
from repairforge.train.model import Network
from repairforge.train.model.graph import find_edges
from repairforge.train.model.sequences import Bucketed, Packed
from repairforge.train.serving.beam import beam_search
from repairforge.train.serving.stages import TorchRuntime
from repairforge.train.settings import PRESETS

NARROW = {"width": 24, "dropout": 0.0}
MODELS = [
    ("paper", {}),
    ("small", {}),
    ("large", {"layers": 2}),
    ("small", {"message": False}),
    *(("small", {"graph": graph}) for graph in ("none", "code", "feedback", "complete")),
]


def batch_of(examples):
    return Batch.on(torch.device("cpu"), collate(examples))


def packed(starts, lengths, device):
    lengths, order = lengths.flatten().sort(descending=True)
    return Packed(starts.flatten()[order], lengths, device)


def network_for(codec):
    torch.manual_seed(0)
    return Network(codec.settings, len(codec.vocabulary))


def test_the_paper_preset_is_the_papers():
    model, training = PRESETS["paper"].model, PRESETS["paper"].training
    assert (model.width, model.position_width, model.dropout) == (200, 100, 0.3)
    assert (model.layers, model.graph_layers, model.line_layers) == (3, 2, 2)
    assert (training.learning_rate, training.batch_size, training.clip) == (1e-4, 25, 1)
    assert not any((model.edits, model.hints, model.residual, training.anneal))


@pytest.mark.parametrize(("preset", "changes"), MODELS)
def test_padding_changes_no_loss_and_every_weight_learns(codec_for, rows, preset, changes):
    codec = codec_for(preset, **NARROW | changes)
    examples, network = encode_rows(codec, rows[:4]), network_for(codec)
    together = network(batch_of(examples)).loss
    alone = torch.cat([network(batch_of([one])).loss for one in examples])
    assert torch.allclose(together, alone, rtol=1e-4)
    together.sum().backward()
    assert [name for name, one in network.named_parameters() if one.grad is None] == []


@pytest.mark.parametrize("preset", ["paper", "small", "large"])
def test_a_step_never_waits_for_its_device(codec_for, rows, preset):
    """A tensor on `meta` has no values, so whatever would wait for a GPU's raises here."""
    codec, device = codec_for(preset, layers=1, **NARROW), torch.device("meta")
    short = rows[0] | {"broken_code": "int a\n", "target_line": 1, "target_text": "int a;"}
    batch = Batch.on(device, collate(encode_rows(codec, [short, short])))
    network = network_for(codec).to(device)
    network(batch).loss.sum().backward()
    assert all(weight.grad.is_meta for weight in network.parameters())


def test_lstms_keep_full_precision_under_autocast(codec_for, rows):
    codec, seen = codec_for("small", **NARROW), []
    network = network_for(codec)
    network.encoder.arrange = packed
    lstms = [one for one in network.modules() if isinstance(one, torch.nn.LSTM)]
    for lstm in lstms:
        lstm.register_forward_pre_hook(
            lambda _, inputs: seen.append((inputs[0].data.dtype, torch.is_autocast_enabled("cpu")))
        )
    with torch.autocast("cpu", torch.bfloat16):
        network(batch_of(encode_rows(codec, rows[:2]))).loss.sum().backward()
    assert seen == [(torch.float32, False)] * len(lstms)


def test_buckets_give_what_packed_sequences_give():
    torch.manual_seed(0)
    lengths = torch.randint(0, 30, (70,)).sort(descending=True).values
    starts, states = lengths.cumsum(0) - lengths, torch.randn(int(lengths.sum()) + 3, 6)
    lstm = torch.nn.LSTM(6, 4, 2, batch_first=True, bidirectional=True)
    ours = Bucketed(starts, lengths).run(lstm, states)
    theirs = Packed(starts, lengths, states.device).run(lstm, states)
    assert torch.allclose(ours, theirs, atol=1e-5)


@pytest.mark.parametrize(
    ("graph", "lines"),
    [("full", {(0, 1), (0, 2), (1, 2)}), ("code", {(1, 2)}), ("feedback", {(0, 1), (0, 2)})],
)
def test_each_graph_has_its_edges(codec_for, graph, lines):
    query = Query("int n;\nchar n;\n", "c", 2, 6, "conflicting types for ‘n’")
    batch = batch_of([codec_for("paper").encode(query)])
    places, joined = find_edges(batch, graph)
    ends = batch.lines[0][places[0]][joined[0].nonzero()].tolist()
    assert {tuple(sorted(pair)) for pair in ends} == lines


def test_the_beam_scores_a_repair_as_the_loss_does(codec_for, rows):
    codec = codec_for("small", **NARROW)
    network, [example] = network_for(codec).eval(), encode_rows(codec, rows[:1])
    with torch.no_grad():
        network.decoder.bias[END] = 20
    width = int(example.lines.max()) + 9  # Each line's empty repair takes one place.
    found = beam_search(TorchRuntime(network), example, width, steps=6)
    assert any(one.actions for one in found)
    assert found == sorted(found, key=lambda one: -one.log_probability)
    for line, actions, score in found:
        example.target_line, example.actions = line, [*actions, END]
        assert -network(batch_of([example])).loss.item() == pytest.approx(score, abs=1e-3)
