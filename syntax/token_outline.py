"""The outline of any program, from the look of its tokens."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from .brackets import pair_brackets
from .lexer import Token
from .outline import Declaration, Outline, Role
from .words import BASIC_TYPES, C_LIBRARY_TYPES, CPP_KEYWORDS, CPP_LIBRARY_TYPES, TAGS
from .written_types import find_types

_BEFORE_NAME = ("*", "&", "&&", "const")


def guess_outline(tokens: Sequence[Token], type_macros: set[str]) -> Outline:
    """A name that follows a type is declared, until the end of the enclosing block."""
    words = [token.text for token in tokens] + [";", ";"]
    partners = pair_brackets(tokens)
    scope_ends = _scope_ends(words, partners, len(tokens))
    aliases = set(_type_name_places(words, partners))
    names = C_LIBRARY_TYPES | CPP_LIBRARY_TYPES | type_macros | {words[at] for at in aliases}
    types = [span for span in find_types(tokens, names) if span.start not in aliases]
    roles: dict[int, Role] = {}
    for span in types:
        for index in _declared_after(span.stop, words, partners):
            if words[index] not in names:
                is_function = words[index + 1] == "(" and scope_ends[index] == len(tokens) - 1
                roles[index] = "function" if is_function else "variable"
    roles |= dict.fromkeys(aliases, "type")
    declarations = [Declaration(words[at], roles[at], at, scope_ends[at]) for at in sorted(roles)]
    return Outline("token_rules", declarations, types)


def _is_name(word: str) -> bool:
    return word.isidentifier() and word not in CPP_KEYWORDS and word not in BASIC_TYPES


def _type_name_places(words: list[str], partners: dict[int, int]) -> Iterator[int]:
    for index, word in enumerate(words[:-2]):
        at = index + 1
        if word == "typedef":
            while words[at + 1] != ";":
                at = partners.get(at + 1, at + 1)
        elif not (
            (word in TAGS and words[at + 1] in ("{", ":"))
            or (word == "using" and words[at + 1] == "=")
            or (word in ("typename", "class") and words[at + 1] in (">", ","))
        ):
            continue
        if _is_name(words[at]):
            yield at


def _declared_after(index: int, words: list[str], partners: dict[int, int]) -> Iterator[int]:
    """The names in `a = 1, *b, c[9];`."""
    while True:
        while words[index] in _BEFORE_NAME:
            index += 1
        if not _is_name(words[index]):
            return
        yield index
        while words[index] not in (",", ";", ")", "}", ":"):
            if words[index] == "{" and words[index - 1] == ")":
                return
            index = partners.get(index, index) + 1
        if words[index] != ",":
            return
        index += 1


def _scope_ends(words: list[str], partners: dict[int, int], count: int) -> list[int]:
    """For each token, where a name declared there goes out of scope."""
    ends, enclosing = [], [(count, count - 1)]
    semicolons = [index for index, word in enumerate(words) if word == ";"]
    for index in range(count):
        while index > enclosing[-1][0]:
            enclosing.pop()
        if words[index] in ("{", "("):
            closing = partners[index]
            body_end = partners[closing + 1] if words[closing + 1] == "{" else None
            if words[index] == "{":
                enclosing.append((closing, closing))
            else:
                statement_end = min(semicolons[bisect_left(semicolons, closing)], count - 1)
                enclosing.append((closing, body_end or statement_end))
        ends.append(enclosing[-1][1])
    return ends
