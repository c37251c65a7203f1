"""What one line declares and uses, and which lines above it can see. No compiler is asked."""

import functools
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....syntax import code_tokens
from ....syntax.brackets import pair_brackets
from ....syntax.token_outline import guess_outline
from ....syntax.words import BASIC_TYPES, CPP_KEYWORDS
from .spacing import Tokens

_RESERVED = CPP_KEYWORDS | BASIC_TYPES
_NOT_BEFORE_USE = (".", "->", "::", "goto")
_MEMBER = (".", "->")


class Declared(NamedTuple):
    """`shape` is as much of the type as the line shows. `lasts` unless only its body can see it."""

    name: str
    column: int
    shape: Tokens
    lasts: bool


class Use(NamedTuple):
    """A name from outside the line. `steps` are the subscripts and members taken, with columns."""

    name: str
    column: int
    steps: tuple[tuple[str, int], ...]


class Names(NamedTuple):
    declared: tuple[Declared, ...]
    used: tuple[Use, ...]


@functools.lru_cache(maxsize=1 << 14)
def names_in(text: str) -> Names:
    """Columns count characters of `text` from 0."""
    opened = text.removeprefix("}").rjust(len(text))
    # Give a head its body, so that a name in it can be told from one that outlasts the line.
    ending = "" if text.endswith((";", "}")) else " ; }" if text.endswith("{") else " { ; }"
    tokens = code_tokens(f"{opened}{ending} ;")
    words, partners = [token.text for token in tokens], pair_brackets(tokens)
    own_types = {kind for kind, name in pairwise(words) if _is_name(kind) and _is_name(name)}
    outline = guess_outline(tokens, own_types)
    declared = []
    for one in outline.declarations:
        kind = next((span for span in reversed(outline.types) if span.stop <= one.index), range(0))
        shape = (*words[kind.start : kind.stop], *_declarator(words, one.index, partners))
        if {"auto", "const", "typedef", "("} & {words[0], words[kind.start - 1], *shape}:
            shape = tuple(words)
        if (lasts := one.scope_end == len(words) - 1) or (
            ending and one.scope_end == len(words) - 2
        ):
            declared.append(Declared(one.name, tokens[one.index].start, shape, lasts))
    used = [
        Use(
            word,
            tokens[at].start,
            tuple((s, tokens[i].start) for s, i in _steps(words, at, partners)),
        )
        for at, word in enumerate(words)
        if _is_name(word)
        and words[at - 1] not in _NOT_BEFORE_USE
        and not any(d.name == word and d.index <= at <= d.scope_end for d in outline.declarations)
    ]
    return Names(tuple(declared), tuple(used))


def shapes_of(name: str, text: str, encloses: bool) -> tuple[Tokens, ...]:
    """How `text` declares `name` for a later line, which it `encloses` or merely precedes."""
    declared = names_in(text).declared
    return tuple(one.shape for one in declared if one.name == name and (one.lasts or encloses))


def visible_lines(line: int, indents: Sequence[int], texts: Sequence[str]) -> dict[int, bool]:
    """The lines above `line` that are in no closed block, and whether each encloses it."""
    visible, depth = {}, indents[line]
    for above in reversed(range(line)):
        # A label stands to the left of its block without ending it.
        if indents[above] <= depth and not texts[above].endswith((":", ":;")):
            visible[above], depth = indents[above] < depth, indents[above]
    return visible


def _is_name(word: str) -> bool:
    return word.isidentifier() and word not in _RESERVED


def _declarator(words: list[str], name: int, partners: dict[int, int]) -> Iterator[str]:
    """The marks round a declared name, less array sizes."""
    before, after = name - 1, name + 1
    while words[before] in ("*", "&", "const"):
        yield words[before]
        before -= 1
    while after < len(words) and words[after] in ("[", "("):
        yield words[after]
        after = partners[after] + 1


def _steps(words: list[str], name: int, partners: dict[int, int]) -> Iterator[tuple[str, int]]:
    """`a[i].size` takes the steps `[` and `.size`."""
    at = name + 1
    while at + 1 < len(words) and words[at] in ("[", *_MEMBER):
        if words[at] == "[":
            yield "[", at
            at = partners[at] + 1
        else:
            yield words[at] + words[at + 1], at + 1
            at += 2
