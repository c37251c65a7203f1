"""Moved to `queries.py`."""

from .queries import QUERY_COLUMNS, Query

__all__ = ["QUERY_COLUMNS", "Query"]
