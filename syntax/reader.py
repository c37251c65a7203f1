"""The one reader of C and C++: any tokens become a tree of scopes, declarations and statements."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from .cursor import Cursor
from .declarations import Declaration, read_declaration
from .declarators import Place
from .words import ACCESS_LABELS, TAGS

Form = Literal["scope", "function", "block", "control", "simple"]

_WITH_CONDITION = ("if", "for", "while", "switch")
_CONTROLS = frozenset((*_WITH_CONDITION, "do", "try"))
# A macro before one of these is a statement of its own, although no semicolon ends it.
_BEGIN_STATEMENT = (
    _CONTROLS | ACCESS_LABELS | {"template", "namespace", "using", "typedef", "return"}
)
_DEEPEST = 100


@dataclass(eq=False)
class Node:
    """The tokens from `start` up to `end`, less any labels before them.

    - A `scope` is the file, or what the braces of a namespace or a class hold.
    - A `function` is a definition. Its children are its body and any handlers.
    - A `block` holds its braces.
    - A `control` is an `if`, a loop, a `switch`, a `try`, or a macro that is used like one.
    - All else is `simple`. Its children are a class's or a namespace's scope, and lambdas' blocks.
    """

    form: Form
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    declaration: Declaration | None = None

    @property
    def name(self) -> int | None:
        """Where a function's name stands."""
        if self.form != "function" or not self.declaration:
            return None
        return self.declaration.declarators[0].name

    @property
    def is_namespace(self) -> bool:
        """`extern "C" { ... }` counts as one."""
        is_plain = self.form == "simple" and not self.declaration
        return is_plain and [child.form for child in self.children] == ["scope"]

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)

    def own_tokens(self) -> Iterator[int]:
        """The places that are in none of its children."""
        at = self.start
        for child in self.children:
            yield from range(at, child.start)
            at = child.end
        yield from range(at, self.end)


