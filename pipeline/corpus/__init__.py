"""Filters, duplicates, labels and shards; and what is done with a finished corpus."""

from .audit import Audit, audit_corpus
from .estimate import Estimate, estimate_corpus
from .settings import Settings
from .show import show_corpus

__all__ = ["Audit", "Estimate", "Settings", "audit_corpus", "estimate_corpus", "show_corpus"]
