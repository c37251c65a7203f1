"""Corpus to tensors, the program-feedback graph, the model and its training."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .encoding.queries import Query
    from .predict import Predictor, Proposal
    from .runs import RunOptions, finetune, pretrain

__all__ = ["Predictor", "Proposal", "Query", "RunOptions", "finetune", "pretrain"]
_MODULES = {"Query": ".encoding.queries", "Predictor": ".predict", "Proposal": ".predict"}


def __getattr__(name: str) -> object:
    """Imported on first use, because they are slow to load and training needs torch."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(importlib.import_module(_MODULES.get(name, ".runs"), __name__), name)
