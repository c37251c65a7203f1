"""What is done with a finished corpus."""

from ..build.settings import Settings
from .export.writing import export_corpus
from .publish.upload import publish_corpus

__all__ = ["Settings", "export_corpus", "publish_corpus"]
