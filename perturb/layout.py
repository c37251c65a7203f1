"""The parts of a program that mistakes are made in. Each is found once, when first asked for."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ..syntax import Source
from ..syntax.cpp import (
    Alias,
    Definitions,
    Function,
    Reader,
    Variable,
    find_aliases,
    find_variables,
)
from ..syntax.scopes import resolve_uses
from ..syntax.style import Style

_QUALIFIERS = ("const", "static", "register", "extern", "constexpr")


class Declarator(NamedTuple):
    """`*p = 0` in `int n, *p = 0;`. `name`, like every place here, is a token's index."""

    type: range
    span: range
    name: int


class Layout:
    """Brackets, lists and declarations, shared by all the modules that work on one program."""

    def __init__(self, source: Source) -> None:
        self.source, self.style = source, Style(source)

    @cached_property
    def places(self) -> dict[str, set[int]]:
        """Where each token's text stands."""
        places = defaultdict(set)
        for index, token in enumerate(self.source.tokens):
            places[token.text].add(index)
        return dict(places)

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.source.tokens)

    @cached_property
    def closing(self) -> dict[int, int]:
        """The partner of each opening bracket."""
        return self.reader.closing

    @cached_property
    def definitions(self) -> Definitions:
        return Definitions(self.reader)

    @cached_property
    def overloads(self) -> dict[str, list[Function]]:
        """The declarations and definitions of the program's functions, by name."""
        found = defaultdict(list)
        for function in self.definitions.functions:
            found[function.name].append(function)
        return dict(found)

    @cached_property
    def aliases(self) -> list[Alias]:
        return find_aliases(self.source.code, self.reader)

    @cached_property
    def variable_at(self) -> dict[int, Variable]:
        """Variables of any type, by where they are declared. `variables` knows only usual types."""
        found = find_variables(self.reader, self.definitions, self.aliases)
        return {one.index: one for one in found}

    @cached_property
    def variable_uses(self) -> dict[int, Variable]:
        return resolve_uses(self.source.tokens, list(self.variable_at.values()))

    @cached_property
    def uses_of(self) -> dict[Variable, list[int]]:
        """Each variable that is used, in the program's order, and where."""
        found: dict[Variable, list[int]] = {one: [] for one in self.variable_at.values()}
        for at, variable in self.variable_uses.items():
            found[variable].append(at)
        return {variable: uses for variable, uses in found.items() if uses}

    @cached_property
    def variables(self) -> set[int]:
        """Where variables and parameters are declared."""
        return {one.index for one in self.source.outline.declarations if one.role == "variable"}

    @cached_property
    def functions(self) -> list[int]:
        """Where functions are declared or defined."""
        declared = (one for one in self.source.outline.declarations if one.role == "function")
        return [one.index for one in declared if self.source.text(one.index + 1) == "("]

    @cached_property
    def parameters(self) -> list[range]:
        listed = (span for name in self.functions for span in self.items(name + 1))
        return [span for span in listed if not self.variables.isdisjoint(span)]

    @cached_property
    def declarators(self) -> list[Declarator]:
        """The variables that statements and `for` loops declare."""
        text, found = self.source.text, []
        for written in self.source.outline.types:
            before = written.start - 1 - (text(written.start - 1) in _QUALIFIERS)
            if text(before) in ("", ";", "{", "}") or text(before - 1) == "for":
                for span in self._split(written.stop, len(self.source.tokens)):
                    name = next((at for at in span if text(at) not in ("*", "&")), -1)
                    if name not in self.variables:
                        break
                    found.append(Declarator(written, span, name))
        return found

    @cached_property
    def declarator_at(self) -> dict[int, Declarator]:
        return {one.name: one for one in self.declarators}

    @cached_property
    def editable_declarators(self) -> list[Declarator]:
        return [one for one in self.declarators if self.source.may_edit_tokens(one.span)]

    @cached_property
    def used(self) -> set[int]:
        """Where the names that the program uses are declared."""
        return {meant.index for meant in self.source.uses.values()}

    def lines(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        """The editable matches of a regular expression, for directives, which have no sites."""
        matches = pattern.finditer(self.source.code)
        return [match for match in matches if self.source.may_edit(*match.span())]

    def headers(self, *keywords: str) -> list[range]:
        """The brackets after these keywords, with what they hold."""
        opening = sorted(at + 1 for word in keywords for at in self.places.get(word, ()))
        return [self.bracketed(at) for at in opening if self.source.text(at) == "("]

    def calls_of(self, function: Function) -> list[int]:
        """Where the function's name is called."""
        declared = {one.index for one in self.overloads[function.name]}
        named = sorted(self.places[function.name] - declared)
        return [at for at in named if self.source.text(at + 1) == "("]

    def parameters_of(self, function: Function) -> list[Variable]:
        return [self.variable_at[at] for at in function.parameters if at in self.variable_at]

    def within(self, span: range, *texts: str) -> list[int]:
        """The tokens of `span` that are one of `texts`."""
        return [at for at in span if self.source.text(at) in texts]

    def bracketed(self, opening: int) -> range:
        return range(opening, self.closing[opening] + 1)

    def items(self, opening: int) -> list[range]:
        """The arguments or parameters in the brackets that open here."""
        return list(self._split(opening + 1, self.closing[opening]))

    def outermost(self, span: range) -> Iterator[int]:
        """The tokens of `span`, less what brackets inside it hold and close with."""
        return self.reader.outermost(span)

    def is_on_one_line(self, span: range) -> bool:
        return "\n" not in self.source.written(span)

    def _split(self, start: int, stop: int) -> Iterator[range]:
        for at in self.outermost(range(start, stop)):
            if (text := self.source.text(at)) in (",", ";"):
                if start < at:
                    yield range(start, at)
                if text == ";":
                    return
                start = at + 1
        if start < stop:
            yield range(start, stop)
