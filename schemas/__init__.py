"""Records, and the formats that they are stored in."""

from .errors import RepairforgeError
from .records import (
    SPLITS,
    Action,
    Diagnostic,
    Drop,
    Edit,
    Example,
    Language,
    Program,
)
from .text import content_hash, normalize_text, printable, replace_line

__all__ = [
    "SPLITS",
    "Action",
    "Diagnostic",
    "Drop",
    "Edit",
    "Example",
    "Language",
    "Program",
    "RepairforgeError",
    "content_hash",
    "normalize_text",
    "printable",
    "replace_line",
]
