"""Reads what follows the type in a declaration: `*p = 0`, `(*table[2])(void)`, `S::get() const`."""

from dataclasses import dataclass
from typing import Literal

from .cursor import CLOSERS, MARKS, Cursor
from .words import BASIC_TYPES, QUALIFIERS, SPECIFIERS, TAGS

Place = Literal["global", "member", "parameter", "local"]
_AFTER_NAME = frozenset(("=", ";", ",", "(", "[", "{", ":", ")", ""))
_AFTER_PARAMETERS = QUALIFIERS | {"noexcept", "override", "final", "throw", "try", "requires"}
_ENDS_HEAD = frozenset((";", ",", "=", "{", ":", "try", *CLOSERS, ""))
_MOST_IN_OLD_STYLE_HEAD, _DEEPEST_DECLARATOR = 400, 20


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


class DeclaratorReader:
    """For one declaration, whose type is `written`. A constructor's is empty."""

    def __init__(self, cursor: Cursor, place: Place, written: range) -> None:
        self._cursor, self._text, self._place, self._type = cursor, cursor.text, place, written
        self._is_in_scope = place in ("global", "member")

    def read(self, at: int) -> list[Declarator]:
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
        if self._text(opening) != "[" or not self._type or self._text(self._type.start) != "auto":
            return []
        names = [one.start for one in cursor.items(opening) if cursor.is_name(one.start)]
        return [Declarator(range(n, n + 1), n, range(n, n), range(0), range(0)) for n in names]

    def _declarator(self, start: int, depth: int = 0) -> Declarator | None:
        cursor, text = self._cursor, self._text
        at = self._marks_end(start)
        if opens_declarator(cursor, at, self._place) and depth < _DEEPEST_DECLARATOR:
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
        if not (parameters or self._type or cursor.language == "c"):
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
            ) or (cursor.looks_like_macro(at) and goes_on(cursor, at + 1, past_macros=True)):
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
        if cursor.language == "c" or self._place == "member" or not self._type:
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
            return cursor.annotation_end(first) > first or opens_declarator(
                cursor, end, self._place
            )
        if text(first) in BASIC_TYPES or text(end) in QUALIFIERS or cursor.is_name(end):
            return True
        if self._place == "local":
            return False
        word, returns_nothing = text(end - 1), text(self._type.start) == "void"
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
            at = max(
                requirements_end(cursor, at), cursor.name_end(at, surely=True), cursor.skip(at)
            )
        at = min(at, len(cursor.texts))
        return range(at + 1, cursor.expression_end(at + 1)) if text(at) == "=" else range(at, at)

    def body_start(self, function: Declarator) -> int | None:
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


def requirements_end(cursor: Cursor, at: int) -> int:
    """`requires A<T> && (B<T> || C)`, or `requires requires (T x) { ... }`."""
    joiners: tuple[str, ...] = ("requires",)
    while cursor.text(at) in joiners and cursor.language == "cpp":
        if cursor.text(at := at + 1) == "requires":
            at = cursor.bracket_end(cursor.bracket_end(at + 1, "("), "{")
        else:
            at = max(cursor.name_end(at, surely=True), cursor.skip(at))
        joiners = ("&&", "||")
    return at


def goes_on(cursor: Cursor, at: int, *, past_macros: bool) -> bool:
    """Whether a type or a name is still to come. Macros may also trail a declaration."""
    while (end := cursor.macros_end(at) if past_macros else cursor.annotation_end(at)) > at:
        at = end
    text = cursor.text(at)
    return text in (*MARKS, "~") or (text.isidentifier() and text not in _AFTER_PARAMETERS)


def opens_declarator(cursor: Cursor, at: int, place: Place) -> bool:
    """Whether this is the first bracket of `(*f)(int)`, `(&a)[9]` or `(f)(int)`."""
    if cursor.text(at) != "(" or cursor.text(cursor.skip(at)) not in ("(", "["):
        return False
    inner = cursor.name_end(at + 1)
    if cursor.text(inner) == ")":
        return place != "local" and inner > at + 1 and cursor.text(inner + 1) == "("
    has_prefix = cursor.text(inner) == "::" or cursor.looks_like_macro(at + 1)
    return cursor.text(inner + (cursor.text(inner) == "::") if has_prefix else at + 1) in MARKS


def last_name(cursor: Cursor, qualified: range) -> int:
    """The `c` of `a<int>::b::c<d>`."""
    at = name = qualified.start
    while at < qualified.stop:
        name = at if cursor.is_name(at) else name
        at = max(cursor.angles_end(at, surely=True), cursor.skip(at))
    return name
