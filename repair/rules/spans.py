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
    for body in site.enclosing_blocks(index):
        closer = body - 1
        while site.text(closer) in ("const", "override", "noexcept"):
            closer -= 1
        if site.text(closer) == ")" and closer in site.partners:
            end = site.partners.get(body, len(site.tokens) - 1)
            return Function(site.partners[closer], Span(body, end))
    return None


def declared_at(site: Site, index: int) -> int:
    """Where the name at `index` is declared: its first place in the function, or in the file."""
    places = site.places(site.text(index))
    if function := function_around(site, index):
        first = next(at for at in places if at > function.opener)
        before = first - 1
        while site.text(before) in ("*", "&"):
            before -= 1
        if site.text(before) == ",":
            before = statement_start(site, before)
            is_list = first in top_level(site, before, first + 1) and site.text(before + 1) != "("
            before = before if is_list else first - 1
        is_type = site.is_a(before, "word") and site.text(before) not in ("return", "else", "case")
        if is_type or (site.text(before) in (">", ">>") and site.text(before - 1) != "cin"):
            return first
    return places[0]


def declarations_of(site: Site, name: int) -> list[int]:
    """The `(` of each declaration and definition of the function that is named at `name`."""
    width = 2 if site.text(name) == "operator" else 1
    found = []
    for index in site.places(site.text(name)):
        is_same = width == 1 or site.text(index + 1) == site.text(name + 1)
        before = site.text(index - 1)
        has_type = before in ("&", "*", ">", "::") or site.is_a(index - 1, "word")
        opener = parameters_of(site, index)
        if is_same and opener and has_type and not function_around(site, index):
            found.append(opener)
    return found


def parameters_of(site: Site, name: int) -> int | None:
    """The `(` of the function whose name, or whose word `operator`, is at `name`."""
    reach = range(name + 2, name + 5) if site.text(name) == "operator" else [name + 1]
    return next((at for at in reach if site.text(at) == "(" and at in site.partners), None)
