"""What a program declares outside its functions' bodies, one name at a time."""

import functools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...syntax.declarations import Declaration, Tag
from ...syntax.declarators import Declarator
from ...syntax.reader import Node
from ...syntax.words import ACCESS_LABELS
from ..reading import Program
from .spelling import Speller, Word, texts

Kind = Literal["function", "prototype", "variable", "alias", "type", "forward", "using", "other"]
_MAKES_VIRTUAL = frozenset(("virtual", "override", "final"))


class Scope(NamedTuple):
    """`path` has the namespaces and classes around a declaration. `access` is "" outside a class.

    `outermost` is the token where the class or template that holds it begins.
    """

    path: tuple[str, ...] = ()
    access: str = ""
    outermost: int | None = None


@dataclass(eq=False)
class Item:
    """`head` is all of the declaration but its initializer, which is `value`, and its body."""

    kind: Kind
    name: str
    head: list[Word]
    node: Node
    scope: Scope
    region: object
    value: list[Word] = field(default_factory=list)
    declarator: Declarator | None = None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.kind, self.name, self.scope.path, self.region

    @property
    def spelling(self) -> tuple[object, ...]:
        return self.identity, self.scope.access, texts(self.head), texts(self.value)

    @property
    def has_a_place_in_layout(self) -> bool:
        """Whether its place among its class's members decides offsets or the order of a vtable."""
        words = texts(self.head)
        is_field = self.kind in ("variable", "other") and "static" not in words
        is_virtual = not _MAKES_VIRTUAL.isdisjoint(words)
        return bool(self.scope.access) and (is_field or is_virtual or self.name.startswith("<"))


@functools.lru_cache(maxsize=16)
def interface_of(program: Program, imported: frozenset[str]) -> list[Item]:
    return list(_Interface(Speller(program, imported)).of_scope(program.outline.tree, Scope()))


class _Interface:
    def __init__(self, speller: Speller) -> None:
        self._speller, self._program, self._text = speller, speller.program, speller.program.text
        self._unnamed = Counter[tuple[str, ...]]()

    def of_scope(self, node: Node, scope: Scope) -> Iterator[Item]:
        at = node.start
        for child in node.children:
            if child.start > at and self._text(child.start - 2) in ACCESS_LABELS:
                scope = scope._replace(access=self._text(child.start - 2))
            yield from self._of(child, scope)
            at = child.end

    def _of(self, node: Node, scope: Scope) -> Iterator[Item]:
        speller, found = self._speller, node.declaration
        span = range(node.start, node.end - (self._text(node.end - 1) == ";"))
        if node.is_namespace:
            head = texts(speller.words(range(node.start, node.children[0].start - 1)))
            path = (*scope.path, *" ".join(head).replace(" :: ", "\nnamespace ").split("\n"))
            yield from self.of_scope(node.children[0], scope._replace(path=path))
        elif found and (node.form == "function" or found.stop == span.stop):
            yield from self._of_declaration(node, found, scope)
        elif alias := speller.using_alias(span.start, span.stop):
            yield self._item("alias", self._text(span.start + 1), alias, node, scope)
        elif span:
            is_using = self._text(span.start) == "using" and not scope.access
            words = self._speller.template(span)
            yield self._item("using" if is_using else "other", "", words, node, scope)

    def _of_declaration(self, node: Node, found: Declaration, scope: Scope) -> Iterator[Item]:
        type_name = ""
        if found.tag and found.tag.body:
            type_name = self._type_name(found.tag, scope)
            yield from self._of_type(node, found, found.tag, type_name, scope)
        elif not found.declarators:
            words = self._speller.template(range(node.start, found.stop))
            words = [Word("class", w.at) if w.text == "struct" else w for w in words]
            is_forward = found.tag and not found.specifiers and not scope.access
            yield self._item(
                "forward" if is_forward else "other", words[-1].text, words, node, scope
            )
        for one in found.declarators:
            head = self._speller.head(found, one, type_name)
            kind: Kind = "prototype" if one.parameters else "variable"
            if node.form == "function" or head[0].text == "typedef":
                kind = "function" if node.form == "function" else "alias"
            name = "" if one.name is None else self._text(one.name)
            item = self._item(kind, name, head, node, scope)
            item.value, item.declarator = self._speller.value(one), one
            yield item

    def _type_name(self, tag: Tag, scope: Scope) -> str:
        if tag.name is not None:
            return self._text(tag.name)
        self._unnamed[scope.path] += 1
        return f"<unnamed {self._unnamed[scope.path]}>"

    def _of_type(
        self, node: Node, found: Declaration, tag: Tag, name: str, scope: Scope
    ) -> Iterator[Item]:
        speller, keyword = self._speller, self._text(tag.keyword)
        members = next((one for one in node.children if one.start == tag.body.start + 1), None)
        head = speller.template(found.template)
        if not found.declarators:
            head += speller.words(found.specifiers)
        if members is None or members.form != "scope":
            yield self._item("type", name, head + speller.words(found.type), node, scope)
            return
        access = "private" if keyword == "class" else "public"
        head.append(Word("union" if keyword == "union" else "class", tag.keyword))
        title = speller.words(
            range(tag.keyword + 1, tag.bases.start if tag.bases else tag.body.start)
        )
        yield self._item("type", name, [*head, *title, *self._bases(tag, access)], node, scope)
        outermost = node.start if scope.outermost is None else scope.outermost
        path = (*scope.path, " ".join((name, *(w.text for w in title if w.text != ":"))))
        yield from self.of_scope(members, Scope(path, access, outermost))

    def _bases(self, tag: Tag, access: str) -> Iterator[Word]:
        """Each with its access, whether or not that is written."""
        at = tag.bases.start
        while at < tag.bases.stop:
            end = at
            while end < tag.bases.stop and self._text(end) != ",":
                end = max(self._program.cursor.name_end(end, surely=True), end + 1)
            words = self._speller.words(range(at, min(end, tag.bases.stop)))
            yield next((w for w in words if w.text in ACCESS_LABELS), Word(access, at))
            yield from (word for word in words if word.text not in ACCESS_LABELS)
            at = end + 1

    def _item(self, kind: Kind, name: str, head: list[Word], node: Node, scope: Scope) -> Item:
        return Item(kind, name, head, node, scope, self._program.region_of(node.start))
