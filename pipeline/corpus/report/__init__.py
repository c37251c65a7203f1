"""A corpus on one self-contained HTML page."""

from .page import report_corpus

__all__ = ["report_corpus"]
