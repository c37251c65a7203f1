"""Finds variables, with the sort of type that each has, whatever that type is called."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..outline import Declaration
from ..words import SPECIFIERS
from .aliases import Alias
from .definitions import ACCESS_LABELS, Definitions, Function, Lambda
from .reader import MARKS, Reader

Place = Literal["global", "member", "parameter", "local"]

# The first of these words that a type has gives its sort; `long double` is a real number.
_SORTS = {
    "real": "double float",
    "long": "long int64_t uint64_t size_t",
    "char": "char",
    "bool": "bool",
    "int": "int short signed unsigned int32_t uint32_t",
    "string": "string",
    "vector": "vector deque",
    "set": "set multiset unordered_set",
    "map": "map unordered_map",
    "queue": "queue stack priority_queue",
    "pair": "pair",
    "function": "function",
    "auto": "auto",
}
SORTS = (*_SORTS, "array", "pointer", "iterator", "object")
_GIVES_ITERATOR = ("begin", "end", "find", "lower_bound", "upper_bound", "max_element")
_AFTER_NAME = ("=", ";", ",", "(", "[", "{", ":", ")")
_DEEPEST_ALIAS = 4


@dataclass(frozen=True, slots=True)
class Variable(Declaration):
    """`static const int n = 0, *p;` has the `specifiers` `static const`, and the `type` `int`.

    `span` is one declarator, such as `*p`, with its initializer. `sort` is one of `SORTS`.
    """

    specifiers: range
    type: range
    span: range
    sort: str
    place: Place
    is_const: bool
    is_alone: bool


def find_variables(
    reader: Reader, definitions: Definitions, aliases: Sequence[Alias]
) -> list[Variable]:
    """In the program's order. A member's role is that of a variable, as its methods see it."""
    meanings = {one.name: one.words for one in aliases}
    functions = {one.index for one in definitions.functions}
    found: dict[int, Variable] = {}
    names: set[str] = set()
    for start, place, scope_end in _starts(reader, definitions):
        at = start
        while reader.text(at) in SPECIFIERS:
            at += 1
        written = range(at, reader.type_end(at))
        if not written or (reader.text(at) in names and reader.text(written.stop) in MARKS):
            continue
        spans = list(_declarators(reader, written.stop, is_one=place == "parameter"))
        is_const = not {"const", "constexpr"}.isdisjoint(map(reader.text, range(start, at)))
        for span in spans:
            if (name := reader.marks_end(span.start)) in functions or name in found:
                break
            names.add(reader.text(name))
            found[name] = Variable(
                name=reader.text(name),
                role="variable",
                index=name,
                scope_end=scope_end,
                specifiers=range(start, at),
                type=written,
                span=span,
                sort=_sort(reader, written, span, meanings),
                place=place,
                is_const=is_const,
                is_alone=len(spans) == 1,
            )
    return [found[name] for name in sorted(found)]


def _starts(reader: Reader, definitions: Definitions) -> Iterator[tuple[int, Place, int]]:
    """Where a declaration may begin, what it would declare, and where that name's scope ends."""
    text, last = reader.text, len(reader.tokens) - 1
    callables: list[Function | Lambda] = [*definitions.functions, *definitions.lambdas]
    bodies = {one.parameters.start: one.body for one in callables if one.parameters}
    places: dict[int, Place] = {one.body.start: "local" for one in callables if one.body}
    places |= {one.body.start: "member" for one in definitions.records}
    scopes: list[tuple[int, Place]] = [(last, "global")]
    for at, token in enumerate(reader.tokens):
        while at > scopes[-1][0]:
            scopes.pop()
        end, place = scopes[-1]
        if at == 0 or _begins_statement(reader, at):
            yield at, place, end if place == "local" else last
        if token.text == "{":
            scopes.append((reader.closing[at], places.get(at, place)))
        elif token.text == "(" and text(at - 1) == "for":
            yield at + 1, "local", reader.statement_end(reader.skip(at)) - 1
        elif at in bodies:
            scope_end = max(bodies[at].stop - 1, reader.closing[at])
            for one in (at, *reader.outermost(range(at + 1, reader.closing[at]))):
                if text(one) in (",", "("):
                    yield one + 1, "parameter", scope_end


def _begins_statement(reader: Reader, at: int) -> bool:
    before = reader.text(at - 1)
    if before in (";", "{", "}") or (before == ":" and reader.text(at - 2) in ACCESS_LABELS):
        return True
    # A macro may stand on a line of its own with no semicolon.
    return reader.is_name(at - 1) and reader.tokens[at - 1].line < reader.tokens[at].line


def _declarators(reader: Reader, at: int, *, is_one: bool) -> Iterator[range]:
    while reader.is_name(name := reader.marks_end(at)) and reader.text(name + 1) in _AFTER_NAME:
        end = name + 1 if reader.text(name + 1) == ":" else reader.expression_end(name)
        yield range(at, end)
        if is_one or reader.text(end) != ",":
            return
        at = end + 1


def _sort(
    reader: Reader, written: range, span: range, meanings: Mapping[str, tuple[str, ...]]
) -> str:
    text, name = reader.text, reader.marks_end(span.start)
    words = [text(at) for at in written]
    for _ in range(_DEEPEST_ALIAS):
        words = [*meanings.get(words[0], words[:1]), *words[1:]] or [""]
    if text(name + 1) == "[":
        return "array"
    if text(span.start) == "*" or words[-1] == "*":
        return "pointer"
    finds = text(span.stop - 1) == ")" and text(name + 2) != "*" and words == ["auto"]
    if words[-1].endswith("iterator") or (
        finds and any(text(at) in _GIVES_ITERATOR for at in reader.outermost(span))
    ):
        return "iterator"
    outer = set(words[: words.index("<")] if "<" in words else words)
    return next((sort for sort, named in _SORTS.items() if outer & {*named.split()}), "object")
