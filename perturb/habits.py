"""How a project names things, so that an invented name reads as one of its own."""

import re
from collections.abc import Iterable

from .names import LIBRARY, LIBRARY_METHODS, words_of

# An invented name has one of these marks only if another name has it.
_PREFIXES = ("^m_", "^k_", "^[a-jl-z][A-Z]", "^K[A-Z][a-z]", "(^|_)get_", "^get[A-Z]")
_CONVENTIONS = tuple(map(re.compile, (*_PREFIXES, "[a-z]_$", "^[a-z]{2,}[A-Z]")))


class Habits:
    """As far as these names of a project show them."""

    def __init__(self, names: Iterable[str], *, is_c: bool) -> None:
        known = list(filter(str.isidentifier, names))
        self._foreign = [mark for mark in _CONVENTIONS if not any(map(mark.search, known))]
        self._words = {word for name in known for word in words_of(name)}
        self._is_c = is_c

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
        return all(word in self._words or word in old or word[0] in initials for word in new)
