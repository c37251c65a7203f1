"""What one line declares and uses, and which lines above it can see. No compiler is asked."""

import functools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....syntax import Cursor, code_tokens
from ....syntax.outline import Outline
from ....syntax.reader import Reader
from ....syntax.symbols import Symbol, Variable
from .spacing import Tokens

_NOT_BEFORE_USE = (".", "->", "::", "goto")
_MEMBER = (".", "->")
_BEFORE = "void f() { "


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
    # The line is read as a function's body. It gets a body of its own if it is only a head.
    opened = text.removeprefix("}").rjust(len(text))
    ending = "" if text.endswith((";", "}")) else " ; }" if text.endswith("{") else " { ; }"
    tokens = code_tokens(f"{_BEFORE}{opened}{ending} ; }}")
    cursor, last = Cursor([token.text for token in tokens]), len(tokens) - 1
    columns = [token.start - len(_BEFORE) for token in tokens]
    symbols = [one for one in Outline(Reader(cursor)).symbols if columns[one.index] >= 0]
    declared = (
        Declared(one.name, columns[one.index], _shape(cursor, one), one.scope_end == last)
        for one in symbols
        if one.name == cursor.text(one.index) and not one.is_in_class
        if one.scope_end == last or (ending and one.scope_end == last - 2)
    )
    used = (
        Use(word, columns[at], tuple((step, columns[i]) for step, i in _steps(cursor, at)))
        for at, word in enumerate(cursor.texts)
        if cursor.is_name(at) and columns[at] >= 0 and cursor.text(at - 1) not in _NOT_BEFORE_USE
        if not any(one.name == word and one.index <= at <= one.scope_end for one in symbols)
    )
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


def _shape(cursor: Cursor, symbol: Symbol) -> Tokens:
    """A plain variable's type and marks, less array sizes. For anything else, the whole line."""
    if isinstance(symbol, Variable) and not symbol.is_const:
        outer = cursor.outermost(range(symbol.span.start, symbol.value.start))
        marks = [cursor.text(at) for at in outer if at != symbol.index and cursor.text(at) != "="]
        shape = (*map(cursor.text, symbol.type), *marks)
        if "auto" not in shape and "(" not in (*shape, cursor.text(symbol.index + 1)):
            return shape
    return tuple(cursor.texts)


def _steps(cursor: Cursor, name: int) -> Iterator[tuple[str, int]]:
    """`a[i].size` takes the steps `[` and `.size`."""
    at = name + 1
    while cursor.text(at) in ("[", *_MEMBER) and cursor.text(at + 1):
        if cursor.text(at) == "[":
            yield "[", at
            at = cursor.skip(at)
        else:
            yield cursor.text(at) + cursor.text(at + 1), at + 1
            at += 2
