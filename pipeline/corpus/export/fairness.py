"""Whether an answer can be worked out from its prompt."""

import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz

from ....compiler import Unit
from ....files.diff import differences
from ....judge.careful.tokens import letters
from ....judge.careful.words import is_word, meaningful
from ....judge.reading import read_program
from ....project.declared import declared_in
from ....syntax import spellings
from ....syntax.words import C_LIBRARY_TYPES, CPP_KEYWORDS, CPP_LIBRARY_TYPES, CPP_TEMPLATES

_LINE_NUMBERS = re.compile(r"^\d+: |:\d+:", re.MULTILINE)
# A project's classes often reuse these, and so do not own them.
_COMMON_KNOWLEDGE = CPP_KEYWORDS | C_LIBRARY_TYPES | CPP_LIBRARY_TYPES | CPP_TEMPLATES | {
    *("size", "length", "empty", "begin", "end", "front", "back", "push_back", "pop_back", "data"),
    *("c_str", "find", "count", "insert", "erase", "clear", "first", "second", "push", "pop"),
    *("top", "NULL", "assert", "min", "max", "swap", "include", "define", "0", "1"),
}  # fmt: skip
_MISSPELLED = 80
_MOST_NEW_IN_A_VALUE, _MOST_NEW_WORDS = 1, 2


def is_answerable(prompt: str, broken: Unit, wanted: str) -> bool:
    """Not if `wanted` has a literal or a project's name that is not shown, or a lost expression."""
    shown = _LINE_NUMBERS.sub(" ", prompt)
    shown_words, shown_letters = set(re.findall(r"\d[\w.]*|\w+", shown)), letters(shown)
    old, new = spellings(broken.text), spellings(wanted)
    moved = set(old) - set(Counter(new) - Counter(old))
    for change in differences(old, new):
        lost = letters("".join(change.lost))
        brought = [
            token
            for token in meaningful(change.added)
            if token not in _COMMON_KNOWLEDGE and token not in moved and letters(token) not in lost
        ]
        if _is_a_lost_expression(change.added, brought):
            return False
        for token in brought:
            is_quoted = token[-1] in "\"'"
            is_shown = letters(token) in shown_letters if is_quoted else token in shown_words
            is_misspelled = any(_is_misspelled(one, token) for one in filter(is_word, change.lost))
            if not (is_shown or is_misspelled or _is_from_the_library(token, broken, old, wanted)):
                return False
    return True


def _is_a_lost_expression(added: Sequence[str], brought: Sequence[str]) -> bool:
    """Its words may all be shown, but not how they go together."""
    if "include" in added or "struct" in added:
        return False
    if ";" not in added:
        return len(set(brought)) > _MOST_NEW_WORDS
    in_values, is_value = set(), False
    for token in added:
        is_value = token == "=" or (is_value and token != ";")
        in_values |= {token} if is_value and token in brought else set()
    return len(in_values) > _MOST_NEW_IN_A_VALUE


def _is_misspelled(lost: str, token: str) -> bool:
    return not token[0].isdigit() and fuzz.ratio(lost.lower(), token.lower()) >= _MISSPELLED


def _is_from_the_library(token: str, broken: Unit, own_tokens: Sequence[str], wanted: str) -> bool:
    """Or else it is a name that the answer may choose freely."""
    if not token.isidentifier() or token in own_tokens:
        return False
    if not broken.headers:
        return True
    outline = read_program(wanted, broken.language).outline
    shared = (*outline.functions, *(one for one in outline.variables if one.place == "global"))
    is_defined = any(one.name == token for one in shared)
    return not is_defined and not declared_in(broken.headers).all_named(token)
