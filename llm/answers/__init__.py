"""Reads the repair in a model's reply, in the forms that models write it."""

from .envelope import Completion, text_of
from .reading import is_by_line_numbers, read_answer, read_edits

__all__ = ["Completion", "is_by_line_numbers", "read_answer", "read_edits", "text_of"]
