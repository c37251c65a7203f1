"""Gives a trained model more words or inputs, and keeps what it has learned."""

import torch
from torch import Tensor

from ..schemas import RepairforgeError
from .checkpoint import Model
from .encoding.hints import hint_offsets
from .encoding.vocabulary import Vocabulary
from .settings import ModelSettings

# No weight's shape depends on these.
_FREE = ("window", "dropout")
_GROWING = ("words", "notes", "scopes")
_BY_WORD = ("embedding.words.weight", "decoder.actions.weight", "decoder.bias")
_HINTS = "embedding.hints.weight"
_RAREST_WORDS = 200


def require_growth(old: ModelSettings, new: ModelSettings) -> None:
    for name, before in vars(old).items():
        if name in _FREE or (after := getattr(new, name)) == before:
            continue
        if name not in _GROWING:
            raise RepairforgeError(f"{name} belongs to the model, and only pretrain can set it.")
        if after < before:
            raise RepairforgeError(f"finetune can add to a model's {name}, but not take away.")


def grow(model: Model, settings: ModelSettings, vocabulary: Vocabulary) -> Model:
    """`vocabulary` begins with the model's own. New inputs start with no effect."""
    weights, known = model.network.state_dict(), len(model.codec.vocabulary)
    for name in _BY_WORD:
        weights[name] = _with_new_words(weights[name], known, len(vocabulary) - known)
    grown = Model.new(settings, vocabulary)
    if settings.hints:
        widened = torch.zeros_like(grown.network.state_dict()[_HINTS])
        places = hint_offsets(settings)
        for hint, old in hint_offsets(model.codec.settings).items():
            widened[:, places[hint]] = weights[_HINTS][:, old]
        weights[_HINTS] = widened
    grown.network.load_state_dict(weights)
    return grown


def _with_new_words(table: Tensor, known: int, added: int) -> Tensor:
    """A new word starts as the average rare one."""
    average = table[:known][-_RAREST_WORDS:].mean(0, keepdim=True)
    return torch.cat((table[:known], average.repeat_interleave(added, 0), table[known:]))
