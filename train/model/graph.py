"""Attention over the program-feedback graph (the paper's section 3.1.1, equations 1 and 2)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..encoding.arrays import PADDING
from ..encoding.batches import Batch
from ..settings import Graph, ModelSettings
from .layers import attend, feedforward, pick


class Edges(NamedTuple):
    """`joined` (B, N, N) is over the tokens at `places` (B, N) alone: most tokens are no nodes."""

    places: Tensor
    joined: Tensor


def find_edges(batch: Batch, graph: Graph) -> Edges:
    if graph == "complete":
        is_token = batch.lines != PADDING
        places = torch.arange(is_token.shape[1], device=is_token.device).expand_as(is_token)
        return Edges(places, is_token[:, :, None] & is_token[:, None])
    cliques, in_code = batch.cliques.gather(1, batch.nodes), batch.lines.gather(1, batch.nodes) > 0
    joined = (cliques[:, :, None] == cliques[:, None]) & (cliques[:, None] > 0)
    joined = joined & (batch.nodes[:, :, None] != batch.nodes[:, None])  # ONNX has no `&=`.
    if graph == "code":
        joined = joined & in_code[:, :, None] & in_code[:, None]
    elif graph == "feedback":
        joined = joined & (in_code[:, :, None] != in_code[:, None])
    return Edges(batch.nodes, joined)


class GraphAttention(nn.Module):
    """One layer. A token with no neighbours gets a context of zeros."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.heads, width = settings.heads, settings.width
        self.query = nn.Linear(width, width)
        self.update = feedforward(2 * width, width, width)

    def forward(self, states: Tensor, edges: Edges) -> Tensor:
        nodes, has_neighbours = pick(states, edges.places), edges.joined.any(-1, keepdim=True)
        heard = attend(self.query(nodes), nodes, nodes, edges.joined | ~has_neighbours, self.heads)
        places = edges.places[..., None].expand_as(heard)
        context = heard.new_zeros(states.shape).scatter(1, places, heard * has_neighbours)
        updated: Tensor = self.update(torch.cat((states.to(context.dtype), context), -1))
        return updated
