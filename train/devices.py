"""Chooses the device to train on, and says why a GPU that is there cannot be used."""

import os
import re
import warnings
from pathlib import Path

import torch

from ..schemas import RepairforgeError

_ROOT = Path("/")
_NVIDIA, _DISPLAY_CLASS = "0x10de", "0x03"
# The oldest NVIDIA driver that runs each major version of CUDA.
_OLDEST_DRIVER = {11: 450, 12: 525, 13: 580}
_OUT_OF_MEMORY = re.compile(r"CUDA error: out of memory|_STATUS_\w*ALLOC(?:ATION)?_FAILED")
_TORCH_BUILDS = "https://pytorch.org/get-started/locally/"


def choose_device(asked: str | None) -> torch.device:
    """`asked` is `cpu`, `cuda`, or None for a GPU if the machine has one."""
    if asked not in (None, "cpu", "cuda"):
        raise RepairforgeError(f"PyTorch has no {asked} device here. Use --device cpu.")
    if asked == "cpu":
        return torch.device("cpu")
    with warnings.catch_warnings(record=True, action="always") as complaints:
        is_available = torch.cuda.is_available()
    if is_available:
        return _start_gpu(int(os.getenv("LOCAL_RANK", "0")))
    if obstacle := gpu_obstacle(_ROOT, torch.version.cuda):
        said = "".join(f"PyTorch says: {one.message}\n" for one in complaints or ())
        raise RepairforgeError(
            f"This machine has an NVIDIA GPU that PyTorch cannot use. {obstacle}\n{said}"
            "To train on the CPU instead, pass --device cpu."
        )
    if asked:
        raise RepairforgeError("PyTorch has no cuda device here. Use --device cpu.")
    return torch.device("cpu")


def is_out_of_memory(error: RuntimeError) -> bool:
    """PyTorch's allocator has an exception of its own. CUDA, cuBLAS and cuDNN have only words."""
    return isinstance(error, torch.OutOfMemoryError) or bool(_OUT_OF_MEMORY.search(str(error)))


def gpu_obstacle(root: Path, cuda: str | None) -> str | None:
    """Why torch, built for `cuda`, finds no GPU, and the cure. None if none is to be found."""
    visible = os.getenv("CUDA_VISIBLE_DEVICES")
    if visible in ("", "-1"):  # The usual way to ask for the CPU.
        return None
    # Windows' GPUs reach WSL through a library, and not through device files.
    has_files = any(root.glob("dev/nvidia[0-9]*")) or any(root.glob("usr/lib/wsl/lib/libcuda.so*"))
    if not has_files and not any(map(_is_nvidia_card, root.glob("sys/bus/pci/devices/*"))):
        return None
    if cuda is None:
        return f"This PyTorch was built without CUDA. Install one with it: {_TORCH_BUILDS}"
    found = re.search(r"\s(\d+)\.[\d.]+\s", _text(root / "proc/driver/nvidia/version"))
    needed = _OLDEST_DRIVER.get(int(cuda.partition(".")[0]))
    if found and needed and int(found[1]) < needed:
        return (
            f"Its driver is {found[0].strip()}, and this PyTorch's CUDA {cuda} needs {needed} or "
            f"later. Upgrade the driver, or install a PyTorch for an older CUDA: {_TORCH_BUILDS}"
        )
    if not has_files and not found:
        return "No NVIDIA driver is loaded. Install one; and in a container, pass `--gpus all`."
    if not has_files:
        return "There is no /dev/nvidia0. Start a container with `--gpus all`."
    if visible:
        return f"Check that CUDA_VISIBLE_DEVICES={visible} names it."
    return "Check that `nvidia-smi` works for this user; after a driver upgrade, restart."


def _start_gpu(index: int) -> torch.device:
    if index >= (count := torch.cuda.device_count()):
        raise RepairforgeError(f"This machine has {count} GPU(s). Lower --nproc-per-node.")
    device = torch.device("cuda", index)
    try:
        torch.cuda.set_device(device)
        torch.ones(1, device=device).item()  # A build with no kernels for this GPU fails here.
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise RepairforgeError(
            f"PyTorch finds GPU {index} and cannot run on it: {cause}.\nFree it, install a PyTorch "
            f"that supports it ({_TORCH_BUILDS}), or pass --device cpu."
        ) from None
    # cuDNN plans its attention anew for each shape, and batches come in hundreds of shapes.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return device


def _is_nvidia_card(device: Path) -> bool:
    is_display = _text(device / "class").startswith(_DISPLAY_CLASS)
    return is_display and _text(device / "vendor").strip() == _NVIDIA


def _text(file: Path) -> str:
    try:
        return file.read_text(errors="replace")
    except OSError:
        return ""
