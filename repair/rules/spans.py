"""Where the operands, arguments, statements and classes around a token begin and end.

All places are indexes of a site's tokens, and a span includes both of its ends.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.brackets import OPENERS
from ...syntax.words import CPP_KEYWORDS
from ..site import Site

STATEMENT_ENDS = (";", "{", "}")
_VALUES = ("word", "number", "string", "character")
_JOINERS = (".", "->", "::")
_NOT_VALUES = CPP_KEYWORDS - {"this", "sizeof", "true", "false", "nullptr"}


class Span(NamedTuple):
    first: int
    last: int


def written(site: Site, span: Span) -> str:
    return site.code[site.tokens[span.first].start : site.tokens[span.last].end]


def is_value(site: Site, index: int) -> bool:
    return site.is_a(index, *_VALUES) and site.text(index) not in _NOT_VALUES


def operand_from(site: Site, first: int) -> Span | None:
    """A value with its subscripts, calls and members, such as `a[i].size()`."""
    last = site.partners.get(first, -1) if site.text(first) == "(" else first
    if last < first or not (last > first or is_value(site, first)):
        return None
    while True:
        if site.text(last + 1) in ("(", "[") and last + 1 in site.partners:
            last = site.partners[last + 1]
        elif site.text(last + 1) in _JOINERS and site.is_a(last + 2, "word"):
            last += 2
        else:
            return Span(first, last)


def operand_to(site: Site, last: int) -> Span | None:
    first = last
    while True:
        if site.text(first) in (")", "]") and first in site.partners:
            first = site.partners[first]
            is_head = site.text(site.partners.get(first - 1, 0) - 1) in ("if", "for", "while")
            if is_head or not (is_value(site, first - 1) or site.text(first - 1) in (")", "]")):
                return Span(first, last)
            first -= 1
        elif not is_value(site, first):
            return None
        elif site.text(first - 1) in _JOINERS:
            first -= 2
        else:
            return Span(first, last)


def top_level(site: Site, first: int, stop: int | None = None) -> Iterator[int]:
    """The tokens from `first` on, less those inside the brackets that open on the way."""
    index, stop = first, len(site.tokens) if stop is None else stop
    while index < stop:
        yield index
        is_opener = site.text(index) in OPENERS
        index = site.partners.get(index, index + 1) if is_opener else index + 1


def arguments(site: Site, opener: int) -> list[Span]:
    closer = site.partners.get(opener, opener)
    commas = [at for at in top_level(site, opener + 1, closer) if site.text(at) == ","]
    spans = zip([opener, *commas], [*commas, closer], strict=True)
    return [Span(before + 1, after - 1) for before, after in spans if after > before + 1]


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
    bodies = {}
    for index in site.places("class", "struct"):
        head = range(index + 2, min(index + 20, len(site.tokens)))
        opener = next((at for at in head if site.text(at) in STATEMENT_ENDS), -1)
        is_definition = site.text(index + 2) in ("{", ":", "final") and site.text(opener) == "{"
        if is_definition and opener in site.partners:
            bodies[site.text(index + 1)] = opener
    return bodies


def parameters_of(site: Site, name: int) -> int | None:
    """The `(` of the function whose name, or whose word `operator`, is at `name`."""
    reach = range(name + 2, name + 5) if site.text(name) == "operator" else [name + 1]
    return next((at for at in reach if site.text(at) == "(" and at in site.partners), None)
