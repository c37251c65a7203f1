"""The words that carry a program's meaning, and when one is like another."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import OSA

from ...files.diff import Difference
from ...syntax import Cursor
from ...syntax.declarations import read_declaration
from ...syntax.words import BASIC_TYPES, TAGS

TYPE_WORDS = BASIC_TYPES | TAGS | {"const", "static", "auto", "register", "extern", "std"}
_WORD = re.compile(r"""[\w$"']|\.\d""")


def is_word(token: str) -> bool:
    """A name, a keyword or a literal."""
    return bool(_WORD.match(token))


def meaningful(tokens: Sequence[str]) -> list[str]:
    """Names, literals and keywords, other than those of types."""
    return [token for token in tokens if is_word(token) and token not in TYPE_WORDS]


def words_gained(change: Difference[str]) -> int:
    return len(meaningful(change.added)) - len(meaningful(change.lost))


def is_alike(name: str, other: str) -> bool:
    """Whether one is the other mistyped or cut short."""
    name, other = sorted((name.lower(), other.lower()), key=len)
    is_cut_short = len(name) >= 3 and other.startswith(name)
    return is_cut_short or OSA.distance(name, other) <= len(other) // 3


def has_trace_in(word: str, others: Iterable[str]) -> bool:
    """Whether one of `others` is `word` mistyped, or run together with its neighbour."""
    word = word.lower()
    return any(
        OSA.distance(word, other) <= (1 if len(word) < 5 else 2)
        or (len(word) > 1 and word in other)
        for other in map(str.lower, others)
    )


def brings_words(change: Difference[str]) -> bool:
    lost, added = meaningful(change.lost), meaningful(change.added)
    return len(added) > len(lost) or not all(has_trace_in(one, lost) for one in added)


def possible_places(tokens: Sequence[str], span: range) -> range:
    """Every place where an inserted or deleted `span` could as well be said to be."""
    start, end, size = span.start, span.stop, len(span)
    while size and start and tokens[start - 1] == tokens[start - 1 + size]:
        start -= 1
    while size and end < len(tokens) and tokens[end] == tokens[end - size]:
        end += 1
    return range(start, end)


def declared_names(statement: Sequence[str]) -> list[str]:
    """Those of a statement such as `int a, *b = 0;`. Any other statement has none."""
    found = read_declaration(Cursor(statement), 0, "local")
    if not found or list(statement[found.stop :]) != [";"]:
        return []
    return [statement[one.name] for one in found.declarators if one.name is not None]
