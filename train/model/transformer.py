"""An encoder for GPUs: self-attention with rotary positions, around the paper's graph layers."""

import torch
from torch import Tensor, nn

from ..encoding.arrays import PADDING
from ..encoding.batches import Batch
from ..settings import ModelSettings
from .graph import GraphAttention, find_edges
from .layers import attend, feedforward, pick, sinusoids


class TransformerEncoder(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.neighbours = nn.Linear(2 * width, width)
        self.blocks = nn.ModuleList(_Block(settings) for _ in range(settings.layers))
        graph_layers = 0 if settings.graph == "none" else settings.graph_layers
        self.graph = nn.ModuleList(
            GraphAttention(settings) for _ in range(min(graph_layers, settings.layers))
        )
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """A state for each token, and one for each line of code."""
        is_token = batch.lines != PADDING
        padded = nn.functional.pad(states * is_token[..., None], (0, 0, 1, 1))
        states = self.neighbours(torch.cat((padded[:, :-2], padded[:, 2:]), -1)).add(states)
        places = torch.arange(states.shape[1], device=states.device)
        turns = sinusoids(places, self.settings.width // self.settings.heads)
        edges = find_edges(batch, self.settings.graph)
        for index, block in enumerate(self.blocks):
            states = block(states, turns, is_token[:, None])
            if index < len(self.graph):
                normal = nn.functional.layer_norm(states, (self.settings.width,))
                states = states + self.graph[index](normal, edges)
        states = self.norm(states)

        lengths = batch.line_lengths
        numbers = torch.arange(1, lengths.shape[1], device=states.device)
        shares = (batch.lines[:, None] == numbers[:, None]) / lengths[:, 1:, None].clamp(min=1)
        return states, shares @ states + pick(states, lengths.cumsum(1)[:, 1:] - 1)


class _Block(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.heads, width = settings.heads, settings.width
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2))
        self.project = nn.Linear(width, 3 * width, bias=False)
        self.merge = nn.Linear(width, width, bias=False)
        self.feedforward = feedforward(width, 3 * width, width)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, states: Tensor, turns: Tensor, mask: Tensor) -> Tensor:
        width = states.shape[-1]
        pairs, value = self.project(self.norms[0](states)).split((2 * width, width), -1)
        query, key = self._rotate(pairs, turns).chunk(2, -1)
        states = states + self.dropout(self.merge(attend(query, key, value, mask, self.heads)))
        change: Tensor = self.dropout(self.feedforward(self.norms[1](states)))
        return torch.add(states, change)

    def _rotate(self, states: Tensor, turns: Tensor) -> Tensor:
        sine, cosine = turns.to(states.dtype)[:, None, None].chunk(2, -1)
        halves = torch.unflatten(states, -1, (2 * self.heads, 2, -1))
        return (halves * cosine).addcmul(halves.flip(-2), torch.cat((-sine, sine), -2)).flatten(2)
