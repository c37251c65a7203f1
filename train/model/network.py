"""The whole model, and its loss: -log p(line, repair | program, message)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..encoding.arrays import PADDING
from ..encoding.batches import Batch
from ..encoding.vocabulary import START
from ..settings import ModelSettings
from .decoder import Decoder, Memory
from .layers import Embedding, feedforward, full_precision
from .lstm import LstmEncoder
from .transformer import TransformerEncoder


class Scores(NamedTuple):
    """By example. `repaired` is whether greedy decoding gives the line and its whole repair."""

    loss: Tensor
    localised: Tensor
    repaired: Tensor


class Network(nn.Module):
    def __init__(self, settings: ModelSettings, words: int) -> None:
        super().__init__()
        self.embedding = Embedding(settings, words)
        self.encoder = (LstmEncoder if settings.encoder == "lstm" else TransformerEncoder)(settings)
        self.localiser = feedforward(settings.width, settings.width, 1)
        self.decoder = Decoder(settings, words)

    def encode(self, batch: Batch) -> tuple[Memory, Tensor]:
        """The decoder's memory, and the log-probability that each line of code is to blame."""
        tokens, lines = self.encoder(self.embedding(batch), batch)
        keys = self.decoder.key(tokens)
        scores = self.localiser(lines)[..., 0].float()
        scores = scores.masked_fill(batch.line_lengths[:, 1:] == 0, -torch.inf)
        return Memory(batch, tokens.to(keys.dtype), keys, lines), scores.log_softmax(-1)

    def forward(self, batch: Batch) -> Scores:
        memory, blame = self.encode(batch)
        wanted, is_padding = batch.actions.clamp(min=0), batch.actions == PADDING
        previous = nn.functional.pad(wanted[:, :-1], (1, 0), value=START)
        lines = batch.target_line[:, None].expand_as(wanted)
        inputs = self.decoder.inputs(memory, lines, previous)
        with full_precision(inputs.device):
            states, _ = self.decoder.lstm(inputs.float())
        actions = self.decoder(memory, lines, states)
        chances = actions.gather(2, wanted[..., None])[..., 0].masked_fill(is_padding, 1)
        loss = -blame.gather(1, lines[:, :1] - 1)[:, 0] - (chances + 1e-12).log().sum(1)
        localised = blame.argmax(1) + 1 == batch.target_line
        is_right = (actions.argmax(2) == wanted) | is_padding
        return Scores(loss, localised, localised & is_right.all(1))
