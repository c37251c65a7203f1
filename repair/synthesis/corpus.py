"""Another name for `repairforge.synthesis.corpus`."""

from ...synthesis.corpus import translator_corpus

__all__ = ["translator_corpus"]
