"""Beam: thin transforms over `sources` and `corpus`, and the run that joins them."""

from .building import CheckPrograms, CompileVariants, CorruptPrograms, WriteExamples
from .planning import DropDuplicates, DropNearDuplicates, FilterPrograms, ReadPrograms
from .run import build_corpus
from .scraping import ScrapeCodeforces

__all__ = [
    "CheckPrograms",
    "CompileVariants",
    "CorruptPrograms",
    "DropDuplicates",
    "DropNearDuplicates",
    "FilterPrograms",
    "ReadPrograms",
    "ScrapeCodeforces",
    "WriteExamples",
    "build_corpus",
]
