"""Finds runs of tokens by pattern.

A pattern is tokens, or roles and runs from `roles.py`, one space apart. `|` joins alternatives, and
`@` marks the first and the last token to be changed. `v:NAME` labels what a word matched, and words
with the same label must match the same text.

    STRING @, &             the comma of  scanf("%d", &n)
    if|while @PARENTHESES   the `(n > 0)` of  while (n > 0)
    x:NAME = x:NAME +       all of  n = n +  but none of  n = m +
"""

import functools
import re
from collections.abc import Callable, Iterable
from random import Random
from typing import NamedTuple

from ..syntax import Source
from .changes import Made, parts_of
from .layout import Layout
from .roles import ROLES, RUNS

_WORD = re.compile(r"(@?)(?:([a-z]+):(?=[\w(]))?(.+)")


class _Pattern(NamedTuple):
    words: tuple[str, ...]
    labels: tuple[str | None, ...]
    marked: range


class Sites(Layout):
    """A layout that can be searched."""

    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self._found: dict[str, list[range]] = {}
        self._labelled: dict[tuple[str, range], dict[str, str]] = {}
        self._matching: dict[str, set[int]] = {}
        self._present: dict[tuple[str, ...], list[str]] = {}
        self._listed: dict[object, list[Made]] = {}
        # Where a match may start. In a project, most of the text is context that stays as it is.
        self._searched: set[int] | None = None
        if source.editable is not None:
            self._searched = {*source.editable_tokens, *(at - 1 for at in source.editable_tokens)}

    def find(self, pattern: str) -> list[range]:
        """The marked tokens of each match, in order, if they are editable and on one line."""
        if (found := self._found.get(pattern)) is None:
            spans = filter(self.is_on_one_line, self._search(pattern))
            found = self._found[pattern] = self.source.keep_editable(spans)
        return found

    def labelled(self, pattern: str, span: range) -> dict[str, str]:
        """The text of each label in a match that `find` gave."""
        return self._labelled.get((pattern, span), {})

    def present(self, patterns: tuple[str, ...]) -> list[str]:
        """Those of the patterns that match."""
        if (found := self._present.get(patterns)) is None:
            found = self._present[patterns] = list(filter(self.find, patterns))
        return found

    def pick(self, pattern: str, rng: Random) -> range | None:
        """One of `find(pattern)`."""
        spans = self.find(pattern)
        return rng.choice(spans) if spans else None

    def listed(self, key: object, make: Callable[[], Iterable[Made]]) -> list[Made]:
        """The editable ones of the mistakes that `make` gives. It is called once for a `key`."""
        if (found := self._listed.get(key)) is None:
            found = self._listed[key] = list(filter(self._may_make, make()))
        return found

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

    def _may_make(self, made: Made) -> bool:
        parts = parts_of(made)
        return bool(parts) and all(
            "\n" not in text and self.source.may_edit(start, end) for start, end, text, _ in parts
        )

    def _search(self, pattern: str) -> Iterable[range]:
        words, labels, marked = parsed = _parse(pattern)
        starts = self.matching(words[0])
        if self._searched is not None:
            starts = starts & self._searched
        for offset, word in enumerate(words[1:], 1):
            if word in RUNS:
                break
            allowed = self.matching(word) if starts else starts
            starts = {at for at in starts if at + offset in allowed}
        if RUNS.keys().isdisjoint(words) and not any(labels):
            return (range(at + marked.start, at + marked.stop) for at in sorted(starts))
        return filter(None, (self._match(pattern, parsed, at) for at in sorted(starts)))

    def _match(self, pattern: str, parsed: _Pattern, at: int) -> range | None:
        bounds, texts = [at], dict[str, str]()
        for word, label in zip(parsed.words, parsed.labels, strict=True):
            end = RUNS[word](self.cursor, at) if word in RUNS else at + (at in self.matching(word))
            if end == at:
                return None
            if label:
                text = self.source.written(range(at, end))
                if "\n" in text or texts.setdefault(label, text) != text:
                    return None
            bounds.append(at := end)
        span = range(bounds[parsed.marked.start], bounds[parsed.marked.stop])
        self._labelled[pattern, span] = texts
        return span


@functools.lru_cache(maxsize=4)
def sites_of(source: Source) -> Sites:
    """The one `Sites` that the modules at work on `source` share."""
    return Sites(source)


@functools.cache
def _parse(pattern: str) -> _Pattern:
    parts = [match for word in pattern.split() if (match := _WORD.fullmatch(word))]
    marked = [at for at, part in enumerate(parts) if part[1]] or range(len(parts))
    words, labels = tuple(part[3] for part in parts), tuple(part[2] for part in parts)
    return _Pattern(words, labels, range(marked[0], marked[-1] + 1))
