import pytest
import torch
from repairforge.train import devices
from repairforge.train.devices import gpu_obstacle
from repairforge.train.processes import Processes

CARD = {"sys/bus/pci/devices/0/vendor": "0x10de\n", "sys/bus/pci/devices/0/class": "0x030200\n"}
FILES = {"dev/nvidia0": ""}


def driver(version):
    line = f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {version}  Mon Jan 27 2025\n"
    return {"proc/driver/nvidia/version": line + "GCC version:  gcc version 12.2.0 (Debian)\n"}


@pytest.fixture
def machine(tmp_path, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make


@pytest.mark.parametrize(
    ("files", "cuda", "cause"),
    [
        (FILES | driver("580.65.06"), None, "built without CUDA"),
        (FILES | driver("550.144.03"), "13.0", "driver is 550.144.03, and this PyTorch's CUDA 13"),
        (CARD, "13.0", "No NVIDIA driver"),
        (CARD | driver("580.65.06"), "13.0", "--gpus all"),
        (FILES | driver("550.144.03"), "12.8", "nvidia-smi"),
    ],
)
def test_an_unusable_gpu_is_explained(machine, files, cuda, cause):
    assert cause in gpu_obstacle(machine(files), cuda)


def test_no_gpu_and_a_hidden_one_are_no_obstacle(machine, monkeypatch):
    assert gpu_obstacle(machine(CARD | {"sys/bus/pci/devices/0/vendor": "0x1002\n"}), None) is None
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpu_obstacle(machine(FILES), None) is None


@pytest.mark.skipif(torch.cuda.is_available(), reason="the GPU is usable")
def test_the_cpu_is_then_used_only_when_asked_for(cli, machine, small_corpus, monkeypatch):
    root = machine(FILES)
    monkeypatch.setattr(devices, "_ROOT", root)
    command = ("pretrain", small_corpus, "--out", root / "run", "--preset", "debug", "--steps", 1)
    refused = cli(*command)
    assert (refused.status, (root / "run").exists()) == (1, False)
    assert "pass --device cpu" in refused.err
    assert cli(*command, "--device", "cpu").status == 0


def test_dropout_depends_on_the_step_and_the_rank_alone():
    device = torch.device("cuda", 0) if torch.cuda.is_available() else torch.device("cpu")

    def draw(rank, step):
        Processes(device, rank, 2).seed(0, step)
        return torch.rand(1, device=device).item()

    assert draw(0, 5) == draw(0, 5)
    assert len({draw(0, 5), draw(1, 5), draw(0, 6)}) == 3
