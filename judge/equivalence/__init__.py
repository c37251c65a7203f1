"""Whether a repair means what the known fix means."""

from .comparison import NotComparableError, find_difference

__all__ = ["NotComparableError", "find_difference"]
