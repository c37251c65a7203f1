"""Beam: thin transforms over `sources` and `build`, and the run that joins them."""

import importlib
from typing import TYPE_CHECKING, Any

from .run import build_corpus

if TYPE_CHECKING:
    from .building import CheckPrograms, CompileVariants, CorruptPrograms, WriteExamples
    from .planning import DropDuplicates, DropNearDuplicates, FilterPrograms, ReadPrograms
    from .run_tasks import build_tasks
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
    "build_tasks",
]


def __getattr__(name: str) -> Any:
    """Each is imported when it is first used, because Beam and the breaks are slow to load."""
    for module in (".run_tasks", ".planning", ".building", ".scraping") if name in __all__ else ():
        if transform := getattr(importlib.import_module(module, __name__), name, None):
            return transform
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
