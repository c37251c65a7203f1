import shutil
import subprocess
import sys
from dataclasses import astuple

import pytest
from repairforge.files.folder import Folder
from repairforge.schemas import RepairforgeError
from repairforge.train import Predictor, Query, pretrain
from repairforge.train.checkpoint import Model
from repairforge.train.description import SHIPPED
from repairforge.train.encoding.vocabulary import END
from repairforge.train.serving.beam import beam_search
from repairforge.train.serving.onnx_runtime import DECODER, ENCODER, OnnxRuntime
from repairforge.train.serving.stages import TorchRuntime, export_graphs

BROKEN = "int main() {\n  int total = 1, other[2] = {3, 4}\n\n  return total + other[1];\n}\n"
QUERIES = [
    Query(BROKEN, "c", 4, 3, "expected ‘,’ or ‘;’ before ‘return’"),
    Query("x\n", "cpp", 1, 1, "‘x’ does not name a type"),
]


def test_the_shipped_graphs_are_those_of_the_shipped_weights():
    folder = Folder.at(SHIPPED)
    assert OnnxRuntime.of(folder)
    served = Predictor.load(folder.url).propose(QUERIES, 3)
    direct = Predictor(Model.load(folder)).propose(QUERIES, 3)
    assert any(direct)
    for ours, theirs in zip(served, direct, strict=True):
        assert [one[:2] for one in ours] == [one[:2] for one in theirs]
        assert [one[2] for one in ours] == pytest.approx([one[2] for one in theirs], abs=1e-3)


@pytest.mark.parametrize(
    ("preset", "changes"),
    [("paper", {"width": 16}), ("debug", {"graph": "none"}), ("large", {"width": 48, "layers": 1})],
)
def test_each_kind_of_network_can_be_exported(codec_for, tmp_path, capfd, preset, changes):
    codec, folder = codec_for(preset, **changes), Folder.at(tmp_path)
    model = Model.new(codec.settings, codec.vocabulary)
    model.network.decoder.bias.data[END] = 8  # Random weights would never end a repair.
    model.write_config(folder, {})
    model.write_weights(folder)
    export_graphs(folder)
    assert capfd.readouterr().err == ""
    runtimes = OnnxRuntime.of(folder), TorchRuntime(model.network)
    for query in QUERIES:
        served, direct = (beam_search(one, codec.encode(query), 6, 4) for one in runtimes)
        assert direct
        assert [one[:2] for one in served] == [one[:2] for one in direct]
        assert [one[2] for one in served] == pytest.approx([one[2] for one in direct], abs=1e-3)


def test_a_finished_run_is_served_without_torch(short_run):
    script = f"""
import sys
from dataclasses import astuple
sys.modules.update(torch=None, safetensors=None)
from repairforge.train import Predictor, Query
print(Predictor.load({str(short_run)!r}).propose([Query(*{astuple(QUERIES[0])!r})], 2))
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == f"{Predictor.load(short_run).propose(QUERIES[:1], 2)}\n", ran.stderr


def test_graphs_follow_the_weights(short_run, small_corpus, tmp_path):
    run = shutil.copytree(short_run, tmp_path / "run")
    for name in (ENCODER, DECODER):
        shutil.copy(SHIPPED / name, run)
    assert OnnxRuntime.of(Folder.at(run)) is None
    (run / ENCODER).write_bytes(b"cut short")
    with pytest.raises(RepairforgeError, match=r"encoder\.onnx is damaged"):
        Predictor.load(run)
    for name in (ENCODER, DECODER):
        (run / name).unlink()
    pretrain([small_corpus], run, "debug", steps=4)
    assert OnnxRuntime.of(Folder.at(run))
