"""A program as it is written, read once for all the questions that the judge asks of it."""

import functools
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from rapidfuzz.distance import Indel

from ..schemas import Language
from ..syntax import Source, code_tokens
from ..syntax.directives import BRANCHING, INCLUDING, OPENING, Directive
from ..syntax.outline import Outline
from ..syntax.reader import Node, Reader

# The branches of `#if` that a place is in, and the number of pragmas and the like above it.
Region = tuple[tuple[int, ...], int]
_SIMILAR_LINE, _LONG = 0.7, 10_000


class Program(Source):
    """No macro is expanded, so it holds what a build leaves out as well as what it compiles."""

    @cached_property
    def outline(self) -> Outline:
        """Without pycparser, which is slow, and would read two versions in different ways."""
        return Outline(Reader(self.cursor), self.macros)

    @cached_property
    def names(self) -> Counter[str]:
        """Every word, those of directives too."""
        return Counter(token.text for token in code_tokens(self.code) if token.kind == "word")

    @cached_property
    def has_main(self) -> bool:
        return any(one.name == "main" and one.body for one in self.outline.functions)

    @cached_property
    def functions(self) -> list[Node]:
        return [node for node in self.outline.tree.walk() if node.form == "function"]

    @cached_property
    def in_templates(self) -> set[Node]:
        """The nodes whose meaning depends on the types that they are used with."""
        found = set[Node]()
        for node in self.outline.tree.walk():
            if node not in found and self._is_template(node):
                found.update(node.walk())
        return found

    @cached_property
    def placed_directives(self) -> list[Directive]:
        """Those whose place in the code matters: all but `#include` and `#define`."""
        return [one for one in self.directives if one.name not in ("", "define", *INCLUDING)]

    def region(self, offset: int) -> Region:
        starts, regions = self._regions
        return regions[bisect_right(starts, offset)]

    def region_of(self, token: int) -> Region:
        return self.region(self.tokens[min(token, len(self.tokens) - 1)].start)

    def line_at(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def line_text(self, offset: int) -> str:
        """The line that holds a place, without its white space."""
        return self.squeezed_lines[self.line_at(offset) - 1]

    @cached_property
    def squeezed_lines(self) -> list[str]:
        return ["".join(line.split()) for line in self.code.split("\n")]

    def shows(self, other: "Program", offset: int) -> bool:
        """Whether it has the line of `other` that holds a place, whole or with a mistake in it."""
        line = other.line_text(offset)
        own = Counter(self.squeezed_lines) - Counter(other.squeezed_lines)
        return line in self.squeezed_lines or any(
            Indel.normalized_similarity(line, one) >= _SIMILAR_LINE for one in own
        )

    def uses_in(self, span: range, name: str) -> Iterator[int]:
        """The places of a name, other than as a member of something."""
        text = self.text
        return (at for at in span if text(at) == name and text(at - 1) not in (".", "->", "::"))

    @cached_property
    def _regions(self) -> tuple[list[int], list[Region]]:
        branches: tuple[int, ...] = ()
        others, regions = 0, list[Region]([((), 0)])
        for number, directive in enumerate(self.placed_directives):
            if directive.name in OPENING:
                branches = (*branches, number)
            elif directive.name in BRANCHING:
                branches = (*branches[:-1], number)
            elif directive.name == "endif":
                branches = branches[:-1]
            else:
                others += 1
            regions.append((branches, others))
        return [one.end for one in self.placed_directives], regions

    def _is_template(self, node: Node) -> bool:
        if node.form == "scope":
            return False
        if self.text(node.start) == "template":
            return self.text(node.start + 2) != ">"
        found = node.declaration
        parameters = found.declarators[0].parameters if found and found.declarators else ()
        return self.language == "cpp" and "auto" in map(self.text, parameters)


_read_short, _read_long = (functools.lru_cache(size)(Program) for size in (256, 12))


def read_program(code: str, language: Language) -> Program:
    """A program takes about a hundred times the memory of its text, so few long ones are kept."""
    return (_read_short if len(code) < _LONG else _read_long)(code, language)
