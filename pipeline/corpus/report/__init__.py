"""A corpus on one self-contained HTML page."""

from .page import Report, report_corpus

__all__ = ["Report", "report_corpus"]
