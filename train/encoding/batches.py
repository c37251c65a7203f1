"""Padded examples as tensors."""

from dataclasses import dataclass

import torch
from torch import Tensor

from .arrays import PADDING, Arrays, collate

__all__ = ["PADDING", "Arrays", "Batch", "collate"]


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

    @classmethod
    def on(cls, device: torch.device, arrays: Arrays) -> "Batch":
        moved = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return cls(
            **{name: one.to(device, non_blocking=True).long() for name, one in moved.items()}
        )
