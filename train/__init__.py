"""Corpus to tensors, the program-feedback graph, the model and its training."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .predict import Predictor, Proposal, Query
    from .runs import RunOptions, finetune, pretrain

__all__ = ["Predictor", "Proposal", "Query", "RunOptions", "finetune", "pretrain"]


def __getattr__(name: str) -> object:
    """These need torch, and the command line reads `settings` without it."""
    if name not in __all__:
        raise AttributeError(name)
    module = ".runs" if name in ("RunOptions", "finetune", "pretrain") else ".predict"
    return getattr(importlib.import_module(module, __name__), name)
