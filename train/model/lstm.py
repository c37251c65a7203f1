"""The paper's encoder (section 3.1.2)."""

import torch
from torch import Tensor, nn

from ..encoding.batches import Batch
from ..settings import ModelSettings
from .graph import GraphAttention, find_edges
from .layers import pick, sinusoids
from .sequences import Sequences, arrange


class LstmEncoder(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.settings, width = settings, settings.width
        self.arrange = arrange
        self.dropout = nn.Dropout(settings.dropout)
        self.first = _LineLstms(settings, settings.layers)
        self.position = nn.Linear(width + settings.position_width, width)
        # The paper's "base" has line-level LSTM layers where the graph's would be.
        self.middle = nn.ModuleList(
            _LineLstms(settings, 1) if settings.graph == "none" else GraphAttention(settings)
            for _ in range(settings.graph_layers)
        )
        self.second = _LineLstms(settings, 1)
        self.third = _lstm(settings, 2 * width, settings.line_layers)

    def forward(self, states: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
        """A state for each token, and one for each line of code."""
        lengths, device = batch.host_lengths, states.device
        examples = torch.arange(len(lengths))[:, None]
        starts = lengths.cumsum(1) - lengths
        rows = starts + examples * states.shape[1]
        message = self.arrange(rows[:, :1], lengths[:, :1], device)
        code = self.arrange(rows[:, 1:], lengths[:, 1:], device)

        states = self._with_offsets(self.first(self.dropout(states), message, code), batch)
        graph = self.settings.graph
        context = (message, code) if graph == "none" else (find_edges(batch, graph),)
        for layer in self.middle:
            states = self._join(states, layer(self.dropout(states), *context))
        states = self._join(states, self.second(self.dropout(states), message, code))

        forward, backward = states.chunk(2, -1)
        last = batch.line_lengths.cumsum(1) - 1
        first = (last + 1 - batch.line_lengths).minimum(last)
        finals = torch.cat((pick(forward, last), pick(backward, first)), -1)
        lines = torch.cat((finals[:, 1:], finals[:, :1].expand_as(finals[:, 1:])), -1)
        programs = self.arrange(examples * lines.shape[1], (lengths[:, 1:] > 0).sum(1), device)
        lines = self._join(finals[:, 1:], programs.run(self.third, self.dropout(lines)))
        return self.dropout(states), self.dropout(lines)

    def _with_offsets(self, states: Tensor, batch: Batch) -> Tensor:
        offsets = (batch.error_line[:, None] - batch.lines) * int(self.settings.message)
        encoded = sinusoids(offsets, self.settings.position_width).to(states.dtype)
        placed = self.position(torch.cat((self.dropout(states), encoded), -1)).relu()
        return torch.where(batch.lines[..., None] > 0, self._join(states, placed), states)

    def _join(self, before: Tensor, after: Tensor) -> Tensor:
        if not self.settings.residual:
            return after
        return nn.functional.layer_norm(before + after, (self.settings.width,))


class _LineLstms(nn.Module):
    """One LSTM for the message and another for each line of code."""

    def __init__(self, settings: ModelSettings, layers: int) -> None:
        super().__init__()
        self.message = _lstm(settings, settings.width, layers)
        self.code = _lstm(settings, settings.width, layers)

    def forward(self, states: Tensor, message: Sequences, code: Sequences) -> Tensor:
        return message.run(self.message, states) + code.run(self.code, states)


def _lstm(settings: ModelSettings, inputs: int, layers: int) -> nn.LSTM:
    dropout = settings.dropout if layers > 1 else 0
    return nn.LSTM(
        inputs, settings.width // 2, layers, batch_first=True, dropout=dropout, bidirectional=True
    )
