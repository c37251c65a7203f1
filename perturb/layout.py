"""The parts of a program that mistakes are made in. Each is found once, when first asked for."""

import re
from collections import defaultdict
from functools import cached_property

from ..syntax import Source
from ..syntax.style import Style
from ..syntax.symbols import Function, Variable


class Layout:
    """Indexes into one program's outline, shared by all the modules that work on it."""

    def __init__(self, source: Source) -> None:
        self.source, self.cursor, self.style = source, source.cursor, Style(source)
        self.outline = source.outline

    @cached_property
    def places(self) -> dict[str, set[int]]:
        """The tokens with each text."""
        places = defaultdict(set)
        for index, text in enumerate(self.cursor.texts):
            places[text].add(index)
        return dict(places)

    @cached_property
    def overloads(self) -> dict[str, list[Function]]:
        """The declarations and definitions of the program's functions, by name."""
        found = defaultdict(list)
        for function in self.outline.functions:
            found[function.name].append(function)
        return dict(found)

    @cached_property
    def variable_at(self) -> dict[int, Variable]:
        """Each variable with a written type, by the token that declares it."""
        return {one.index: one for one in self.outline.variables if one.type}

    @cached_property
    def variable_uses(self) -> dict[int, Variable]:
        """The variable that each bare name means. A field after `.` or `->` is not among them."""
        return {
            at: self.variable_at[meant.index]
            for at, meant in self.source.uses.items()
            if meant.index in self.variable_at and self.source.text(at - 1) not in (".", "->")
        }

    @cached_property
    def uses_of(self) -> dict[Variable, list[int]]:
        """Each variable that is used, in the program's order, and where."""
        found: dict[Variable, list[int]] = {one: [] for one in self.variable_at.values()}
        for at, variable in self.variable_uses.items():
            found[variable].append(at)
        return {variable: uses for variable, uses in found.items() if uses}

    @cached_property
    def declared(self) -> list[Variable]:
        """The variables that are not parameters."""
        return [one for one in self.variable_at.values() if one.place != "parameter"]

    @cached_property
    def editable_declared(self) -> list[Variable]:
        return [one for one in self.declared if self.source.may_edit_tokens(one.span)]

    @cached_property
    def in_types(self) -> set[int]:
        """The tokens of written types."""
        return {at for span in self.outline.types for at in span}

    @cached_property
    def after_parameters(self) -> set[int]:
        """The outermost tokens before each body, as in `const -> int` or `: size_(n)`."""
        spans = [range(one.parameters.stop, one.head.stop) for one in self.outline.functions]
        spans += (range(one.captures.stop, one.body.start) for one in self.outline.lambdas)
        return {at for span in spans for at in self.cursor.outermost(span)}

    def visible_at(self, at: int) -> list[Variable]:
        """The variables, other than fields, that are in scope at a token."""
        earlier = (one for one in self.variable_at.values() if one.index < at <= one.scope_end)
        return [one for one in earlier if one.place != "member"]

    def lines(self, pattern: re.Pattern[str]) -> list[re.Match[str]]:
        """The editable matches of a regular expression, for directives, which have no tokens."""
        matches = pattern.finditer(self.source.code)
        return [match for match in matches if self.source.may_edit(*match.span())]

    def headers(self, *keywords: str) -> list[range]:
        """The parentheses after these keywords, with what they hold."""
        opening = sorted(at + 1 for word in keywords for at in self.places.get(word, ()))
        return [self.cursor.bracketed(at) for at in opening if self.source.text(at) == "("]

    def calls_of(self, function: Function) -> list[int]:
        """Where the function's name is called."""
        declared = {one.index for one in self.overloads[function.name]}
        named = sorted(self.places[function.name] - declared)
        return [at for at in named if self.source.text(at + 1) == "("]

    def parameters_of(self, function: Function) -> list[Variable]:
        named = (one.index for one in function.parameter_list)
        return [self.variable_at[at] for at in named if at is not None and at in self.variable_at]

    def within(self, span: range, *texts: str) -> list[int]:
        """The tokens of `span` that are one of `texts`."""
        return [at for at in span if self.source.text(at) in texts]

    def is_on_one_line(self, span: range) -> bool:
        return "\n" not in self.source.written(span)
