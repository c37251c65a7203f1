"""Refuses changes that would make a program compile by taking the author's work out of it."""

import re
from collections import Counter

from rapidfuzz.distance import OSA, LCSseq

from ..compiler.kinds import Kind
from ..judge.change_size import MOST_ADDED, ChangeSize, judged_tokens
from ..syntax import Cursor, Token, lex
from ..syntax.words import BASIC_TYPES, TAGS
from .checker import undefined_name
from .site import Candidate, Site

_LITERALS = ("string", "character", "number")
_HEADS = ("if", "for", "while", "switch")
_TYPE_WORDS = BASIC_TYPES | TAGS | {"const", "static"}
_SPELLED_OPERATORS = {"and", "or", "not", "mod"}
_DECLARED_TWICE = (
    *(Kind.REDECLARED, Kind.REDECLARED_AS_OTHER_KIND, Kind.DUPLICATE_MEMBER),
    *(Kind.CONFLICTING_TYPES, Kind.CONFLICTING_DECLARATION),
)
# These would hide code from the compiler, or change what it accepts, instead of mending it.
_EVASION = re.compile(r"#\s*(if|pragma|line|undef)|__attribute__|\basm\b|__asm")


def careful_change(site: Site, candidate: Candidate) -> ChangeSize | None:
    """The size of the change, or None if it is not one that the author would thank us for."""
    edit = candidate.edit
    start = site.code.rfind("\n", 0, edit.start) + 1
    end = site.code.find("\n", edit.end)
    end = len(site.code) if end < 0 else end
    before = site.code[start:end]
    after = site.code[start : edit.start] + edit.text + site.code[edit.end : end]
    old, new = list(lex(before)), list(lex(after))
    if _comments(old) != _comments(new) and site.kind is not Kind.UNCLOSED_COMMENT:
        return None
    if len(_EVASION.findall(after)) > len(_EVASION.findall(before)):
        return None
    if _empty_bodies(new) > _empty_bodies(old) and not _ends_do_loop(site, after):
        return None
    change = _size(before, after)
    dropped, brought = _words(old) - _words(new), _words(new) - _words(old)
    if undefined_name(site.error) and not _respells(dropped, brought):
        return None
    if _letters(before) == _letters(after):
        # Moving a quote can change many tokens while it keeps every word.
        is_quoted = any(before.count(mark) != after.count(mark) for mark in "\"'")
        change = change._replace(lost=min(change.lost, 2)) if is_quoted else change
        return change if change.added <= MOST_ADDED else None
    keeps_words = dropped.total() <= brought.total() or _drops_duplicate(site, dropped)
    return change if change.is_careful and keeps_words and _keeps_literals(old, after) else None


def is_alike(name: str, other: str) -> bool:
    """Whether two names are close enough to try one for the other. `is_slip` is stricter."""
    name, other = sorted((name.lower(), other.lower()), key=len)
    is_cut_short = len(name) >= 3 and other.startswith(name)
    return is_cut_short or OSA.distance(name, other) <= len(other) // 3


def _size(before: str, after: str) -> ChangeSize:
    old, new = judged_tokens(before), judged_tokens(after)
    kept = LCSseq.similarity(old, new)
    return ChangeSize(len(old) - kept, len(new) - kept)


def _comments(tokens: list[Token]) -> list[str]:
    return [token.text.rstrip() for token in tokens if token.kind == "comment"]


def _empty_bodies(tokens: list[Token]) -> int:
    """`if (x);` and `else;` compile, but cut a statement off from the body that was meant."""
    cursor = Cursor([token.text for token in tokens if token.kind not in ("space", "comment")])
    places = list(enumerate(cursor.texts))
    bodies = [at + 1 for at, text in places if text == "else"]
    bodies += [cursor.bracket_end(at + 1, "(") for at, text in places if text in _HEADS]
    return sum(cursor.text(at) == ";" for at in bodies)


def _ends_do_loop(site: Site, line: str) -> bool:
    return "while" in line and any(token.text == "do" for token in site.tokens[: site.at])


def _words(tokens: list[Token]) -> Counter[str]:
    """Names, literals and keywords, other than those of types."""
    words = (token.text for token in tokens if token.kind in ("word", *_LITERALS))
    return Counter(word for word in words if word not in _TYPE_WORDS | _SPELLED_OPERATORS)


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text)


def _respells(dropped: Counter[str], brought: Counter[str]) -> bool:
    """A function that nobody wrote cannot be mended by calling some other one."""
    return any(is_alike(old, new) for old in dropped for new in brought)


def _drops_duplicate(site: Site, dropped: Counter[str]) -> bool:
    named = {quoted.rpartition(" ")[2] for quoted in site.error.quoted}
    return site.kind in _DECLARED_TWICE and dropped.total() == 1 and named >= dropped.keys()


def _keeps_literals(old: list[Token], after: str) -> bool:
    letters = _letters(after)
    return all(_letters(token.text) in letters for token in old if token.kind in _LITERALS)
