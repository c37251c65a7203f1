"""A corpus of a translator's mistakes."""

from .writing import translator_corpus

__all__ = ["translator_corpus"]
