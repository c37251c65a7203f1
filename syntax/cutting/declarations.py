"""Finds the declarations in preprocessed tokens by their brackets, knowing no type."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...schemas import Language
from ..words import BASIC_TYPES, C_KEYWORDS, CPP_KEYWORDS, TAGS

Kind = Literal["opening", "closing", "function", "other"]
_ANNOTATIONS = frozenset(
    """__attribute__ __attribute __declspec alignas _Alignas decltype typeof __typeof __typeof__
    asm __asm __asm__ noexcept throw explicit requires _Atomic static_assert
    _Static_assert""".split()  # noqa: SIM905
)
_AFTER_NAME = frozenset("([=,;{:") | _ANNOTATIONS | {"final"}
_ACCESS = ("public", "protected", "private")
_MOST_NESTING = 50


@dataclass
class Declaration:
    """Numbers are indexes of tokens.

    `outer` are the tokens that are in no bracket, initializer or list of bases. A function's
    `body` starts at its `{`, or at the `:` or `try` before that.
    """

    first: int
    last: int = 0
    kind: Kind = "other"
    outer: list[int] = field(default_factory=list)
    parameters: int | None = None
    body: int | None = None
    is_old_style: bool = False
    members: list["Declaration"] = field(default_factory=list)
    enumerators: list[str] = field(default_factory=list)
    initializers: list[int] = field(default_factory=list)


class Declarations:
    def __init__(self, tokens: Sequence[str], language: Language) -> None:
        self.tokens, self.language = tokens, language
        keywords = C_KEYWORDS if language == "c" else CPP_KEYWORDS
        self._reserved = keywords | BASIC_TYPES | _ANNOTATIONS
        self.partner: dict[int, int] = {}
        waiting = []
        for index, text in enumerate(tokens):
            if text in "([{":
                waiting.append(index)
            elif text in ")]}" and waiting:
                self.partner[waiting.pop()] = index
        self.partner |= dict.fromkeys(waiting, len(tokens) - 1)

    def text(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def is_name(self, index: int) -> bool:
        return self.text(index).isidentifier() and self.tokens[index] not in self._reserved

    def between(self, start: int, stop: int, nesting: int = 0) -> Iterator[Declaration]:
        """A namespace is not one declaration: its opening, contents and closing come in turn."""
        while start < stop and nesting < _MOST_NESTING:
            found = Declaration(start)
            found.last = min(self._read(found, stop, nesting), stop - 1)
            yield found
            start = found.last + 1

    def names(self, found: Declaration) -> Iterator[int]:
        """The tokens that it may declare. One too many only keeps more of a file."""
        texts = [self.tokens[index] for index in found.outer]
        for place, index in enumerate(found.outer):
            before, after = texts[place - 1] if place else "", texts[place + 1 : place + 2]
            if self.is_name(index):
                if not after or after[0] in _AFTER_NAME or (before in TAGS and "typedef" in texts):
                    yield index
            elif texts[place] == "(" and self.text(self.partner[index] + 1) in ("(", "["):
                inside = range(index + 1, self.partner[index])  # As in `int (*name)(void)`.
                named = (one for one in inside if self.text(one + 1) in ("(", ")", "["))
                if (name := next(filter(self.is_name, named), None)) is not None:
                    yield name

    def _read(self, found: Declaration, stop: int, nesting: int) -> int:
        """Fill in `found`, and give its last token."""
        tokens, index = self.tokens, found.first
        if tokens[index] == "}":
            found.kind = "closing"
            return index
        if tokens[index] in _ACCESS and self.text(index + 1) == ":" and self.language == "cpp":
            return index + 1
        while index < stop and (text := tokens[index]) != ";":
            if text == "}":
                return index - 1
            if text == "<" and self.text(index - 1).isidentifier():
                index = self._after_angles(index, stop)
                continue
            found.outer.append(index)
            if text == "operator" and self.language == "cpp":
                index += 2
                while index < stop and tokens[index] not in ("(", ";"):
                    index += 1
                continue
            if text == "=":
                index = self._after_initializer(found, index, stop)
                continue
            if text in ("{", ":", "try") and found.parameters and not self._is_requirement(index):
                if (last := self._function_end(index, stop)) is not None:
                    found.kind, found.body = "function", index
                    return last
            elif text == ":" and self._tag(found):
                while index + 1 < stop and tokens[index + 1] not in ("{", ";"):
                    index = self.partner.get(index + 1, index + 1)
            elif text == "{":
                if self._opens_scope(found):
                    found.kind = "opening"
                    return index
                self._read_braces(found, index, nesting)
            elif text == "(" and self.text(index - 1) not in _ANNOTATIONS:
                found.parameters = found.parameters or index
                if body := self._old_style_body(index, stop):
                    found.is_old_style, index = True, body
                    continue
            index = self.partner.get(index, index) + 1
        return index

    def _tag(self, found: Declaration) -> str | None:
        return next((self.tokens[one] for one in found.outer if self.tokens[one] in TAGS), None)

    def _opens_scope(self, found: Declaration) -> bool:
        texts = [self.tokens[index] for index in found.outer]
        is_linkage = texts[-3:-2] == ["extern"] and texts[-2].startswith('"')
        return self.language == "cpp" and (is_linkage or "namespace" in texts)

    def _read_braces(self, found: Declaration, brace: int, nesting: int) -> None:
        is_first = sum(self.tokens[index] == "{" for index in found.outer) == 1
        tag, inside = self._tag(found), range(brace + 1, self.partner[brace])
        if tag == "enum" and is_first:
            starts = (index for index in inside if self.tokens[index - 1] in ("{", ","))
            found.enumerators = [self.tokens[index] for index in filter(self.is_name, starts)]
        elif tag and is_first:
            found.members = list(self.between(inside.start, inside.stop, nesting + 1))
        else:
            found.initializers.append(brace)

    def _after_initializer(self, found: Declaration, index: int, stop: int) -> int:
        if self.text(index + 1) == "{":
            found.initializers.append(index + 1)
        while index < stop and self.tokens[index] not in (",", ";", "}"):
            index = self.partner.get(index, index) + 1
        return index

    def _after_angles(self, opening: int, stop: int) -> int:
        """The token after a template's arguments, or after `<` alone if it opens none."""
        index, depth = opening, 0
        while index < stop and (text := self.tokens[index]) not in (";", "}"):
            is_opening = text == "<" and self.text(index - 1).isidentifier()
            depth += is_opening - (text == ">") - 2 * (text == ">>")
            index = self.partner.get(index, index) + 1
            if depth <= 0:
                return index
        return opening + 1

    def _is_requirement(self, index: int) -> bool:
        """Whether the brace is that of `requires {` or of `requires requires (T one) {`."""
        if self.text(index - 1) != ")":
            return self.text(index - 1) == "requires"
        before = range(index - 2, max(0, index - 200), -1)
        opening = next((one for one in before if self.partner.get(one) == index - 1), 0)
        return self.text(opening - 1) == self.text(opening - 2) == "requires"

    def _function_end(self, index: int, stop: int) -> int | None:
        start = index
        while index < stop and self.tokens[index] != ";":
            is_member_value = self.is_name(index - 1) or self.text(index - 1) in (">", ">>")
            if self.tokens[index] == "{" and (index == start or not is_member_value):
                last = self.partner[index]
                while self.tokens[start] == "try" and self.text(last + 1) == "catch":
                    handler = self.partner.get(last + 2, last) + 1
                    last = self.partner.get(handler, handler)
                return last
            index = self.partner.get(index, index) + 1
        return None

    def _old_style_body(self, opening: int, stop: int) -> int | None:
        """The `{` of a definition such as `int f(a, b) int a, b; {`."""
        closing = self.partner[opening]
        following = self.text(closing + 1)
        if self.language != "c" or not following.isidentifier() or following in _ANNOTATIONS:
            return None
        if not all(self.is_name(index) for index in range(opening + 1, closing, 2)):
            return None
        for index in range(closing + 1, stop):
            if self.tokens[index] in ("{", "="):
                return index if self.tokens[index - 1] == ";" else None
        return None
