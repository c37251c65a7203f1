"""Filters, duplicates, labels and shards; and what is done with a finished corpus."""

from .audit import Audit, audit_corpus
from .estimate import Estimate, estimate_corpus
from .export import export_corpus
from .publish import Publication, publish_corpus
from .settings import Settings
from .show import show_corpus

__all__ = [
    "Audit",
    "Estimate",
    "Publication",
    "Settings",
    "audit_corpus",
    "estimate_corpus",
    "export_corpus",
    "publish_corpus",
    "show_corpus",
]
