"""Refuses changes that would make a program compile by taking the author's work out of it."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from ...compiler.diagnostics import ParsedDiagnostic
from ...compiler.kinds import Kind
from ...syntax import Cursor, Token, lex
from ...syntax.words import BASIC_TYPES, TAGS
from .size import MOST_ADDED, ChangeSize, judged_tokens
from .words import is_alike

_LITERALS = ("string", "character", "number")
_HEADS = ("if", "for", "while", "switch")
_FREE_WORDS = BASIC_TYPES | TAGS | {"const", "static", "and", "or", "not", "mod"}
_UNDEFINED = (Kind.UNDECLARED_FUNCTION, Kind.UNDEFINED_REFERENCE)
_DECLARED_TWICE = (
    *(Kind.REDECLARED, Kind.REDECLARED_AS_OTHER_KIND, Kind.DUPLICATE_MEMBER),
    *(Kind.CONFLICTING_TYPES, Kind.CONFLICTING_DECLARATION),
)
# These would hide code from the compiler, or change what it accepts, instead of mending it.
_EVASION = re.compile(r"#\s*(if|pragma|line|undef)|__attribute__|\basm\b|__asm")


def careful_size(
    before: str, after: str, errors: Sequence[ParsedDiagnostic], above: str = ""
) -> ChangeSize | None:
    """The size of a change to some whole lines that is to mend `errors`, or None if it is careless.

    `above` is the text before those lines.
    """
    old, new, kinds = list(lex(before)), list(lex(after)), {error.kind for error in errors}
    if _comments(old) != _comments(new) and Kind.UNCLOSED_COMMENT not in kinds:
        return None
    if len(_EVASION.findall(after)) > len(_EVASION.findall(before)):
        return None
    ends_do_loop = "while" in after and re.search(r"\bdo\b", above + before)
    if _empty_bodies(new) > _empty_bodies(old) and not ends_do_loop:
        return None
    change = _size(before, after)
    dropped, brought = _words(old) - _words(new), _words(new) - _words(old)
    # A function that nobody wrote cannot be mended by calling some other one.
    if kinds and kinds.issubset(_UNDEFINED) and not _respells(dropped, brought):
        return None
    if letters(before) == letters(after):
        # Moving a quote can change many tokens while it keeps every word.
        is_quoted = any(before.count(mark) != after.count(mark) for mark in "\"'")
        change = change._replace(lost=min(change.lost, 2)) if is_quoted else change
        return change if change.added <= MOST_ADDED else None
    keeps_words = dropped.total() <= brought.total() + _duplicates(dropped, errors)
    return change if change.is_small and keeps_words and _keeps_literals(old, after) else None


def letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _size(before: str, after: str) -> ChangeSize:
    old, new = judged_tokens(before), judged_tokens(after)
    kept = LCSseq.similarity(old, new)
    return ChangeSize(len(old) - kept, len(new) - kept)


def _comments(tokens: list[Token]) -> list[str]:
    return [token.text.rstrip() for token in tokens if token.kind == "comment"]


def _empty_bodies(tokens: list[Token]) -> int:
    """`if (x);` and `else;` compile, but cut a statement off from the body that was meant."""
    cursor = Cursor([token.text for token in tokens if token.kind not in ("space", "comment")])
    ends = [at + 1 for at, text in enumerate(cursor.texts) if text == "else"]
    heads = (at + 1 for at, text in enumerate(cursor.texts) if text in _HEADS)
    ends += [cursor.bracketed(at).stop for at in heads if cursor.text(at) == "("]
    return sum(cursor.text(end) == ";" for end in ends)


def _words(tokens: list[Token]) -> Counter[str]:
    """Names, literals and keywords, other than those of types."""
    words = (token.text for token in tokens if token.kind in ("word", *_LITERALS))
    return Counter(word for word in words if word not in _FREE_WORDS)


def _respells(dropped: Counter[str], brought: Counter[str]) -> bool:
    return any(is_alike(old, new) for old in dropped for new in brought)


def _duplicates(dropped: Counter[str], errors: Sequence[ParsedDiagnostic]) -> int:
    """How many of the dropped names were declared twice."""
    twice = (error for error in errors if error.kind in _DECLARED_TWICE)
    named = {quoted.rpartition(" ")[2] for error in twice for quoted in error.quoted}
    return len(named & dropped.keys())


def _keeps_literals(old: list[Token], after: str) -> bool:
    kept = letters(after)
    return all(letters(token.text) in kept for token in old if token.kind in _LITERALS)
