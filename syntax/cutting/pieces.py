"""A file as pieces: the runs of chunks that can be kept or left out by themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...schemas import Language
from ..cursor import Cursor
from ..declarations import Declaration
from ..reader import Node, Reader
from .chunks import ExpandedFile

BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Callers need the body of such a function: for its type, its value, or to inline it.
_BODY_MATTERS = frozenset(("constexpr", "consteval", "always_inline", "__always_inline__"))
# The words that call a method without naming it.
_CALLED_BY = {
    **dict.fromkeys(("begin", "end"), ("for",)),
    **dict.fromkeys(("lock", "unlock", "try_lock"), ("lock_guard", "unique_lock", "scoped_lock")),
}
_SHAPES_ITS_CLASS = frozenset(("virtual", "override", "final", "friend", "operator", "enum"))
_LONGEST_TABLE, _TABLE_SHOWN = 600, 120


class Function(NamedTuple):
    """A definition that the author wrote. `chunks` and `piece` place it in its file."""

    name: str
    line: int
    lines: int
    tokens: int
    chunks: range
    piece: int


class Omission(NamedTuple):
    """Chunks that `text` can stand for. If not `is_safe`, the rest may no longer compile."""

    chunks: range
    text: str
    is_safe: bool


class Member(NamedTuple):
    """Its class needs it only if the cut has one of `words`."""

    words: tuple[str, ...]
    chunks: range


@dataclass
class Piece:
    """`depth` is the number of namespaces that it opens, less those that it closes.

    `signature` has the words of an operator or a specialization, which no user names.
    """

    chunks: range
    names: set[str] = field(default_factory=set)
    signature: set[str] = field(default_factory=set)
    omissions: list[Omission] = field(default_factory=list)
    optional_members: list[Member] = field(default_factory=list)
    depth: int = 0
    is_using_directive: bool = False
    is_member_definition: bool = False
    defines_type: bool = False


def namespace_key(name: str) -> str:
    """What a namespace is known by, so that only `using namespace` and aliases ask for it."""
    return f"namespace {name}"


class Pieces:
    def __init__(self, file: ExpandedFile, language: Language) -> None:
        self._code, self._chunks = file.code, file.chunks
        self._chunk_of = [at for at, chunk in enumerate(file.chunks) for _ in chunk.expanded]
        self._tokens = [text for chunk in file.chunks for text in chunk.expanded]
        self._cursor = Cursor(self._tokens, language)
        self.pieces: list[Piece] = []
        self.functions: list[Function] = []
        self._add_scope(Reader(self._cursor).read())

    def _add_scope(self, scope: Node) -> None:
        """A namespace is not one piece: its opening, its contents and its closing come in turn."""
        for node in scope.children:
            if not node.is_namespace:
                piece = self._piece_of(node.start, node.end)
                self._describe(node, piece)
                self._look_inside(node, piece, in_template=False)
                continue
            inside = node.children[0]
            opening = self._piece_of(node.start, inside.start)
            opening.depth += 1
            opening.names.update(map(namespace_key, self._tokens[node.start : inside.start]))
            self._add_scope(inside)
            if inside.end < node.end:
                self._piece_of(inside.end, node.end).depth -= 1

    def _piece_of(self, start: int, end: int) -> Piece:
        chunks = self._span(start, end)
        if self.pieces and chunks.start < self.pieces[-1].chunks.stop:  # One macro gave both.
            self.pieces[-1].chunks = range(self.pieces[-1].chunks.start, chunks.stop)
        else:
            self.pieces.append(Piece(chunks))
        return self.pieces[-1]

    def _span(self, start: int, end: int) -> range:
        """The chunks of these tokens, with any macros just before them that expand to nothing."""
        first, chunks = self._chunk_of[start], self._chunks
        while first and not (chunks[first - 1].expanded or chunks[first - 1].directive):
            if BLANK_LINE.search(self._code, chunks[first - 1].end, chunks[first].start):
                break
            first -= 1
        return range(first, self._chunk_of[end - 1] + 1)

    def _describe(self, node: Node, piece: Piece) -> None:
        tokens, found = self._tokens, node.declaration
        piece.defines_type |= any(one.form == "scope" and one.children for one in node.children)
        if tokens[node.start : node.start + 2] == ["using", "namespace"]:
            piece.is_using_directive = True
        elif found and self._defines_member(node, found) and not self._must_be_seen(node, found):
            piece.is_member_definition = not piece.names
        elif not (found and found.template and tokens[found.template[-1]] == "template"):
            names = list(self._declared(node))
            piece.names.update(tokens[at] for at in names)
            piece.names.update(self._inner_names(node))
            is_specialization = any(self._cursor.text(at + 1) == "<" for at in names)
            if is_specialization or any(tokens[at] == "operator" for at in names):
                outer = self._cursor.outermost(range(node.start, node.end))
                head_end = next((at for at in outer if tokens[at] == "{"), node.end)
                piece.signature.update(tokens[node.start : head_end])
                piece.names.discard("operator")

    def _declared(self, node: Node) -> Iterator[int]:
        """The tokens that it may declare. One too many only keeps more of a file."""
        cursor, found = self._cursor, node.declaration
        if not found:  # Such as `using`, `concept`, or an alias of a namespace.
            outer = cursor.outermost(range(node.start, node.end))
            ending = (at for at in outer if cursor.text(at + 1) in ("=", ";", ",", "("))
            yield from filter(cursor.is_name, ending)
            return
        yield from (one.name for one in found.declarators if one.name is not None)
        is_typedef = "typedef" in map(cursor.text, found.specifiers)
        tag = found.tag
        if tag and tag.name is not None and (tag.body or is_typedef or not found.declarators):
            yield tag.name

    def _inner_names(self, node: Node) -> Iterator[str]:
        """Enumerators, an anonymous union's fields, and in C the tags that fields define."""
        tokens, found = self._tokens, node.declaration
        if not (found and (tag := found.tag) and tag.body):
            return
        if tokens[tag.keyword] == "enum":
            yield from (tokens[item.start] for item in self._cursor.items(tag.body.start))
        is_anonymous = tag.name is None and not found.declarators
        for member in _members(node) if self._cursor.language == "c" or is_anonymous else ():
            yield from self._inner_names(member)
            inner = member.declaration and member.declaration.tag
            if is_anonymous:
                yield from (tokens[at] for at in self._declared(member))
            elif inner and inner.body and inner.name is not None:
                yield tokens[inner.name]

    def _defines_member(self, node: Node, found: Declaration) -> bool:
        """Whether it defines a function that a class or a namespace has declared."""
        first = found.declarators[0] if found.declarators else None
        if not (first and first.parameters and first.qualifier):
            return False
        return node.form == "function" or self._cursor.text(first.value.start) == "default"

    def _must_be_seen(self, node: Node, found: Declaration) -> bool:
        is_specialization = self._tokens[node.start : node.start + 3] == ["template", "<", ">"]
        return is_specialization or self._body_matters(node, found)

    def _body_matters(self, node: Node, found: Declaration) -> bool:
        head = self._tokens[node.start : found.body_start or node.end]
        is_deduced = "auto" in map(self._cursor.text, found.type) and "->" not in head
        return is_deduced or head[-1] == "auto" or not _BODY_MATTERS.isdisjoint(head)

    def _look_inside(self, node: Node, piece: Piece, *, in_template: bool) -> None:
        if not (found := node.declaration):
            return
        in_template |= bool(found.template)
        for member in _members(node):
            self._look_inside(member, piece, in_template=in_template)
            if self._cursor.language == "cpp":
                piece.optional_members += filter(None, [self._optional(member)])
        tables = (one.value.start for one in found.declarators if one.value)
        piece.omissions += filter(None, map(self._shortened_table, tables))
        if node.form != "function" or (start := found.body_start) is None:
            return
        chunks, body = self._span(node.start, node.end), self._chunk_of[start]
        if body == chunks[-1]:  # A macro wrote all of it.
            return
        self.functions.append(self._function(node, chunks))
        is_written = self._chunks[body].tokens[0].text == self._tokens[start]
        ends_alone = self._chunks[chunks[-1]].is_only("}")
        if is_written and ends_alone and not self._body_matters(node, found):
            is_old_style = self._tokens[start - 1] == ";"
            text = " {}" if is_old_style or self._defines_member(node, found) else ";"
            piece.omissions.append(Omission(range(body, chunks.stop), text, not in_template))

    def _optional(self, member: Node) -> Member | None:
        """None if the class's layout, construction or operators depend on it."""
        found, chunk_of = member.declaration, self._chunk_of
        ends = (member.start, member.end)
        # One macro may have written it together with other code.
        if member.end == len(chunk_of) or any(chunk_of[at - 1] == chunk_of[at] for at in ends):
            return None
        head_end = (found and found.body_start) or member.end
        outer = self._cursor.outermost(range(member.start, head_end))
        head, chunks = {self._tokens[at] for at in outer}, self._span(*ends)
        if self._tokens[member.start] == "static_assert":
            return Member((), chunks)
        names = [self._tokens[at] for at in self._declared(member)]
        if found and found.declarators:
            is_method = bool(found.type and found.declarators[0].parameters)
            is_optional = is_method or not head.isdisjoint(("static", "typedef"))
        else:
            is_optional, names = bool(found) or {"using", "="} <= head, names[:1]
        if not (names and is_optional and _SHAPES_ITS_CLASS.isdisjoint(head)):
            return None
        return Member((*names, *_CALLED_BY.get(names[0], ())), chunks)

    def _function(self, node: Node, chunks: range) -> Function:
        own = self._chunks[chunks.start : chunks.stop]
        written = frozenset().union(*(chunk.written_words for chunk in own[:4]))
        # One that a macro names, such as a test, goes by the macro's last argument.
        name = self._tokens[node.name or node.start]
        name = name if name in written or name == "operator" else ""
        words = [token.text for token in own[0].tokens if token.kind == "word"] or ["function"]
        line, last_line = own[0].tokens[0].line, own[-1].tokens[-1].line
        size = sum(len(chunk.tokens) for chunk in own)
        piece = len(self.pieces) - 1
        return Function(name or words[-1], line, last_line - line + 1, size, chunks, piece)

    def _shortened_table(self, brace: int) -> Omission | None:
        """All but the first values of a long initializer."""
        if self._tokens[brace] != "{":
            return None
        closing, chunks = self._cursor.bracketed(brace)[-1], self._chunks
        start, last = chunks[self._chunk_of[brace]].start, self._chunk_of[closing]
        if chunks[last].start - start < _LONGEST_TABLE or not chunks[last].is_only("}"):
            return None
        index = brace + 1
        while index < closing:
            at = self._chunk_of[index]
            ends_chunk = self._chunk_of[index + 1] > at and chunks[at].tokens[-1].text == ","
            if self._tokens[index] == "," and ends_chunk and chunks[at].end - start > _TABLE_SHOWN:
                return Omission(range(at + 1, last), " /* ... */", is_safe=False)
            index = self._cursor.skip(index)
        return None


def _members(node: Node) -> list[Node]:
    return [member for child in node.children if child.form == "scope" for member in child.children]
