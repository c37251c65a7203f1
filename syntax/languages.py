"""Tells C from C++, and both from everything else."""

import re
from pathlib import PurePosixPath

from ..schemas import Language

_CPP_NAME = re.compile(r"(gnu|ms|microsoft|visual|\s)*(c\+\+|cpp|cxx|cc\b|g\+\+|clang\+\+|\+\+).*")
_C_NAME = re.compile(r"(gnu|ansi|gcc|\s)*(c|gcc|clang)\s*(\d\d)?\s*(\(.*\)|\d[\d.]+)?")
_CPP_SIGNS = re.compile(
    r"^[^\S\n]*(#\s*include\s*<(\w+|bits/.*)>|template\s*<|class\s)|\b(using\s+namespace\b|std\s*::)",
    re.MULTILINE,
)


def language_named(name: str) -> Language | None:
    """`C`, `GNU C11`, `cpp`, `GNU C++17 (64)` and the like; None for `C#` or `Python`."""
    name = " ".join(name.lower().split())
    return "cpp" if _CPP_NAME.fullmatch(name) else "c" if _C_NAME.fullmatch(name) else None


def language_of_file(path: str) -> Language | None:
    suffix = PurePosixPath(path).suffix.lower()
    return "c" if suffix == ".c" else "cpp" if suffix in (".cpp", ".cc", ".cxx", ".c++") else None


def guess_language(code: str) -> Language:
    """For a record that does not say: C++ if it has a C++ header, a namespace or a class."""
    return "cpp" if _CPP_SIGNS.search(code) else "c"
