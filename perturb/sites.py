"""Finds runs of tokens by pattern.

A pattern is tokens, or roles from `roles.py`, one space apart. `|` joins alternatives, and `@`
marks the tokens to be changed: `scanf ( STRING @, &` is the comma after the format.
"""

import functools
from random import Random

from ..syntax import Source
from .layout import Layout
from .roles import ROLES


class Sites(Layout):
    """A layout that can be searched."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._found: dict[str, list[range]] = {}
        self._matching: dict[str, set[int]] = {}
        self._present: dict[tuple[str, ...], list[str]] = {}

    def find(self, pattern: str) -> list[range]:
        """The marked tokens of each match, in order, if they are editable and on one line."""
        if pattern not in self._found:
            words, marked = _parse(pattern)
            starts = self.matching(words[0])
            for offset, word in enumerate(words[1:], 1):
                allowed = self.matching(word) if starts else starts
                starts = {at for at in starts if at + offset in allowed}
            spans = (range(at + marked.start, at + marked.stop) for at in sorted(starts))
            self._found[pattern] = self.source.keep_editable(filter(self.is_on_one_line, spans))
        return self._found[pattern]

    def present(self, patterns: tuple[str, ...]) -> list[str]:
        """Those of the patterns that match."""
        if (found := self._present.get(patterns)) is None:
            found = self._present[patterns] = list(filter(self.find, patterns))
        return found

    def pick(self, pattern: str, rng: Random) -> range | None:
        """One of `find(pattern)`."""
        spans = self.find(pattern)
        return rng.choice(spans) if spans else None

    def matching(self, word: str) -> set[int]:
        """The tokens that one word of a pattern stands for."""
        if word not in self._matching:
            if word in ROLES:
                found = set(ROLES[word](self))
            elif all(choices := word.split("|")) and len(choices) > 1:
                found = set().union(*map(self.matching, choices))
            else:
                found = self.places.get(word, set())
            self._matching[word] = found
        return self._matching[word]


@functools.lru_cache(maxsize=4)
def sites_of(source: Source) -> Sites:
    """The one `Sites` that the modules at work on `source` share."""
    return Sites(source)


@functools.cache
def _parse(pattern: str) -> tuple[list[str], range]:
    words = pattern.split()
    marked = [at for at, word in enumerate(words) if word.startswith("@")] or range(len(words))
    return [word.removeprefix("@") for word in words], range(marked[0], marked[-1] + 1)
