"""What is done with a finished corpus."""

from ..build.estimate import Estimate, estimate_corpus
from ..build.settings import Settings
from .audit import Audit, audit_corpus
from .export.writing import export_corpus
from .publish.upload import Publication, publish_corpus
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
