"""A file as pieces: the runs of chunks that can be kept or left out by themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ...schemas import Language
from ..words import TAGS
from .chunks import ExpandedFile
from .declarations import Declaration, Declarations

BLANK_LINE = re.compile(r"\n[ \t]*\n")
# Callers need the body of such a function: for its type, its value, or to inline it.
_BODY_MATTERS = frozenset(("constexpr", "consteval", "always_inline", "__always_inline__"))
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


@dataclass
class Piece:
    """`depth` is the number of namespaces that it opens, less those that it closes.

    `signature` has the words of an operator or a specialization, which no user names.
    """

    chunks: range
    names: set[str] = field(default_factory=set)
    signature: set[str] = field(default_factory=set)
    omissions: list[Omission] = field(default_factory=list)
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
        self._parser = Declarations(self._tokens, language)
        self.pieces: list[Piece] = []
        self.functions: list[Function] = []
        for found in self._parser.between(0, len(self._tokens)):
            chunks = self._span(found)
            if self.pieces and chunks.start < self.pieces[-1].chunks.stop:  # One macro gave both.
                self.pieces[-1].chunks = range(self.pieces[-1].chunks.start, chunks.stop)
            else:
                self.pieces.append(Piece(chunks))
            self._describe(found, self.pieces[-1])
            self._look_inside(found, self.pieces[-1], in_template=False)

    def _span(self, found: Declaration) -> range:
        """Its chunks, with macros just before it that expand to nothing."""
        first, chunks = self._chunk_of[found.first], self._chunks
        while first and not (chunks[first - 1].expanded or chunks[first - 1].directive):
            if BLANK_LINE.search(self._code, chunks[first - 1].end, chunks[first].start):
                break
            first -= 1
        return range(first, self._chunk_of[found.last] + 1)

    def _describe(self, found: Declaration, piece: Piece) -> None:
        tokens = self._tokens
        outer = [tokens[index] for index in found.outer]
        names = list(self._parser.names(found))
        piece.defines_type |= bool(found.members)
        if found.kind in ("opening", "closing"):
            piece.depth += 1 if found.kind == "opening" else -1
            piece.names.update(map(namespace_key, outer))
        elif outer[:2] == ["using", "namespace"]:
            piece.is_using_directive = True
        elif self._is_qualified(found) and not self._must_be_seen(found):
            piece.is_member_definition = not piece.names
        elif "template" not in outer[:2] or "<" in tokens[found.first + 1 : found.first + 3]:
            piece.names.update(tokens[index] for index in names)
            piece.names.update(self._inner_names(found))
            is_specialization = any(self._parser.text(index + 1) == "<" for index in names)
            if "operator" in outer or is_specialization:
                braces = (index for index in found.outer if tokens[index] == "{")
                piece.signature.update(tokens[found.first : next(braces, found.last)])

    def _inner_names(self, found: Declaration) -> Iterator[str]:
        """Enumerators, and in C the tags that a struct's members give to the whole file."""
        yield from found.enumerators
        is_anonymous = [self._tokens[index] for index in found.outer[-2:]] == ["union", "{"]
        for member in found.members if self._parser.language == "c" or is_anonymous else ():
            yield from self._inner_names(member)
            for index in self._parser.names(member):
                if is_anonymous or self._tokens[index - 1] in TAGS:
                    yield self._tokens[index]

    def _name_start(self, found: Declaration) -> int:
        """The place in `outer` of a function's own name, or of its `operator` or `~`."""
        outer = [self._tokens[index] for index in found.outer]
        if "operator" in outer:
            return outer.index("operator")
        place = found.outer.index(found.parameters or 0) - 1
        return place - (outer[place - 1] == "~")

    def _is_qualified(self, found: Declaration) -> bool:
        """Whether it defines a function that a class or a namespace has declared."""
        is_defaulted = self._tokens[found.last - 2 : found.last] == ["=", "default"]
        is_definition = found.parameters and (found.kind == "function" or is_defaulted)
        if not is_definition or (place := self._name_start(found)) < 1:
            return False
        return self._tokens[found.outer[place - 1]] == "::"

    def _must_be_seen(self, found: Declaration) -> bool:
        head = self._tokens[found.first : found.body or found.last]
        return head[:3] == ["template", "<", ">"] or self._body_matters(found)

    def _body_matters(self, found: Declaration) -> bool:
        head = self._tokens[found.first : found.body or found.last]
        before = self._tokens[found.first : found.parameters]
        is_deduced = ("auto" in before and "->" not in head) or head[-1] == "auto"
        return is_deduced or not _BODY_MATTERS.isdisjoint(head)

    def _look_inside(self, found: Declaration, piece: Piece, *, in_template: bool) -> None:
        in_template |= self._tokens[found.first] == "template"
        for member in found.members:
            self._look_inside(member, piece, in_template=in_template)
        piece.omissions += filter(None, map(self._shortened_table, found.initializers))
        if found.body is None:
            return
        chunks, body = self._span(found), self._chunk_of[found.body]
        if body == chunks[-1]:  # A macro wrote all of it.
            return
        self.functions.append(self._function(found, chunks))
        is_written = self._chunks[body].tokens[0].text == self._tokens[found.body]
        if is_written and self._chunks[chunks[-1]].is_only("}") and not self._body_matters(found):
            needs_body = found.is_old_style or self._is_qualified(found)
            text = " {}" if needs_body else ";"
            piece.omissions.append(Omission(range(body, chunks.stop), text, not in_template))

    def _function(self, found: Declaration, chunks: range) -> Function:
        own = self._chunks[chunks.start : chunks.stop]
        written = frozenset().union(*(chunk.written_words for chunk in own[:4]))
        names = [self._tokens[index] for index in self._parser.names(found)]
        is_operator = any(self._tokens[index] == "operator" for index in found.outer)
        # One that a macro names, such as a test, goes by the macro's last argument.
        name = "operator" if is_operator else next((one for one in names if one in written), None)
        words = [token.text for token in own[0].tokens if token.kind == "word"] or ["function"]
        line, last_line = own[0].tokens[0].line, own[-1].tokens[-1].line
        size = sum(len(chunk.tokens) for chunk in own)
        piece = len(self.pieces) - 1
        return Function(name or words[-1], line, last_line - line + 1, size, chunks, piece)

    def _shortened_table(self, brace: int) -> Omission | None:
        """All but the first values of a long initializer."""
        closing, chunks = self._parser.partner[brace], self._chunks
        start, last = chunks[self._chunk_of[brace]].start, self._chunk_of[closing]
        if chunks[last].start - start < _LONGEST_TABLE or not chunks[last].is_only("}"):
            return None
        index = brace + 1
        while index < closing:
            at = self._chunk_of[index]
            ends_chunk = self._chunk_of[index + 1] > at and chunks[at].tokens[-1].text == ","
            if self._tokens[index] == "," and ends_chunk and chunks[at].end - start > _TABLE_SHOWN:
                return Omission(range(at + 1, last), " /* ... */", is_safe=False)
            index = self._parser.partner.get(index, index) + 1
        return None
