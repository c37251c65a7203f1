"""Parts that both encoders use."""

from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor, nn

from ..encoding.batches import Batch
from ..encoding.hints import hint_values
from ..settings import ModelSettings


class Embedding(nn.Module):
    """A token's word, plus its hints if the model takes them."""

    def __init__(self, settings: ModelSettings, words: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, settings.width)
        self.values = hint_values(settings)
        self.hints = nn.Linear(self.values, settings.width, bias=False) if settings.hints else None
        nn.init.normal_(self.words.weight, std=0.5)
        if self.hints:
            nn.init.normal_(self.hints.weight, std=0.2)

    def forward(self, batch: Batch) -> Tensor:
        states: Tensor = self.words(batch.words)
        if self.hints:
            # One product is far faster to differentiate than a dozen look-ups in small tables.
            marks = states.new_zeros(*batch.words.shape, self.values).scatter_(2, batch.hints, 1)
            states = states + self.hints(marks)
        return states


def feedforward(inputs: int, hidden: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def full_precision(device: torch.device) -> AbstractContextManager[object]:
    """For LSTMs: under autocast cuDNN's run in float16, where small gradients become zero."""
    has_autocast = torch.amp.is_autocast_available(device.type)
    return torch.autocast(device.type, enabled=False) if has_autocast else nullcontext()


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """The positional encoding of Vaswani et al. (2017): sines, then cosines."""
    rates = 10_000 ** -(torch.arange(0, width, 2, device=positions.device) / width)
    angles = positions[..., None] * rates
    return torch.cat((angles.sin(), angles.cos()), -1)


def pick(states: Tensor, places: Tensor) -> Tensor:
    """From each example's `states` (B, T, D), those at its `places` (B, N)."""
    return states.gather(1, places[..., None].expand(-1, -1, states.shape[-1]))


def attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor, heads: int) -> Tensor:
    """Multi-head attention. `mask` (B, queries or 1, keys) is true where a query may look."""
    query, key, value = (
        torch.unflatten(x, -1, (heads, -1)).transpose(1, 2) for x in (query, key, value)
    )
    mixed = nn.functional.scaled_dot_product_attention(query, key, value, mask[:, None])
    return mixed.transpose(1, 2).flatten(2)
