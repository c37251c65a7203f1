"""Beam search over the line and its repair together."""

from typing import NamedTuple

import torch

from ..encoding.batches import Batch
from ..encoding.vocabulary import END, NAME, OTHER, START
from .layers import pick
from .network import Network

# A repair that is this much less likely than a finished one, in nats, is not worth finishing.
_HOPELESS = 16


class Hypothesis(NamedTuple):
    line: int
    actions: list[int]
    log_probability: float


@torch.inference_mode()
def beam_search(network: Network, batch: Batch, width: int, steps: int) -> list[list[Hypothesis]]:
    """For each example, the likeliest repairs that end within `steps` actions, best first."""
    memory, blame = network.encode(batch)
    decoder, examples = network.decoder, len(blame)
    scores, lines = blame.topk(min(width, blame.shape[1]))
    lines = torch.where(scores.isfinite(), lines, 0) + 1
    history = lines.new_full((*lines.shape, 1), START)
    state = None
    for _ in range(steps):
        previous = history[..., -1]
        inputs = decoder.inputs(memory, lines, previous).flatten(0, 1)[:, None]
        outputs, state = decoder.lstm(inputs, state)
        chances = decoder(memory, lines, outputs.view(*lines.shape, -1))
        chances[..., [START, NAME, OTHER]] = 0  # They have no text.
        chances[previous == END] = 0
        chances[..., END] += previous == END
        best, actions = chances.topk(min(width, chances.shape[2]))
        totals = (scores[..., None] + best.log()).flatten(1)
        scores, chosen = totals.topk(min(width, totals.shape[1]))
        parents, actions = chosen // best.shape[2], actions.flatten(1).gather(1, chosen)
        lines = lines.gather(1, parents)
        history = torch.cat((pick(history, parents), actions[..., None]), -1)
        state = tuple(
            pick(part.view(examples, -1, part.shape[-1]), parents).flatten(0, 1)[None]
            for part in state
        )
        leader = scores.masked_fill(actions != END, -torch.inf).amax(1, keepdim=True)
        scores = scores.masked_fill((actions != END) & (scores < leader - _HOPELESS), -torch.inf)
        history[..., -1].masked_fill_(scores.isinf(), END)
        if (history[..., -1] == END).all():
            break
    return [
        [
            Hypothesis(line, actions[1 : actions.index(END)], score)
            for line, actions, score in zip(*beams, strict=True)
            if END in actions and score > -torch.inf
        ]
        for beams in zip(lines.tolist(), history.tolist(), scores.tolist(), strict=True)
    ]
