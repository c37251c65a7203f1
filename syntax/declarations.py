"""Reads one declaration: its specifiers, its type, and each name that it declares.

No header is read and no macro expanded, so a name is taken for a type or a macro by where it
stands. In `UV_EXTERN uv_loop_t* f(void) NOTHROW;`, the type is `uv_loop_t` and the name is `f`.
"""

from dataclasses import dataclass
from typing import Literal

from .cursor import CLOSERS, MARKS, Cursor
from .words import BASIC_TYPES, QUALIFIERS, SPECIFIERS, TAGS, TYPE_OPERATORS

Place = Literal["global", "member", "parameter", "local"]
_AFTER_NAME = frozenset(("=", ";", ",", "(", "[", "{", ":", ")", ""))
_AFTER_PARAMETERS = QUALIFIERS | {"noexcept", "override", "final", "throw", "try", "requires"}
_ENDS_HEAD = frozenset((";", ",", "=", "{", ":", "try", *CLOSERS, ""))
_MOST_IN_OLD_STYLE_HEAD, _DEEPEST_DECLARATOR = 400, 20


@dataclass(frozen=True, slots=True)
class Tag:
    """`struct S : Base { ... }`. `body` holds its braces, and is empty in `struct S *p;`."""

    keyword: int
    name: int | None
    bases: range
    body: range


