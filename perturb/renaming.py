"""Puts an invented name in the place of a real one, where an author could have done so."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..syntax.words import RESERVED
from . import changes
from .changes import Change
from .layout import Layout
from .names import LIBRARY, LIBRARY_METHODS, words_of

# Every container has these, so they are known by heart.
_OF_CONTAINERS = re.compile(
    r"(size|value|key|mapped|difference|allocator|element|char)_type"
    r"|(const_)?(reverse_)?(iterator|reference|pointer)|begin|end"
)
# An invented name has one of these marks only if the program has another name with it.
_PREFIXES = ("^m_", "^k_", "^[a-jl-z][A-Z]", "^K[A-Z][a-z]", "(^|_)get_", "^get[A-Z]")
_CONVENTIONS = tuple(map(re.compile, (*_PREFIXES, "[a-z]_$", "^[a-z]{2,}[A-Z]")))


def renamings(
    layout: Layout, sites: Iterable[range], options: Callable[[str], tuple[str, ...]]
) -> Iterator[Change]:
    """Each way to put one of its `options` for the name at a site, if that option names nothing."""
    source = layout.source
    habits = _Habits(layout) if source.in_project else None
    for site in sites:
        name = source.text(site.start)
        if habits and (_OF_CONTAINERS.fullmatch(name) or _is_in_sight(layout, site.start)):
            continue
        for other in options(name):
            is_free = other not in layout.places and other not in RESERVED[source.language]
            if is_free and (not habits or habits.could_write(other, name)):
                yield changes.replace(source, site, other)


class _Habits:
    """How a project names things, as far as one of its programs shows."""

    def __init__(self, layout: Layout) -> None:
        names = list(filter(str.isidentifier, layout.places))
        self._foreign = [mark for mark in _CONVENTIONS if not any(map(mark.search, names))]
        self._words = {word for name in names for word in words_of(name)}
        self._is_c = layout.source.language == "c"

    def could_write(self, other: str, name: str) -> bool:
        if any(mark.search(other) for mark in self._foreign):
            return False
        if other in (*LIBRARY.get(name, ()), *LIBRARY_METHODS.get(name, ())):
            return True
        old, new = words_of(name), words_of(other)
        is_reordered = old != new and sorted(old) == sorted(new)
        if is_reordered or other == f"{name}_t":  # C's libraries disagree on `x_free` and `x_t`.
            return self._is_c and len(new) > 2
        if other.lower() == f"{name.lower()}s":  # A plural is taken for a singular, seldom back.
            return False
        # Any author may write `length` for `len`, but `decode` for `parse` only if it is in use.
        initials = {word[0] for word in old if word not in new}
        return all(word in self._words or word[0] in initials for word in new)


def _is_in_sight(layout: Layout, at: int) -> bool:
    """Nobody misremembers a name that stands on the same line, or on the one above."""
    tokens = layout.source.tokens
    others = layout.places[tokens[at].text] - {at}
    return any(0 <= tokens[at].line - tokens[other].line <= 1 for other in others)
