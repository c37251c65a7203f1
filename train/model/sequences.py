"""Runs a bidirectional LSTM over many short sequences, with little or no padding."""

from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from ..encoding.batches import send
from .layers import full_precision

# Sequences share a bucket while the longest is at most this many times the shortest.
_BUCKET_RATIO = 1.7
_FEWEST_IN_BUCKET = 16


class Sequences(Protocol):
    """Runs of rows in a table of states."""

    def run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        """The outputs, in the places of their inputs (..., D), and zeros elsewhere."""


def arrange(starts: Tensor, lengths: Tensor, device: torch.device) -> Sequences:
    """The sequences with these first rows and lengths, laid out to suit `device`.

    Both are on the CPU, because a layout that was worked out on a GPU would have to wait for it.
    """
    lengths, order = lengths.flatten().sort(descending=True, stable=True)
    starts = starts.flatten()[order]
    return Bucketed(starts, lengths) if device.type == "cpu" else Packed(starts, lengths, device)


class Packed:
    """cuDNN takes sequences of any lengths in one call. The longest come first."""

    def __init__(self, starts: Tensor, lengths: Tensor, device: torch.device) -> None:
        steps = torch.arange(int(lengths[0]))[:, None]
        is_real = steps < lengths
        self._rows, self._sizes = send((starts + steps)[is_real], device), is_real.sum(1)

    def run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        inputs = states.flatten(0, -2).index_select(0, self._rows)
        with full_precision(inputs.device):
            outputs: Tensor = lstm(PackedSequence(inputs.float(), self._sizes))[0].data
        placed = outputs.new_zeros(states.shape[:-1].numel(), outputs.shape[1])
        return placed.index_copy(0, self._rows, outputs).view(*states.shape[:-1], -1)


class Bucketed:
    """A CPU has a fused kernel only for sequences of one length, so like lengths are padded alike.

    Each direction reads its own copy, with the padding last, where it changes no output.
    """

    def __init__(self, starts: Tensor, lengths: Tensor) -> None:
        self._shapes: list[torch.Size] = []
        forward, backward, real = [], [], []
        while len(lengths) and (longest := int(lengths[0])):
            count = max(int((lengths * _BUCKET_RATIO >= longest).sum()), _FEWEST_IN_BUCKET)
            first, length, steps = starts[:count], lengths[:count], torch.arange(longest)[:, None]
            is_real = steps < length
            forward.append(((first + steps) * is_real).flatten())
            backward.append(((first + length - 1 - steps) * is_real).flatten())
            real.append(is_real.flatten())
            self._shapes.append(is_real.shape)
            starts, lengths = starts[count:], lengths[count:]
        self._rows, self._is_real = (torch.cat(forward), torch.cat(backward)), torch.cat(real)

    def run(self, lstm: nn.LSTM, states: Tensor) -> Tensor:
        table = states.flatten(0, -2)
        weights = iter(lstm.all_weights)
        for layer in range(lstm.num_layers):
            table = nn.functional.dropout(table, lstm.dropout, lstm.training and layer > 0)
            table = torch.cat([self._sweep(table, rows, next(weights)) for rows in self._rows], 1)
        return table.view(*states.shape[:-1], -1)

    def _sweep(self, table: Tensor, rows: Tensor, weights: list[nn.Parameter]) -> Tensor:
        width, outputs = weights[1].shape[1], []
        parts = torch.split(table.index_select(0, rows), [shape.numel() for shape in self._shapes])
        for part, shape in zip(parts, self._shapes, strict=True):
            state, learns = [table.new_zeros(1, shape[1], width)] * 2, torch.is_grad_enabled()
            inputs = part.view(*shape, -1)
            swept = torch.lstm(inputs, state, [*weights], True, 1, 0, learns, False, False)[0]
            outputs.append(swept.flatten(0, 1))
        spare = len(table)  # Outputs for padding go to a row that is then cut off.
        places = torch.where(self._is_real, rows, spare)
        return table.new_zeros(spare + 1, width).index_copy(0, places, torch.cat(outputs))[:spare]
