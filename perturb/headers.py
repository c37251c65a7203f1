"""A program's `#include` lines, and what it needs each for."""

import re
from collections.abc import Sequence
from random import Random
from typing import TypeVar

from .layout import Layout

_T = TypeVar("_T")
_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include[ \t]*<([\w./+]+)>")
# The usual names that no other header brings along.
_NAMES = {
    "algorithm": "sort reverse unique next_permutation max_element min_element upper_bound count",
    "cassert assert.h": "assert",
    "climits limits.h": "INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX",
    "cmath math.h": "sqrt pow floor ceil log log2 fabs acos sin cos round",
    "cstring string.h": "memset memcpy strlen strcmp strcpy",
    "cstdio stdio.h": "printf scanf getchar puts",
    "iomanip": "setprecision setw",
    "iostream": "cin cout",
    "numeric": "accumulate iota gcd",
    "fstream": "ifstream ofstream",
    "sstream": "stringstream istringstream ostringstream",
    "functional": "function",
    "memory": "unique_ptr shared_ptr",
    "queue": "queue priority_queue",
    "random": "mt19937",
}
_NAMED_AFTER_TYPE = "vector map set stack deque list bitset array tuple unordered_map unordered_set"
_NEEDED_FOR = {
    **{header: names.split() for headers, names in _NAMES.items() for header in headers.split()},
    **{header: [header] for header in _NAMED_AFTER_TYPE.split()},
}


def includes_of(layout: Layout) -> list[re.Match[str]]:
    """The editable lines that include a header in angle brackets. Group 1 is its name."""
    return layout.lines(_INCLUDE)


def is_below_includes(layout: Layout, at: int) -> bool:
    """What stands above an `#include` is loaded with the headers, which is slow to do again."""
    return at > layout.source.code.rfind("include")


def is_needed(layout: Layout, header: str) -> bool:
    """Whether a C++ program uses a name that only this header would give it."""
    names = _NEEDED_FOR.get(header, ())
    if "stdc++" in layout.source.code or (
        header.endswith(("stdio", "stdio.h")) and "cout" in layout.places
    ):
        return False
    used = (
        at for name in names if name not in layout.overloads for at in layout.places.get(name, ())
    )
    return any(
        at not in layout.variable_uses
        and at not in layout.variable_at
        and layout.source.text(at - 1) != "."
        for at in used
    )


def one_for(layout: Layout, options: Sequence[_T]) -> _T | None:
    """The same one of `options` each time for a program.

    Each new list of C++ headers takes as long to load as hundreds of variants take to check.
    """
    return Random(layout.source.code).choice(options) if options else None
