"""Moves plain variables to the top of their function, in one order, in both programs.

The order of declarations decides where variables lie on the stack, and so shows in object code.
This changes what neither program means, and the compiler then compares them again.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...files.edits import Edit
from ...syntax.declarations import Declaration, read_declaration
from ...syntax.declarators import Declarator
from ...syntax.reader import Node
from ...syntax.words import BASIC_TYPES, C_LIBRARY_TYPES
from ..reading import Program

_NOT_LOOPS = ("if", "switch", "try")
_CONSTANT_WORDS = ("NULL", "nullptr", "true", "false")


class _Local(NamedTuple):
    """`loops` counts those that it is in: each of their turns makes it anew."""

    found: Declaration
    declarator: Declarator
    scope: range
    loops: int
    is_in_for: bool


def hoisted(
    fixed: Program, theirs: Node, repaired: Program, ours: Node
) -> tuple[list[Edit], list[Edit]]:
    """The edits to the fix's function, and to the repair's."""
    was, now = _Function(fixed, theirs), _Function(repaired, ours)
    names = was.movable() & now.movable()
    unset = set()
    for name in sorted(names):
        fewest_loops = min(one.loops for one in was.locals[name])
        lasts_as_long = all(one.loops <= fewest_loops for one in now.locals[name])
        if not lasts_as_long and not all(one.declarator.value for one in now.locals[name]):
            names.remove(name)  # It may lose a value that the fix keeps from turn to turn.
        elif lasts_as_long and not was.is_initialized(name) and now.has_spare_value(name, was):
            unset.add(name)
    names -= {name for name in names - unset if was.has_list(name) or now.has_list(name)}
    return was.edits(names, set()), now.edits(names, unset)


class _Function:
    def __init__(self, program: Program, node: Node) -> None:
        self._program, self._text, self._node = program, program.text, node
        self._span = range(node.start, node.end)
        self.locals: dict[str, list[_Local]] = defaultdict(list)
        for one in self._declared(node.children[0], 0):
            self.locals[self._name(one)].append(one)

    def movable(self) -> set[str]:
        """The names that mean plain variables of one type wherever they stand."""
        names = set()
        for name, declared in self.locals.items():
            uses = list(self._program.uses_in(self._span, name))
            has_one_meaning = all(sum(at in one.scope for one in declared) == 1 for at in uses)
            is_alike = len({self._declaration(one) for one in declared}) == 1
            if has_one_meaning and is_alike and all(map(self._is_plain, declared)):
                names.add(name)
        return names

    def is_initialized(self, name: str) -> bool:
        return any(one.declarator.value for one in self.locals[name])

    def has_list(self, name: str) -> bool:
        """Whether it has an initializer that no assignment can stand for."""
        values = (one.declarator.value for one in self.locals[name] if one.declarator.value)
        return any(
            self._text(value.start) == "{" or self._text(value.start - 2) != name
            for value in values
        )

    def has_spare_value(self, name: str, other: "_Function") -> bool:
        """A constant in place of no value at all takes nothing from what the fix does."""
        [first, *others] = self.locals[name]
        words = [at for at in first.declarator.value if self._program.tokens[at].kind == "word"]
        is_constant = all(self._text(at) in _CONSTANT_WORDS for at in words)
        is_extra = self.has_list(name) or self._assignments(name) > other._assignments(name)
        return bool(first.declarator.value) and is_constant and is_extra and not others

    def edits(self, names: set[str], unset: set[str]) -> list[Edit]:
        by_statement = defaultdict(list)
        for one in (one for declared in self.locals.values() for one in declared):
            by_statement[one.found].append(one)
        edits, moved = [], set()
        for found, declared in by_statement.items():
            declared.sort(key=lambda one: one.declarator.span.start)
            own = {self._name(one) for one in declared}
            if own & names and (own <= names or not declared[0].is_in_for):
                parts = [self._what_stays(one, names, unset) for one in declared]
                text = (", " if declared[0].is_in_for else "; ").join(filter(None, parts))
                edits.append(
                    Edit(*self._program.extent(range(found.template.start, found.stop)), text)
                )
                moved |= own & names
        top = self._program.tokens[self._node.children[0].start].end
        declarations = (f" {self._declaration(self.locals[name][0])};" for name in sorted(moved))
        return [Edit(top, top, "".join(declarations)), *edits]

    def _what_stays(self, one: _Local, names: set[str], unset: set[str]) -> str:
        name, written = self._name(one), self._program.written
        if name not in names:
            start = range(one.found.template.start, one.found.declarators[0].span.start)
            return f"{written(start)} {written(one.declarator.span)}"
        has_value = one.declarator.value and name not in unset
        return f"{name} = {written(one.declarator.value)}" if has_value else ""

    def _declared(self, node: Node, loops: int) -> Iterator[_Local]:
        """Lambdas and local classes are not entered."""
        if node.form == "control":
            if self._text(node.start) == "for":
                found = read_declaration(self._program.cursor, node.start + 2, "local")
                yield from self._of(found, node.end, loops, is_in_for=True)
            loops += self._text(node.start) not in _NOT_LOOPS
        at = node.start + 1
        for child in node.children:
            if node.form == "block" and child.start > at and "goto" in self._program.names:
                loops += 1  # A label, which a jump may come back to.
            if child.form in ("block", "control"):
                yield from self._declared(child, loops)
            elif node.form == "block" and not child.children:
                yield from self._of(child.declaration, node.end, loops, is_in_for=False)
            at = child.end

    def _of(
        self, found: Declaration | None, end: int, loops: int, *, is_in_for: bool
    ) -> Iterator[_Local]:
        if found and self._text(found.stop) == ";" and not (found.tag and found.tag.body):
            for one in found.declarators:
                yield _Local(found, one, range(one.span.start, end), loops, is_in_for)

    def _name(self, one: _Local) -> str:
        return "" if one.declarator.name is None else self._text(one.declarator.name)

    def _declarator(self, one: _Local) -> list[str]:
        span, value = one.declarator.span, one.declarator.value
        stop = value.start - (self._text(value.start - 1) == "=") if value else span.stop
        return [self._text(at) for at in range(span.start, stop)]

    def _declaration(self, one: _Local) -> str:
        start = range(one.found.template.start, one.found.declarators[0].span.start)
        words = [*map(self._text, start), *self._declarator(one)]
        is_pointer = "*" in words
        return " ".join(word for word in words if word != "const" or is_pointer)

    def _is_plain(self, one: _Local) -> bool:
        """It has no constructor, no static storage, and a size that no variable decides."""
        found, declarator = one.found, self._declarator(one)
        around = (*found.specifiers, *range(found.type.stop, found.declarators[0].span.start))
        is_automatic = {"const", "register"}.issuperset(map(self._text, around))
        has_fixed_size = all(w == self._name(one) or w not in self._variables for w in declarator)
        if one.declarator.parameters or not is_automatic or not has_fixed_size:
            return False
        if not {"&", "&&", "(", "const"}.isdisjoint(declarator):
            return False
        words = [self._text(at) for at in found.type if self._text(at) not in ("std", "::")]
        is_number = all(word in self._number_types for word in words)
        is_trivial = self._program.language == "c" or is_number or declarator[0] == "*"
        return is_trivial and "auto" not in words

    @property
    def _variables(self) -> set[str]:
        return {one.name for one in self._program.outline.variables if not one.is_const}

    @property
    def _number_types(self) -> set[str]:
        """With the program's own names for them, such as `ll`."""
        program, known = self._program, BASIC_TYPES | C_LIBRARY_TYPES
        meanings = {one.name: map(self._text, one.meaning) for one in program.outline.aliases}
        named = {name for name, words in meanings.items() if known.issuperset(words)}
        macros = (one for one in program.macros if known.issuperset(t.text for t in one.body))
        return {*known, *named, *(one.name for one in macros)}

    def _assignments(self, name: str) -> int:
        return sum(self._text(at + 1) == "=" for at in self._program.uses_in(self._span, name))
