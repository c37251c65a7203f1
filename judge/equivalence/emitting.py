"""Edits that make the compiler emit what it would drop, or fold away, because nothing uses it."""

from collections.abc import Iterator

from ...files.edits import Edit
from ..reading import Program
from .interface import Item, interface_of
from .spelling import texts

_USED = " __attribute__((used)) "


def emitting_functions(program: Program) -> Iterator[Edit]:
    """`-fkeep-inline-functions` would also emit hundreds of the library's."""
    for node in program.functions:
        found = node.declaration
        if found and node not in program.in_templates:
            first = found.declarators[0].span.start
            if found.type or not program.cursor.looks_like_macro(first):
                offset = program.tokens[first].start
                yield Edit(offset, offset, _USED)


def emitting_variables(program: Program) -> Iterator[Edit]:
    """A cut may lack the code that sets a static variable, which then passes for a constant."""
    for item in interface_of(program, frozenset()):
        words = texts(item.head)
        is_own = item.kind == "variable" and not item.scope.access and "extern" not in words
        is_constant = "const" in words and "*" not in words
        if is_own and not is_constant and item.node not in program.in_templates:
            yield emitting(program, item)


def emitting(program: Program, variable: Item) -> Edit:
    """The attribute stands before the initializer, so that it is of this variable alone."""
    offset = program.tokens[variable.head[-1].at].end
    return Edit(offset, offset, _USED)
