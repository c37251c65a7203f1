"""A function's body as a list of statements, each in one spelling."""

from collections.abc import Iterator
from typing import NamedTuple

from ...syntax.reader import Node
from ..reading import Region
from .spelling import Speller, Word, texts

OPENS_BLOCK = ("{",)


class Statement(NamedTuple):
    """A simple statement, the head of an `if` or a loop, a label, or one variable's declaration.

    `depth` stands for the braces around it. `block` is the nearest node that holds statements.
    """

    words: list[Word]
    depth: int
    region: Region
    node: Node
    block: Node
    declares: str = ""

    @property
    def key(self) -> tuple[object, ...]:
        return texts(self.words), self.depth, self.region


def body_of(speller: Speller, function: Node) -> list[Statement]:
    """With a constructor's initializers, and less a last `return` that says nothing."""
    body = list(_Body(speller).of_function(function))
    is_main = function.name is not None and speller.program.text(function.name) == "main"
    needless = [("return",), *[("return", "0"), ("return", "EXIT_SUCCESS")] * is_main]
    if body and body[-1].depth == 1 and texts(body[-1].words) in needless:
        body.pop()
    return body


class _Body:
    def __init__(self, speller: Speller) -> None:
        self._speller, self._program = speller, speller.program
        self._text = speller.program.text

    def of_function(self, function: Node) -> Iterator[Statement]:
        start = function.declaration.body_start if function.declaration else None
        at = function.start if start is None else start
        for block in function.children:
            yield from self._one(self._speller.words(range(at, block.start)), 0, function, function)
            yield from self._inside(block, 1)
            at = block.end

    def _inside(self, block: Node, depth: int) -> Iterator[Statement]:
        has_braces = block.form == "block"
        at = block.start + has_braces
        for child in block.children:
            labels = self._speller.words(range(at, child.start))
            yield from self._one(labels, depth, block, block)
            yield from self._of(child, depth, block)
            at = child.end
        yield from self._one(
            self._speller.words(range(at, block.end - has_braces)), depth, block, block
        )

    def _of(self, node: Node, depth: int, block: Node) -> Iterator[Statement]:
        if node.form == "control":
            yield from self._of_control(node, depth, block)
        elif node.form in ("block", "scope"):
            yield from self._one([Word("{", node.start)], depth, node, block)
            yield from self._inside(node, depth + 1)
        elif node.children:
            yield from self._one(self._speller.words(node.own_tokens()), depth, node, block)
            for child in node.children:
                yield from self._of(child, depth + 1, block)
        else:
            yield from self._of_simple(node, depth, block)

    def _of_control(self, node: Node, depth: int, block: Node) -> Iterator[Statement]:
        at = node.start
        for child in node.children:
            yield from self._one(self._head(range(at, child.start)), depth, node, block)
            if child.form == "block":
                yield from self._inside(child, depth + 1)
            else:
                yield from self._of(child, depth + 1, node)
            at = child.end
        yield from self._one(self._speller.words(range(at, node.end)), depth, node, block)

    def _head(self, span: range) -> list[Word]:
        cursor, speller = self._program.cursor, self._speller
        inside = cursor.outermost(span[2:-1]) if self._text(span.start) == "for" else ()
        ends = [at for at in inside if self._text(at) == ";"]
        if len(ends) != 2 or self._text(span[-1]) != ")":
            return speller.words(span)
        step = speller.expression_statement(range(ends[1] + 1, span[-1]))
        return [*speller.words(range(span.start, ends[1] + 1)), *step]

    def _of_simple(self, node: Node, depth: int, block: Node) -> Iterator[Statement]:
        speller, found = self._speller, node.declaration
        span = range(node.start, node.end - (self._text(node.end - 1) == ";"))
        if found and found.declarators and found.stop == span.stop:
            for one in found.declarators:
                words = [*speller.head(found, one), *speller.value(one)]
                name = "" if one.name is None else self._text(one.name)
                yield from self._one(words, depth, node, block, name)
        elif alias := speller.using_alias(span.start, span.stop):
            yield from self._one(alias, depth, node, block, self._text(span.start + 1))
        else:
            yield from self._one(speller.expression_statement(span), depth, node, block)

    def _one(
        self, words: list[Word], depth: int, node: Node, block: Node, declares: str = ""
    ) -> Iterator[Statement]:
        if words:
            region = self._program.region_of(words[0].at)
            yield Statement(words, depth, region, node, block, declares)
