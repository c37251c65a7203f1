"""Where the operands, arguments, statements and classes around a token begin and end.

All places are indexes of a site's tokens, and a span includes both of its ends.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.words import BASIC_TYPES
from ..site import Site

STATEMENT_ENDS = (";", "{", "}")


class Span(NamedTuple):
    first: int
    last: int

    @property
    def indexes(self) -> range:
        return range(self.first, self.last + 1)


class Function(NamedTuple):
    """`opener` is the `(` of its parameters, and `body` includes its braces."""

    opener: int
    body: Span


def written(site: Site, span: Span) -> str:
    return site.code[site.tokens[span.first].start : site.tokens[span.last].end]


def is_value(site: Site, index: int) -> bool:
    """A basic type counts, since `int(x)` is a value."""
    return site.cursor.is_value(index) or site.text(index) in BASIC_TYPES


def operand_from(site: Site, first: int) -> Span | None:
    """A value with its subscripts, calls and members, such as `a[i].size()`."""
    end = site.cursor.operand_end(first)
    return Span(first, end - 1) if end > first else None


def operand_to(site: Site, last: int) -> Span | None:
    first = site.cursor.operand_start(last)
    return None if first is None else Span(first, last)


def top_level(site: Site, first: int, stop: int | None = None) -> Iterator[int]:
    """The tokens from `first` on, less those inside the brackets that open on the way."""
    cursor, stop = site.cursor, len(site.tokens) if stop is None else stop
    for at in cursor.outermost(range(first, stop)):
        yield at
        if at < (closer := cursor.skip(at) - 1) < stop:
            yield closer


def arguments(site: Site, opener: int) -> list[Span]:
    return [Span(one[0], one[-1]) for one in site.cursor.items(opener)]


def statement_start(site: Site, index: int) -> int:
    while index and site.text(index - 1) not in STATEMENT_ENDS:
        if site.tokens[index - 1].in_directive:
            break
        index -= 1
    return index


def statement_end(site: Site, index: int) -> int | None:
    """The next `;` outside brackets."""
    return next((at for at in top_level(site, index) if site.text(at) == ";"), None)


def class_bodies(site: Site) -> dict[str, int]:
    """The `{` of each class and struct, by its name."""
    records = site.outline.records
    return {
        one.name: one.body.start for one in records if one.name and one.body.start in site.partners
    }


def members(site: Site, body: int) -> Iterator[int]:
    """The tokens that stand directly in the class whose `{` is at `body`."""
    return top_level(site, body + 1, site.partners[body])


def calls(site: Site, *names: str) -> list[int]:
    """Where these functions, or any, are called in the error's line. The nearest comes first."""
    found = [
        at
        for at in site.nearby()
        if (site.text(at) in names if names else is_value(site, at))
        and site.text(at + 1) == "("
        and at + 1 in site.partners
    ]
    return sorted(found, key=lambda at: min(abs(at - site.at), abs(at + 1 - site.at)))


def faulty_values(site: Site) -> list[Span]:
    """The arguments, and the values assigned or returned, that the error may be about.

    One compiler points into the value, and another at the function or variable that gets it.
    """
    spans = []
    for index in site.nearby():
        if site.text(index) == "(" and is_value(site, index - 1):
            is_at_call = site.at in (index - 1, index)
            spans += [it for it in arguments(site, index) if is_at_call or site.at in it.indexes]
        elif site.text(index) in ("=", "return"):
            ends = (at for at in top_level(site, index) if site.text(at) in (";", ","))
            if (end := next(ends, 0)) > index + 1 and index - 1 <= site.at < end:
                spans.append(Span(index + 1, end - 1))
    return sorted(spans, key=lambda it: (site.at not in it.indexes, it.last - it.first))


def is_compound(site: Site, span: Span) -> bool:
    """Whether the span needs parentheses under a prefix or a suffix."""
    return operand_from(site, span.first) != span


def function_around(site: Site, index: int) -> Function | None:
    """The outermost function whose body holds the token at `index`."""
    outline = site.outline
    callables = [(one.parameters, one.body) for one in outline.functions]
    callables += [(one.parameters, one.body) for one in outline.lambdas]
    for parameters, body in callables:
        if parameters and index in body[1:]:
            return Function(parameters.start, Span(body[0], body[-1]))
    return None


def declared_at(site: Site, index: int) -> int:
    """Where the name at `index` is declared, or else its first place in the file."""
    if any(one.index == index for one in site.outline.variables):
        return index
    return site.uses[index].index if index in site.uses else site.places(site.text(index))[0]


def definitions_of(site: Site, name: str) -> list[int]:
    """Where a function of this name is named in its definition."""
    return [one.index for one in site.outline.functions if one.name == name and one.body]


def declarations_of(site: Site, name: int) -> list[int]:
    """The `(` of each declaration and definition of the function that is named at `name`."""
    is_operator = site.text(name) == "operator"
    return [
        one.parameters.start
        for one in site.outline.functions
        if one.name == site.text(name) and one.parameters.start in site.partners
        if not is_operator or site.text(one.index + 1) == site.text(name + 1)
    ]


def parameters_of(site: Site, name: int) -> int | None:
    """The `(` of the function whose name, or whose word `operator`, is at `name`."""
    reach = range(name + 2, name + 5) if site.text(name) == "operator" else [name + 1]
    return next((at for at in reach if site.text(at) == "(" and at in site.partners), None)
