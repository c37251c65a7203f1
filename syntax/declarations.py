"""Reads one declaration: its specifiers, its type, and each name that it declares.

No header is read and no macro expanded, so a name is taken for a type or a macro by where it
stands. In `UV_EXTERN uv_loop_t* f(void) NOTHROW;`, the type is `uv_loop_t` and the name is `f`.
"""

from dataclasses import dataclass

from .cursor import CLOSERS, Cursor
from .declarators import (
    Declarator,
    DeclaratorReader,
    Place,
    goes_on,
    last_name,
    opens_declarator,
    requirements_end,
)
from .words import QUALIFIERS, SPECIFIERS, TAGS, TYPE_OPERATORS


@dataclass(frozen=True, slots=True)
class Tag:
    """`struct S : Base { ... }`. `body` holds its braces, and is empty in `struct S *p;`."""

    keyword: int
    name: int | None
    bases: range
    body: range


@dataclass(frozen=True, slots=True)
class Declaration:
    """`template <class T> static const T *a, b;` has the `specifiers` `static const`.

    `specifiers` take in the macros and annotations before the type. A constructor's `type` is
    empty. If a function's body follows, `body_start` is its `{`, or the `:` or `try` before that.
    """

    template: range
    specifiers: range
    type: range
    tag: Tag | None
    declarators: tuple[Declarator, ...]
    body_start: int | None

    @property
    def stop(self) -> int:
        return self.declarators[-1].span.stop if self.declarators else self.type.stop


def read_declaration(cursor: Cursor, start: int, place: Place) -> Declaration | None:
    """The declaration that begins at `start`, or None if something else does."""
    return _DeclarationReader(cursor, place).read(start)


class _DeclarationReader:
    def __init__(self, cursor: Cursor, place: Place) -> None:
        self._cursor, self._text, self._place = cursor, cursor.text, place
        # Each phrase before the name that may be the type, with how likely that is, from 0 to 2.
        self._types: list[tuple[int, range]] = []
        self._tag: Tag | None = None

    def read(self, start: int) -> Declaration | None:
        first = self._templates_end(start)
        at = self._specifiers_end(first)
        if not self._types and self._place in ("local", "parameter"):
            return None
        _, written = max(reversed(self._types), key=lambda one: one[0], default=(0, range(at, at)))
        reader = DeclaratorReader(self._cursor, self._place, written)
        declarators = reader.read(at)
        if not (declarators or self._tag):
            return None
        is_function = declarators and declarators[0].parameters
        body_start = reader.body_start(declarators[0]) if is_function else None
        if body_start is not None:  # In `int f(a, b) int a, b; {`, the `b` is no second declarator.
            declarators = declarators[:1]
        specifiers = range(first, written.start)
        return Declaration(
            range(start, first), specifiers, written, self._tag, tuple(declarators), body_start
        )

    def _templates_end(self, at: int) -> int:
        cursor = self._cursor
        while cursor.language == "cpp" and self._text(at) in ("template", "extern"):
            if self._text(at) == "extern" and self._text(at + 1) != "template":
                break
            at = requirements_end(cursor, cursor.angles_end(at + 1, surely=True))
        return at

    def _specifiers_end(self, at: int) -> int:
        """Where the first declarator begins."""
        cursor = self._cursor
        while True:
            text = self._text(at)
            if cursor.is_name(at) or text == "::":
                end = cursor.name_end(at, surely=self._place != "local")
                if end == at or self._is_declared_name(at, end):
                    return at
                is_macro = end == at + 1 and cursor.looks_like_macro(at)
                if is_macro and not opens_declarator(cursor, end, self._place):
                    end = cursor.bracket_end(end, "(")
                self._types.append((0 if is_macro else 1, range(at, end)))
            elif text in SPECIFIERS or (text.startswith('"') and self._text(at - 1) == "extern"):
                end = at + 1
            elif text in TAGS:
                end = self._read_tag(at)
                self._types.append((2, range(at, end)))
            elif (end := cursor.type_end(at, surely=True)) > at:
                self._types.append((2, range(at, end)))
            elif text in TYPE_OPERATORS:  # `_Atomic int`
                end = at + 1
            elif (end := cursor.annotation_end(at)) == at:
                return at
            at = end

    def _is_declared_name(self, at: int, end: int) -> bool:
        """Whether the name from `at` to `end` is the one declared, and not a type or a macro."""
        cursor, following = self._cursor, self._text(end)
        likeliest = max((rank for rank, _ in self._types[-3:]), default=-1)
        if following == "::":  # `S::~S`, `S::operator+` or `S::*member`
            return True
        if following == "(":
            if opens_declarator(cursor, end, self._place):
                return False
            if end > at + 1 or not cursor.looks_like_macro(at):
                return True
            # `EXPORT(int) f()` goes on with a declaration, and `TEST(a, b) {` does not.
            return not goes_on(cursor, cursor.skip(end), past_macros=likeliest > 0)
        if goes_on(cursor, end, past_macros=likeliest > 0 and not cursor.looks_like_macro(at)):
            return False
        if following in QUALIFIERS or following == "...":
            return False
        has_implicit_int = cursor.language == "c" and self._place == "global"
        return likeliest >= 0 or has_implicit_int

    def _read_tag(self, keyword: int) -> int:
        """Note `struct S` with any body, and give its end."""
        cursor, text = self._cursor, self._text
        at = keyword + 1 + (text(keyword) == "enum" and text(keyword + 1) in ("class", "struct"))
        names: list[range] = []
        while True:
            if (end := cursor.annotation_end(at)) == at:
                if (end := cursor.name_end(at, surely=True)) == at:
                    break
                if (
                    not names
                    and cursor.looks_like_macro(at)
                    and text(cursor.skip(end)).isidentifier()
                ):
                    end = cursor.bracket_end(end, "(")
                if text(at) != "final" or not names:
                    names.append(range(at, end))
            at = end
        brace = at
        if text(at) == ":" and cursor.language == "cpp" and self._place != "parameter":
            while text(brace) not in ("{", ";", *CLOSERS, ""):
                brace = cursor.skip(brace)
        # `class EXPORT S {` defines S, but `struct S one {` and `struct S one;` declare `one`.
        is_plain = all(cursor.looks_like_macro(one.start) for one in names[:-1])
        is_alone = text(brace) == ";" and (
            len(names) == 1 or brace > at or text(keyword) == "class"
        )
        if is_plain and (text(brace) == "{" or is_alone):
            body = cursor.bracketed(brace) if text(brace) == "{" else range(brace, brace)
            name = last_name(cursor, names[-1]) if names else None
            self._tag = Tag(keyword, name, range(min(at + 1, brace), brace), body)
            return body.stop
        end = names[0].stop if names else at
        name = last_name(cursor, names[0]) if names else None
        self._tag = Tag(keyword, name, range(end, end), range(end, end))
        return end
