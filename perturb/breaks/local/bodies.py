"""The compiled functions of a scene's source: their statements, locals and calls."""

import functools
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ....files.edits import Edit
from ....project.codebase import Step
from ....project.symbols import Declared, Symbols, is_local
from ....syntax.reader import Node
from ....syntax.symbols import Function, Parameter, Symbol, Variable
from ...changes import drop_lines
from ...sites import Sites, sites_of
from ..scene import Scene
from .types import WrittenType, type_of

ASSIGNMENTS = frozenset("= += -= *= /= %= |= &= ^= <<= >>= ++ --".split())  # noqa: SIM905
_PURE_CALLS = ("sizeof", "strlen", "size", "length", "empty", "data")
# The flag that turns off each warning's whole group.
_GROUPS = {"unused-": "unused", "format": "format"}
NEAR_LINES = 2


class Statement(NamedTuple):
    """The child number `position` of a block."""

    function: Function
    block: Node
    position: int

    @property
    def node(self) -> Node:
        return self.block.children[self.position]

    @property
    def span(self) -> range:
        return range(self.node.start, self.node.end)

    @property
    def following(self) -> "Statement | None":
        is_last = self.position + 1 == len(self.block.children)
        return None if is_last else self._replace(position=self.position + 1)


class Call(NamedTuple):
    """An argument of a call of one of the project's functions, with its parameter."""

    callee: Declared[Function]
    parameter: Parameter

    @property
    def wanted(self) -> WrittenType | None:
        return type_of(self.callee.source, self.parameter)


