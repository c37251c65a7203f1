"""Corrupt a correct program. Nothing here runs a compiler."""

from . import changes
from .changes import Change
from .draw import draw_variants
from .mix import Mix
from .mix_file import format_mix, load_mix
from .module import Module
from .rules import deleting, one_of, rewriting
from .variant import Variant

__all__ = [
    "Change",
    "Mix",
    "Module",
    "Variant",
    "changes",
    "deleting",
    "draw_variants",
    "format_mix",
    "load_mix",
    "one_of",
    "rewriting",
]
