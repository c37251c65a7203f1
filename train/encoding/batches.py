"""Padded examples as tensors."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .arrays import Arrays


@dataclass(frozen=True)
class Batch:
    """Shapes are in examples B, tokens T, lines L (the message first), nodes N and actions S."""

    words: Tensor  # B, T
    writes: Tensor  # B, T
    lines: Tensor  # B, T; PADDING past the end
    cliques: Tensor  # B, T
    hints: Tensor  # B, T, hints
    nodes: Tensor  # B, N: the places of the graph's nodes, and then of other tokens
    line_lengths: Tensor  # B, L
    error_line: Tensor  # B
    target_line: Tensor  # B
    actions: Tensor  # B, S; PADDING past the end
    host_lengths: Tensor  # `line_lengths` on the CPU, which reads them without waiting for a GPU

    @classmethod
    def on(cls, device: torch.device, arrays: Arrays) -> "Batch":
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        moved = {name: send(one, device).long() for name, one in tensors.items()}
        return cls(**moved, host_lengths=tensors["line_lengths"].long())


def send(tensor: Tensor, device: torch.device) -> Tensor:
    """From the CPU to `device`. Only a copy from pinned memory is sure not to wait for a GPU."""
    pinned = tensor.pin_memory() if device.type == "cuda" else tensor
    return pinned.to(device, non_blocking=True)