class Reader:
    """What it cannot make out, or finds nested too deep, is `simple` and has no `declaration`.

    `declared` has the place of every declared name, where a real parser has told them. It decides
    whether `a * b;` is a declaration. `macro_bodies` has the end of each macro's body that stands
    among the tokens, by its start. Such a body is read as a block with no braces.
    """

    def __init__(
        self,
        cursor: Cursor,
        declared: Container[int] | None = None,
        macro_bodies: Mapping[int, int] | None = None,
    ) -> None:
        self.cursor, self._text = cursor, cursor.text
        self._declared, self._macro_bodies = declared, macro_bodies or {}

    def read(self) -> Node:
        return self._scope(range(len(self.cursor.texts)), "global", 0)

    def block(self, brace: int, depth: int = 0) -> Node:
        end = self.cursor.bracketed(brace).stop
        inside = range(brace + 1, end - (brace in self.cursor.partners))
        return Node("block", brace, end, self._statements(inside, depth))

    def declaration(self, at: int, place: Place) -> Declaration | None:
        found = read_declaration(self.cursor, at, place)
        if found and found.declarators and self._declared is not None and place == "local":
            return found if found.declarators[0].name in self._declared else None
        return found

    def _scope(self, span: range, place: Place, depth: int) -> Node:
        scope, at = Node("scope", span.start, span.stop), span.start
        while at < span.stop:
            if self._text(at) in ACCESS_LABELS and self._text(at + 1) == ":":
                at += 2
                continue
            node = self._macro_body(at, span.stop, depth) or self._namespace(at, span.stop, depth)
            scope.children.append(node or self._simple(at, span.stop, place, depth + 1))
            at = scope.children[-1].end
        return scope

    def _macro_body(self, at: int, stop: int, depth: int) -> Node | None:
        if not at < (end := self._macro_bodies.get(at, at)) <= stop:
            return None
        first = self._statement(at, end, depth + 1)
        return Node("block", at, end, [first, *self._statements(range(first.end, end), depth)])

    def _namespace(self, start: int, stop: int, depth: int) -> Node | None:
        cursor, text = self.cursor, self._text
        brace = start + (text(start) == "inline")
        if text(brace) == "namespace" and not cursor.is_name(brace):
            while text(brace) not in ("{", ";", "=", ""):
                brace = cursor.skip(brace)
        elif text(start) == "extern" and text(start + 1).startswith('"'):
            brace = start + 2
        if brace == start or text(brace) != "{" or brace >= stop or depth > _DEEPEST:
            return None
        scope = self._braced_scope(brace, stop, "global", depth)
        return Node("simple", start, min(scope.end + 1, stop), [scope])

    def _braced_scope(self, brace: int, stop: int, place: Place, depth: int) -> Node:
        closing = min(self.cursor.partners.get(brace, stop), stop)
        return self._scope(range(brace + 1, closing), place, depth + 1)

    def _statements(self, span: range, depth: int) -> list[Node]:
        found, at = [], span.start
        while (at := self._labels_end(at, span.stop)) < span.stop:
            macro = self._macro_body(at, span.stop, depth)
            found.append(macro or self._statement(at, span.stop, depth + 1))
            at = found[-1].end
        return found

    def _labels_end(self, at: int, stop: int) -> int:
        while at < stop and (self._text(at) == "case" or self._is_label(at)):
            while at < stop and self._text(at) != ":":
                at = self.cursor.skip(at)
            at += 1
        return min(at, stop)

    def _is_label(self, at: int) -> bool:
        return self._text(at + 1) == ":" and self._text(at).isidentifier()

    def _statement(self, start: int, stop: int, depth: int) -> Node:
        cursor, word = self.cursor, self._text(start)
        if start >= stop or depth > _DEEPEST:
            return Node("simple", min(start, stop), stop)
        if word == "{" and cursor.bracketed(start).stop <= stop:
            return self.block(start, depth)
        if (body := self._governed(start, stop)) is None:
            return self._simple(start, stop, "local", depth)
        node = Node("control", start, start)

        def take_body(at: int) -> None:
            node.children.append(self._statement(self._labels_end(at, stop), stop, depth + 1))
            node.end = node.children[-1].end

        take_body(body)
        if word == "if" and self._text(node.end) == "else":
            take_body(node.end + 1)
        while word == "try" and self._text(node.end) == "catch" and node.end < stop:
            take_body(cursor.skip(node.end + 1))
        if word == "do":
            end = cursor.skip(node.end + 1)
            node.end = min(end + (self._text(end) == ";"), stop)
        return node

    def _governed(self, start: int, stop: int) -> int | None:
        """Where the statement that a `control` governs begins, if a `control` begins at `start`."""
        cursor, word = self.cursor, self._text(start)
        if not cursor.is_name(start):
            if word in _WITH_CONDITION:
                return cursor.skip(start + 1 + (self._text(start + 1) == "constexpr"))
            return start + 1 if word in _CONTROLS else None
        # A macro: `rep(i, n) sum += i;` or `TRY { ... }`.
        body = cursor.bracket_end(start + 1, "(")
        following = self._text(body) if body < stop else ""
        if body == start + 1:
            is_value = self._text(cursor.skip(body)) in (";", ".")
            return (
                body
                if following == "{" and cursor.looks_like_macro(start) and not is_value
                else None
            )
        is_operator = following in ("and", "or", "xor")
        governs = following == "{" or (following.isidentifier() and not is_operator)
        return body if governs and not self.declaration(body, "local") else None

    def _simple(self, start: int, stop: int, place: Place, depth: int) -> Node:
        cursor, text = self.cursor, self._text
        if start < (end := cursor.macros_end(start)) < stop and cursor.is_name(start):
            opens_linkage = text(end) == "extern" and text(end + 2) == "{"
            if opens_linkage or (text(end) in _BEGIN_STATEMENT and not cursor.is_name(end)):
                return Node("simple", start, end)
        found = self.declaration(start, place) if depth <= _DEEPEST else None
        if found and found.stop > stop:
            found = None
        if found and (function := self._function(start, found, stop, depth)):
            return function
        node, at = Node("simple", start, stop, declaration=found), start
        class_body = found.tag.body if found and found.tag else range(0)
        while at < stop and text(at) not in (";", "}"):
            end = min(cursor.skip(at), stop)
            if at in class_body:
                if found and found.tag and text(found.tag.keyword) != "enum":
                    node.children.append(self._braced_scope(at, stop, "member", depth))
                end = class_body.stop
            elif end > at + 1 and depth <= _DEEPEST:
                node.children += self._inner_blocks(range(at, end), depth)
                if text(at) == "{" and (cursor.is_name(end) or text(end) in _BEGIN_STATEMENT):
                    node.end = end  # A macro opened these braces, and no semicolon follows.
                    return node
            at = end
        node.end = min(at + (text(at) == ";" or at == start), stop)
        return node

    def _function(self, start: int, head: Declaration, stop: int, depth: int) -> Node | None:
        cursor, text = self.cursor, self._text
        if (at := head.body_start) is None:
            return None
        # In `S() : a{1}, b(2) {`, the first braces are a member's value.
        while at < stop and text(at) != ";":
            is_value = cursor.is_name(at - 1) or text(at - 1) in (">", ">>")
            if text(at) == "{" and (at == head.body_start or not is_value):
                break
            at = cursor.skip(at)
        blocks: list[Node] = []
        while text(at) == "{" and cursor.bracketed(at).stop <= stop:
            blocks.append(self.block(at, depth))
            if text(head.body_start or 0) != "try" or text(blocks[-1].end) != "catch":
                break
            at = cursor.skip(blocks[-1].end + 1)
        return Node("function", start, blocks[-1].end, blocks, head) if blocks else None

    def _inner_blocks(self, brackets: range, depth: int) -> list[Node]:
        """The bodies of the lambdas and statement expressions in brackets."""
        blocks, at = [], brackets.start
        while at < brackets.stop:
            if self._text(at) == "{" and self._holds_statements(at, brackets.stop):
                blocks.append(self.block(at, depth))
                at = blocks[-1].end
            else:
                at += 1
        return blocks

    def _holds_statements(self, brace: int, stop: int) -> bool:
        text, braces = self._text, self.cursor.bracketed(brace)
        if braces.stop > stop or text(brace - 1) in TAGS or text(brace - 2) in TAGS:
            return False
        return any(
            text(at) in (";", *_WITH_CONDITION) for at in self.cursor.outermost(braces[1:-1])
        )