@dataclass(frozen=True, slots=True)
class Declarator:
    """One of the comma-separated parts after the type: `*p = 0`, or `S::get(int n) const`.

    `name` is `get`, or the word `operator`; `qualifier` is `S::`. Only a function has `parameters`,
    with their brackets. `value` is the initializer, less any `=`.
    """

    span: range
    name: int | None
    qualifier: range
    parameters: range
    value: range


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
        self._is_in_scope = place in ("global", "member")
        # Each phrase before the name that may be the type, with how likely that is, from 0 to 2.
        self._types: list[tuple[int, range]] = []
        self._tag: Tag | None = None

    def read(self, start: int) -> Declaration | None:
        first = self._templates_end(start)
        at = self._specifiers_end(first)
        if not (self._types or self._is_in_scope):
            return None
        declarators = self._declarators(at)
        if not (declarators or self._tag):
            return None
        _, written = max(reversed(self._types), key=lambda one: one[0], default=(0, range(at, at)))
        is_function = len(declarators) == 1 and declarators[0].parameters
        body_start = self._body_start(declarators[0]) if is_function else None
        specifiers = range(first, written.start)
        return Declaration(
            range(start, first), specifiers, written, self._tag, tuple(declarators), body_start
        )

    def _templates_end(self, at: int) -> int:
        cursor = self._cursor
        while cursor.language == "cpp" and self._text(at) in ("template", "extern"):
            if self._text(at) == "extern" and self._text(at + 1) != "template":
                break
            at = self._requirements_end(cursor.angles_end(at + 1, surely=True))
        return at

    def _requirements_end(self, at: int) -> int:
        """`requires A<T> && (B<T> || C)`, or `requires requires (T x) { ... }`."""
        cursor, joiners = self._cursor, ("requires",)
        while self._text(at) in joiners and cursor.language == "cpp":
            if self._text(at := at + 1) == "requires":
                at = cursor.bracket_end(cursor.bracket_end(at + 1, "("), "{")
            else:
                at = max(cursor.name_end(at, surely=True), cursor.skip(at))
            joiners = ("&&", "||")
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
                if is_macro and not self._opens_declarator(end):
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
            if self._opens_declarator(end):
                return False
            if end > at + 1 or not cursor.looks_like_macro(at):
                return True
            # `EXPORT(int) f()` goes on with a declaration, and `TEST(a, b) {` does not.
            return not self._goes_on(cursor.skip(end), past_macros=likeliest > 0)
        if self._goes_on(end, past_macros=likeliest > 0 and not cursor.looks_like_macro(at)):
            return False
        if following in QUALIFIERS or following == "...":
            return False
        has_implicit_int = cursor.language == "c" and self._place == "global"
        return likeliest >= 0 or has_implicit_int

    def _goes_on(self, at: int, *, past_macros: bool) -> bool:
        """Whether a type or a name is still to come. Macros may also trail a declaration."""
        cursor = self._cursor
        while (end := cursor.macros_end(at) if past_macros else cursor.annotation_end(at)) > at:
            at = end
        text = self._text(at)
        return text in (*MARKS, "~") or (text.isidentifier() and text not in _AFTER_PARAMETERS)

    def _opens_declarator(self, at: int) -> bool:
        """Whether this is the first bracket of `(*f)(int)`, `(&a)[9]` or `(f)(int)`."""
        cursor = self._cursor
        if self._text(at) != "(" or self._text(cursor.skip(at)) not in ("(", "["):
            return False
        inner = cursor.name_end(at + 1)
        if self._text(inner) == ")":
            return self._place != "local" and inner > at + 1 and self._text(inner + 1) == "("
        has_prefix = self._text(inner) == "::" or cursor.looks_like_macro(at + 1)
        return self._text(inner + (self._text(inner) == "::") if has_prefix else at + 1) in MARKS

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

    def _declarators(self, at: int) -> list[Declarator]:
        if bound := self._structured_binding(at):
            return bound
        found: list[Declarator] = []
        while one := self._declarator(at):
            found.append(one)
            if self._place == "parameter" or self._text(one.span.stop) != ",":
                break
            at = one.span.stop + 1
        return found

    def _structured_binding(self, at: int) -> list[Declarator]:
        """`auto &[key, value]` declares each name in its brackets."""
        cursor, opening = self._cursor, self._cursor.marks_end(at)
        if (
            self._text(opening) != "["
            or not self._types
            or self._text(self._types[-1][1].start) != "auto"
        ):
            return []
        names = [one.start for one in cursor.items(opening) if cursor.is_name(one.start)]
        return [Declarator(range(n, n + 1), n, range(n, n), range(0), range(0)) for n in names]

    def _declarator(self, start: int, depth: int = 0) -> Declarator | None:
        cursor, text = self._cursor, self._text
        at = self._marks_end(start)
        if self._opens_declarator(at) and depth < _DEEPEST_DECLARATOR:
            if not (inner := self._declarator(at + 1, depth + 1)):
                return None
            name, qualifier, parameters = inner.name, inner.qualifier, inner.parameters
            end, can_be_function = cursor.skip(at), qualifier.start == at + 1
        else:
            name, end = self._name(at)
            qualifier, parameters = range(at, at if name is None else name), range(end, end)
            if text(qualifier.stop - 1) == "~":
                qualifier = qualifier[:-1]
            can_be_function = name is not None
        if name is None and self._place != "parameter":
            return None
        if (
            can_be_function
            and text(end + 1) == text(end + 2) == "("
            and cursor.looks_like_macro(end)
        ):
            parameters, end = cursor.bracketed(end + 2), cursor.skip(end + 1)  # `f OF((int n))`
        elif can_be_function and text(end) == "(" and self._holds_parameters(end):
            parameters = cursor.bracketed(end)
            end = parameters.stop
        elif text(cursor.macros_end(end)) not in _AFTER_NAME:
            return None
        if not (parameters or self._types or cursor.language == "c"):
            return None
        value = self._function_value(end) if parameters else self._value(end)
        is_condition = text(start) == "&&" and self._place == "local"  # `ok && f();`
        if is_condition and text(end) not in ("=", "{", ":"):
            return None
        return Declarator(range(start, value.stop), name, qualifier, parameters, value)

    def _marks_end(self, at: int) -> int:
        """The `* const`, `S::*`, `...` and macros before a name."""
        cursor, text = self._cursor, self._text
        while True:
            if (
                text(at) in MARKS
                or text(at) == "..."
                or (text(at) in QUALIFIERS and not cursor.is_name(at))
            ) or (cursor.looks_like_macro(at) and self._goes_on(at + 1, past_macros=True)):
                at += 1
            elif (end := cursor.annotation_end(at)) > at:
                at = end
            elif text(end := cursor.name_end(at)) == "::" and text(end + 1) == "*":
                at = end + 2
            else:
                return at

    def _name(self, at: int) -> tuple[int | None, int]:
        """The place of the declared name, and its end, which takes in an operator's signs."""
        cursor, text = self._cursor, self._text
        end = cursor.name_end(at, surely=self._is_in_scope)
        special = end + (text(end) == "::")
        if cursor.language == "cpp" and (end == at or special > end):
            if text(special) == "~" and cursor.is_name(special + 1):
                return special + 1, special + 2
            if text(special) == "operator":
                end = cursor.skip(special + 1)
                while text(end) not in ("(", ";", "{", ""):
                    end += 1
                return special, min(end, len(cursor.texts))
        return (last_name(cursor, range(at, end)) if end > at else None), end

    def _holds_parameters(self, opening: int) -> bool:
        """Tells the function `int f(int n);` from the variable `vector<int> v(n);`."""
        cursor, text, first = self._cursor, self._text, opening + 1
        if self._place == "parameter":
            return False
        if cursor.language == "c" or self._place == "member" or not self._types:
            return True
        if text(cursor.skip(opening)) not in (";", ",", ")") or text(first) in (
            ")",
            "...",
            *SPECIFIERS,
            *TAGS,
        ):
            return True
        end = cursor.type_end(first)
        if end == first or text(end) in ("(", "{"):
            return cursor.annotation_end(first) > first or self._opens_declarator(end)
        if text(first) in BASIC_TYPES or text(end) in QUALIFIERS or cursor.is_name(end):
            return True
        if self._place == "local":
            return False
        word, returns_nothing = text(end - 1), text(self._types[-1][1].start) == "void"
        is_type_name = word.endswith(("_t", ">")) or (word[0].isupper() and not word.isupper())
        is_marked = text(end) in MARKS and not text(cursor.marks_end(end))[:1].isdigit()
        return returns_nothing or is_marked or (is_type_name and text(end) in (",", ")"))

    def _value(self, at: int) -> range:
        """A variable's initializer, which ends its declarator. Sizes and macros come before it."""
        cursor, text = self._cursor, self._text
        is_pointer_to_function = text(at - 1) == ")"
        while text(at) not in _ENDS_HEAD and (text(at) != "(" or is_pointer_to_function):
            at = max(cursor.macros_end(at), cursor.skip(at))
        if text(at) in ("(", "{"):
            return cursor.bracketed(at)
        if text(at) == "=":
            return range(at + 1, cursor.expression_end(at + 1))
        is_bit_field = text(at) == ":" and self._place == "member"
        end = cursor.expression_end(at) if is_bit_field else at
        return range(end, end)

    def _function_value(self, at: int) -> range:
        """The `0` or `default` after `=`. Qualifiers, macros and a trailing type come before it."""
        cursor, text = self._cursor, self._text
        while text(at) not in _ENDS_HEAD:
            at = max(self._requirements_end(at), cursor.name_end(at, surely=True), cursor.skip(at))
        at = min(at, len(cursor.texts))
        return range(at + 1, cursor.expression_end(at + 1)) if text(at) == "=" else range(at, at)

    def _body_start(self, function: Declarator) -> int | None:
        cursor, text, parameters = self._cursor, self._text, function.parameters
        if text(function.span.stop) in ("{", ":", "try") and not function.value:
            return function.span.stop
        # The old style declares parameters after their list: `int f(a, b) int a, b; {`.
        has_only_names = all(map(cursor.is_name, parameters[1:-1:2]))
        if cursor.language == "c" and has_only_names and text(parameters.stop).isidentifier():
            rest = range(parameters.stop, parameters.stop + _MOST_IN_OLD_STYLE_HEAD)
            brace = next((at for at in rest if text(at) in ("{", "=", "")), rest.stop)
            if text(brace) == "{" and text(brace - 1) == ";":
                return brace
        return None


def last_name(cursor: Cursor, qualified: range) -> int:
    """The `c` of `a<int>::b::c<d>`."""
    at = name = qualified.start
    while at < qualified.stop:
        name = at if cursor.is_name(at) else name
        at = max(cursor.angles_end(at, surely=True), cursor.skip(at))
    return name
