"""A patch is a unified diff over one file or several, as `git diff` writes it."""

from .applying import apply_hunks, apply_patch
from .reading import PatchError, is_patch
from .writing import file_patch, make_patch

__all__ = ["PatchError", "apply_hunks", "apply_patch", "file_patch", "is_patch", "make_patch"]
