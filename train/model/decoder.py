"""The pointer-generator of See et al. (2017), which with `edits` can also point at a change."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..encoding.arrays import PADDING
from ..encoding.batches import Batch
from ..encoding.examples import POINTERS
from ..settings import ModelSettings
from .layers import attend, feedforward, pick

State = tuple[Tensor, Tensor]
_NEVER = -1e9


class Memory(NamedTuple):
    """What the decoder looks at. `keys` and `tokens` are by token, `lines` by line of code."""

    batch: Batch
    tokens: Tensor
    keys: Tensor
    lines: Tensor


class Decoder(nn.Module):
    def __init__(self, settings: ModelSettings, words: int) -> None:
        super().__init__()
        self.words, self.heads, width = words, settings.heads, settings.width
        self.pointers = POINTERS if settings.edits else 1
        self.actions = nn.Embedding(words + POINTERS, width)
        self.lstm = nn.LSTM(2 * width, width, batch_first=True)
        self.key = nn.Linear(width, width)
        self.look = nn.Linear(width, 2 * width)
        self.combine = feedforward(3 * width, width, width)
        self.norm = nn.LayerNorm(width)
        self.dropout = nn.Dropout(settings.dropout)
        self.gate = nn.Linear(width, 1 + self.pointers)
        self.point = nn.Linear(width, self.pointers * width)
        self.bias = nn.Parameter(torch.zeros(words))
        nn.init.normal_(self.actions.weight, std=0.5)

    def inputs(self, memory: Memory, lines: Tensor, previous: Tensor) -> Tensor:
        """The LSTM's input after the actions `previous` (B, S), in repairs of `lines` (B, S)."""
        beyond = (previous - self.words).clamp(min=0)
        is_pointer = previous >= self.words
        action = self.actions(torch.where(is_pointer, self.words + beyond % POINTERS, previous))
        pointed = pick(memory.tokens, beyond // POINTERS) * is_pointer[..., None]
        return torch.cat((action + pointed, pick(memory.lines, lines - 1)), -1)

    def forward(self, memory: Memory, lines: Tensor, states: Tensor) -> Tensor:
        """From the LSTM's outputs (B, S, D), the probability of every action (B, S, actions)."""
        batch, width = memory.batch, states.shape[-1]
        anywhere, in_line = (
            batch.lines[:, None] != PADDING,
            batch.lines[:, None] == lines[..., None],
        )
        seen = [
            attend(query, memory.keys, memory.tokens, mask, self.heads)
            for query, mask in zip(self.look(states).chunk(2, -1), (anywhere, in_line), strict=True)
        ]
        states = self.dropout(self.norm(states + self.combine(torch.cat((states, *seen), -1))))
        gate = self.gate(states).float().softmax(-1)
        words = states @ self.actions.weight[: self.words].T * width**-0.5 * 2 + self.bias

        queries = self.point(states).unflatten(-1, (self.pointers, width)).flatten(1, 2)
        scores = (queries @ memory.tokens.transpose(1, 2)).float().unflatten(1, (-1, self.pointers))
        allowed = torch.stack((anywhere.expand_as(in_line), in_line, in_line)[: self.pointers], 2)
        places = (scores * width**-0.5).masked_fill(~allowed, _NEVER).softmax(-1)
        places = places * gate[..., 1:, None]

        # Writing a word and copying any of its occurrences are one action.
        copies, others = places[:, :, 0], places[:, :, 1:]
        others = nn.functional.pad(others.transpose(2, 3), (1, POINTERS - self.pointers)).flatten(2)
        actions = torch.cat((words.float().softmax(-1) * gate[..., :1], others), -1)
        return actions.scatter_add(2, batch.writes[:, None].expand_as(copies), copies)
