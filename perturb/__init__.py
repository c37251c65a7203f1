"""Corrupt a correct program. Nothing here runs a compiler."""

from . import changes
from .changes import Change
from .draw import draw_variants
from .mix import Mix, load_mix
from .module import Module
from .variant import Variant

__all__ = ["Change", "Mix", "Module", "Variant", "changes", "draw_variants", "load_mix"]
