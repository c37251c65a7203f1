"""Reads the repair in a model's reply, in the forms that models write it."""

from .envelope import Completion, text_of
from .reading import read_answer, read_edits

__all__ = ["Completion", "read_answer", "read_edits", "text_of"]