class Bodies:
    """A place is the index of a token. Templates are left out, since one may never be compiled."""

    def __init__(self, symbols: Symbols, step: Step) -> None:
        self.symbols, self.step, self.source = symbols, step, symbols.source(step.source)
        self.layout: Sites = sites_of(self.source)
        self.cursor, self.text = self.source.cursor, self.source.text
        self.is_c = step.language == "c"

    @staticmethod
    def of(scene: Scene) -> "Bodies":
        """The one that a scene's modules share."""
        return _bodies(scene.symbols, scene.step)

    def warns(self, warning: str) -> bool:
        """Whether a warning of `-Wall -Wextra` is an error in this compile."""
        groups = (group for start, group in _GROUPS.items() if warning.startswith(start))
        off = {f"-Wno-{how}{name}" for name in (warning, *groups) for how in ("", "error=")}
        flags = {flag.removesuffix("=") for flag in self.step.flags}
        return "-Werror" in flags and flags.isdisjoint((*off, "-w"))

    @cached_property
    def functions(self) -> list[Function]:
        source = self.source
        generic = [one.body for one in source.outline.records if one.template]
        skipped = [*generic, *source.macro_bodies]
        return [
            one
            for one in source.outline.functions
            if one.body and not one.template and source.may_edit_tokens(one.index)
            if not any(one.index in span for span in skipped)
        ]

    @cached_property
    def inside(self) -> dict[int, Function]:
        """The function of each token in a body, if the compiler gets to see that token."""
        found = {at: one for one in self.functions for at in one.body[1:-1]}
        hidden = [*self.source.macro_bodies]
        if "-DNDEBUG" in self.step.flags:
            hidden += self.layout.headers("assert")
        for at in (at for span in hidden for at in span):
            found.pop(at, None)
        return {at: found[at] for at in self.source.editable_tokens if at in found}

    @cached_property
    def statements(self) -> list[Statement]:
        """Those that stand directly in braces and have their lines to themselves."""
        found = (
            Statement(self.inside[child.start], block, position)
            for block in self.source.outline.tree.walk()
            if block.form == "block"
            for position, child in enumerate(block.children)
            if child.start in self.inside
        )
        return [one for one in found if self.has_own_lines(one.span)]

    @cached_property
    def locals(self) -> list[Variable]:
        """With a written type, and without the parameters."""
        declared = self.layout.declared
        return [one for one in declared if one.place == "local" and one.index in self.inside]

    @cached_property
    def declared_by(self) -> dict[Variable, Statement]:
        """The locals that have a statement to themselves."""
        starting = {one.node.start: one for one in self.statements}
        alone = (one for one in self.locals if one.is_alone and one.specifiers.start in starting)
        return {one: starting[one.specifiers.start] for one in alone}

    def find(self, pattern: str) -> list[range]:
        """The matches of a pattern of `sites.py` that are inside functions."""
        return [one for one in self.layout.find(pattern) if one.start in self.inside]

    def texts(self, span: range) -> list[str]:
        return list(self.cursor.texts[span.start : span.stop])

    def meanings(self, at: int) -> list[Declared[Symbol]]:
        """The declarations that a name may mean: a local's, or all others by that name."""
        if (meant := self.layout.variable_uses.get(at)) and is_local(meant):
            return [Declared(self.step.source, self.source, meant)]
        if self.text(at - 2) == "std" or self.symbols.macros(self.text(at), self.step):
            return []
        found = self.symbols.declarations(self.text(at), self.step)
        if self.text(at - 1) in (".", "->"):
            return [one for one in found if one.symbol.owner or one.symbol.access]
        return [one for one in found if not (self.is_c and one.symbol.access)]

    def type_of(self, span: range) -> WrittenType | None:
        """Of `a`, `a->b.c` or `f(x)`, if all the declarations of its last name agree."""
        if (name := self.cursor.last_name(span)) is None:
            return None
        is_call = self.text(span[-1]) == ")"
        found = self.meanings(name)
        if any(isinstance(one.symbol, Function) != is_call for one in found):
            return None
        types = {type_of(one.source, one.symbol) for one in found}
        return types.pop() if len(types) == 1 else None

    def callee(self, name: int) -> Declared[Function] | None:
        """The project's function that is called here, unless it has overloads."""
        found = self.meanings(name)
        functions = [
            Declared(one.path, one.source, one.symbol)
            for one in found
            if isinstance(one.symbol, Function)
        ]
        signatures = {
            tuple(type_of(one.source, parameter) for parameter in one.symbol.parameter_list)
            for one in functions
        }
        is_plain = len(functions) == len(found) and not any(f.symbol.template for f in functions)
        if len(signatures) != 1 or not is_plain:
            return None
        return min(functions, key=lambda one: bool(one.symbol.body))

    def arguments(self) -> Iterator[tuple[int, int, range]]:
        """Each argument of each call: where the function's name is, its position and its tokens."""
        for name in self.find("CALL"):
            for position, span in enumerate(self.cursor.items(name.stop)):
                yield name.start, position, span

    def parameter(self, name: int, position: int) -> Call | None:
        callee = self.callee(name)
        if callee is None or position >= len(callee.symbol.parameter_list):
            return None
        return Call(callee, callee.symbol.parameter_list[position])

    def is_pure(self, span: range) -> bool:
        """Whether evaluating it surely changes nothing."""
        for at in span:
            is_call = self.text(at) == "(" and self.text(at - 1) not in _PURE_CALLS
            if self.text(at) in (*ASSIGNMENTS, "new", "{") or (
                is_call and (self.cursor.is_name(at - 1) or self.text(at - 1) in (")", ">"))
            ):
                return False
        return True

    def is_new_name(self, name: str, function: Function) -> bool:
        """Whether a local could have it without hiding anything that the function uses."""
        whole = range(function.head.start, function.body.stop)
        return not (
            any(at in whole for at in self.layout.places.get(name, ()))
            or self.symbols.macros(name, self.step)
            or name in self.layout.overloads
        )

    def line_start(self, at: int) -> int:
        """The offset at which a token's line starts."""
        return self.source.code.rfind("\n", 0, self.source.tokens[at].start) + 1

    def indent(self, at: int) -> str:
        line = self.source.code[self.line_start(at) : self.source.tokens[at].start]
        return line[: len(line) - len(line.lstrip())]

    def has_own_lines(self, span: range) -> bool:
        start, end = self.source.extent(span)
        is_first = not self.source.code[self.line_start(span.start) : start].strip()
        return is_first and self.source.code.startswith("\n", end)

    def follows_comment(self, at: int) -> bool:
        """Whether a comment or a directive stands between this token and the one before it."""
        tokens = self.source.tokens
        return bool(self.source.code[tokens[at - 1].end : tokens[at].start].strip())

    def has_twin(self, at: int, length: int = 1, lines: int = NEAR_LINES) -> bool:
        """Whether these tokens are also on a line nearby. Their author would not get one wrong."""
        tokens, texts = self.source.tokens, self.texts(range(at, at + length))
        starts = self.layout.places[self.text(at)] - {at}
        others = (one for one in starts if self.texts(range(one, one + length)) == texts)
        return any(abs(tokens[one].line - tokens[at].line) <= lines for one in others)

    def line_after(self, last: int, text: str) -> Edit:
        """Adds a line below the token that ends one."""
        end = self.source.tokens[last].end
        return Edit(end, end, f"\n{text}")

    def function_after(self, function: Function, text: str) -> Edit:
        """Adds a definition below another, with the blank lines that this file leaves there."""
        code, end = self.source.code, self.source.extent(function.body)[1]
        gaps = Counter(re.findall(r"\n\}(\n\n+)", code)).most_common(1) or [("\n\n", 0)]
        return Edit(end, end, gaps[0][0] + self.indent(function.head.start) + text)

    def drop(self, span: range) -> Edit:
        """Removes whole lines, and a blank one that they would leave against a brace."""
        start, end = self.source.extent(span)
        if self.text(span.stop) == "}" and not self.follows_comment(span.start):
            return Edit(self.source.tokens[span.start - 1].end, end, "")
        if self.text(span.start - 1) == "{" and not self.follows_comment(span.stop):
            return Edit(self.line_start(span.start), self.line_start(span.stop), "")
        return drop_lines(self.source.code, start, end)


@functools.lru_cache(maxsize=2)
def _bodies(symbols: Symbols, step: Step) -> Bodies:
    return Bodies(symbols, step)
