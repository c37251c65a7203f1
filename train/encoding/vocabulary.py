"""The words that a model knows. Any other token it can only copy."""

import string
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ...compiler.diagnostics import (
    CLOSING_QUOTE,
    OPENING_QUOTE,
    standard_wording,
    without_quotations,
)
from ...syntax.words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS
from .tokens import LINE_END, bare_lines, is_number, is_quoted, is_word, split_line, split_pieces

MARKS = ("<start>", "<end>", "<name>", "<integer>", "<real>", "<string>", "<character>", "<other>")
START, END, NAME, INTEGER, REAL, STRING, CHARACTER, OTHER = range(len(MARKS))
# What is written when a repair needs a literal that the program does not hold.
STAND_INS = {INTEGER: "0", REAL: "0.0", STRING: '""', CHARACTER: "' '"}
_KEYWORDS = BASIC_TYPES | C_KEYWORDS | CPP_KEYWORDS
_QUOTES = (OPENING_QUOTE, CLOSING_QUOTE, "\u201c", "\u201d")
_ALWAYS = (*MARKS, LINE_END, *string.punctuation, *_QUOTES, *sorted(_KEYWORDS))
_LONGEST_NAME = 40


class Entry(NamedTuple):
    """`exact` is -1 for an unknown token. `nearest` is then the word that it may misspell."""

    exact: int
    kind: int
    nearest: int
    is_name: bool


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(self.words)}
        # Words go from common to rare, and the most common one gets a misspelling that several fit.
        self._near = {
            slip: self._ids[word]
            for word in reversed(self.words)
            if len(word) > 2 and is_word(word)
            for slip in slips(word)
        }
        self.entry = lru_cache(1 << 16)(self._entry)

    def __len__(self) -> int:
        return len(self.words)

    def __reduce__(self) -> tuple[type, tuple[list[str]]]:
        return Vocabulary, (self.words,)

    @classmethod
    def count(
        cls,
        programs: Iterable[str],
        messages: Iterable[str],
        pseudocode: Iterable[str],
        size: int,
        first: Sequence[str] = MARKS,
    ) -> "Vocabulary":
        """`first`, the words of the compiler and the pseudocode, and those of most programs."""
        told = Counter(chain.from_iterable(map(split_line, pseudocode)))
        said = Counter(chain.from_iterable(map(_message_words, messages)))
        used: Counter[str] = Counter()
        for code in programs:
            used.update(dict.fromkeys(chain.from_iterable(map(split_line, bare_lines(code))), 1))
        common = [word for word, count in used.most_common() if count > 1]
        prose = (word for word, _ in (*said.most_common(size // 4), *told.most_common(size // 6)))
        chosen = chain(first, _ALWAYS, prose, common)
        words = list(dict.fromkeys(chosen))[:size]
        return cls([*first, *sorted(words[len(first) :], key=lambda word: -used[word])])

    def _entry(self, token: str) -> Entry:
        exact, kind = self._ids.get(token, -1), _kind_of(token)
        nearest = exact
        if exact < 0 and kind == NAME and len(token) > 2:
            nearest = min((self._near[one] for one in slips(token) & self._near.keys()), default=-1)
        return Entry(exact, kind, nearest, kind == NAME and token not in _KEYWORDS)


@lru_cache(1 << 14)
def slips(word: str) -> frozenset[str]:
    """Two words share one of these if they differ by case and a letter lost, changed or moved."""
    word = word[:_LONGEST_NAME].lower()
    return frozenset({word, *(word[:at] + word[at + 1 :] for at in range(len(word)))} - {""})


def _message_words(message: str) -> list[str]:
    """A message of clang's has one standard wording for C, and may have another for C++."""
    wordings = dict.fromkeys(standard_wording(message, language) for language in ("c", "cpp"))
    return split_pieces(" ".join(map(without_quotations, wordings)))


def _kind_of(token: str) -> int:
    if is_quoted(token):
        return STRING if token[0] == '"' else CHARACTER
    if is_number(token):
        return REAL if "." in token else INTEGER
    return NAME if is_word(token) else OTHER
