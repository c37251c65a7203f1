"""The one cursor over tokens. It finds where brackets, types and expressions end."""

from collections.abc import Iterator, Sequence

from ..schemas import Language
from .brackets import partners_of
from .words import ANNOTATIONS, BASIC_TYPES, CPP_TEMPLATES, RESERVED, TAGS, TYPE_OPERATORS

MARKS = ("*", "&", "&&")
CLOSERS = (")", "]", "}")
_JOINERS = (".", "->", "::")
_KEYWORD_VALUES = ("this", "sizeof", "true", "false", "nullptr")
_ENDS_EXPRESSION = frozenset((",", ";", *CLOSERS, ""))
_NEVER_IN_ANGLES = frozenset((";", *CLOSERS, ""))
_RARELY_IN_ANGLES = _NEVER_IN_ANGLES | {"{", "||", "<<", "?"}
_MOST_IN_ANGLES = 400


class Cursor:
    """It takes the texts of any tokens: as written or preprocessed, of valid or broken code.

    A place is a token's index. Each `..._end` method gives the place after the phrase that starts
    at `at`, or `at` itself if no such phrase starts there.
    """

    def __init__(self, texts: Sequence[str], language: Language = "cpp") -> None:
        self.texts, self.language = texts, language
        # In both directions. A bracket that has no partner is absent.
        self.partners = partners_of(texts)
        self._text_at = dict(enumerate(texts))
        self._reserved = RESERVED[language]

    def text(self, at: int) -> str:
        """The token at `at`, or "" beyond either end."""
        return self._text_at.get(at, "")

    def is_name(self, at: int) -> bool:
        return (text := self._text_at.get(at, "")).isidentifier() and text not in self._reserved

    def is_value(self, at: int) -> bool:
        """Whether it is a name, a literal, or a keyword such as `this`."""
        text = self.text(at)
        is_number = text.removeprefix(".")[:1].isdigit()
        is_quoted = len(text) > 1 and text[-1] in "\"'"
        return is_number or is_quoted or self.is_name(at) or text in _KEYWORD_VALUES

    def looks_like_macro(self, at: int) -> bool:
        """`UV_EXTERN` and `__wur` do. So do `FILE` and `MAX`, so this is only a hint."""
        text = self.text(at)
        return len(text) > 1 and (text.isupper() or text.startswith("__")) and self.is_name(at)

    def skip(self, at: int) -> int:
        """The place after this token, or after the brackets that it opens."""
        partner = self.partners.get(at, at)
        return partner + 1 if partner > at else at + 1

    def bracketed(self, opening: int) -> range:
        """Brackets and what they hold. One that is never closed holds all the rest."""
        return range(opening, self.partners.get(opening, len(self.texts) - 1) + 1)

    def outermost(self, span: range) -> Iterator[int]:
        """The places of `span`, with each pair of brackets as its opening one: `f (` of `f(a)`."""
        at = span.start
        while at < span.stop:
            yield at
            at = self.skip(at)

    def items(self, opening: int) -> list[range]:
        """The arguments, parameters or values in the brackets that open here."""
        found, at, closing = [], opening + 1, self.partners.get(opening, opening)
        while at < closing:
            if (end := min(self.expression_end(at), closing)) > at:
                found.append(range(at, end))
            at = end + 1
        return found

    def bracket_end(self, at: int, opening: str) -> int:
        return self.skip(at) if self.text(at) == opening else at

    def angles_end(self, at: int, *, surely: bool = False) -> int:
        """A template's `<...>`. The inner `<int` of `vector<vector<int>>` has no end of its own.

        `surely` says that this `<` is no comparison, so that `||` and `?` may stand inside.
        """
        if self.text(at) != "<":
            return at
        depth, stops = 1, _NEVER_IN_ANGLES if surely else _RARELY_IN_ANGLES
        for index in self.outermost(range(at + 1, at + _MOST_IN_ANGLES)):
            if (text := self.text(index)) in stops:
                break
            if text == "<":
                depth += self.text(index - 1).isidentifier()
            elif text in (">", ">>") and (depth := depth - len(text)) <= 0:
                return index + 1 if depth == 0 else at
        return at

    def name_end(self, at: int, *, surely: bool = False) -> int:
        """A name with its qualifiers and template arguments: `std::map<int, ll>::iterator`."""
        end, name = at, at + (self.text(at) == "::")
        while self.is_name(name):
            end = self.angles_end(name + 1, surely=surely) if self.language == "cpp" else name + 1
            if self.text(end) != "::":
                break
            name = end + 1 + (self.text(end + 1) == "template")
        return end

    def type_end(self, at: int, *, surely: bool = False) -> int:
        """`unsigned long`, `struct node`, `decltype(x)` or a name, with no `const` and no `*`."""
        end, text = at, self.text(at)
        while self.text(end) in BASIC_TYPES:
            end += 1
        if end > at or text == "auto":
            return max(end, at + 1)
        if text in TYPE_OPERATORS and self.text(at + 1) == "(":
            end = self.skip(at + 1)
            return self.name_end(end) if self.text(end) == "::" else end
        name = at + ((text in TAGS or text == "typename") and not self.is_name(at))
        end = self.name_end(name, surely=surely)
        return end if end > name else at

    def annotation_end(self, at: int) -> int:
        """`__attribute__((unused))`, `[[nodiscard]]`, `alignas(8)` and the like."""
        text = self.text(at)
        if text in ANNOTATIONS:
            return self.bracket_end(at + 1, "(")
        return self.skip(at) if text == "[" and self.text(at + 1) == "[" else at

    def macros_end(self, at: int) -> int:
        """A run of annotations and of what look like macros, each with its arguments."""
        while True:
            if (end := self.annotation_end(at)) > at:
                at = end
            elif self.looks_like_macro(at) and self.text(at + 1) not in ("::", "<"):
                at = self.bracket_end(at + 1, "(")
            else:
                return at

    def marks_end(self, at: int) -> int:
        """The `* const &` between a type and a name."""
        while self.text(at) in (*MARKS, "const"):
            at += 1
        return at

    def operand_end(self, at: int) -> int:
        """A value or parentheses, with the subscripts, calls and members that follow."""
        is_bracketed = self.text(at) == "(" and at in self.partners
        if not (is_bracketed or self.is_value(at)):
            return at
        end = self.skip(at)
        while True:
            if (text := self.text(end)) in ("(", "[") and end in self.partners:
                end = self.skip(end)
            elif text in _JOINERS and self.text(end + 1).isidentifier():
                end += 2
            else:
                return end

    def operand_start(self, last: int) -> int | None:
        """Where the operand that ends with the token at `last` begins, if one does."""
        at = last
        while True:
            if self.text(at) in (")", "]") and at in self.partners:
                at = self.partners[at]
                ends_condition = self.text(self.partners.get(at - 1, 0) - 1) in (
                    "if",
                    "for",
                    "while",
                )
                if ends_condition or not (self.is_value(at - 1) or self.text(at - 1) in (")", "]")):
                    return at
                at -= 1
            elif not self.is_value(at):
                return None
            elif self.text(at - 1) in _JOINERS:
                at -= 2
            else:
                return at

    def last_name(self, span: range) -> int | None:
        """If `span` is one operand, such as `a`, `a->b.c` or `f(x)`, the name that it ends in."""
        if not span or self.operand_start(span[-1]) != span.start:
            return None
        name = self.partners.get(span[-1], 0) - 1 if self.text(span[-1]) == ")" else span[-1]
        return name if name >= span.start and self.is_name(name) else None

    def expression_end(self, at: int) -> int:
        """Up to a comma, a semicolon, or the end of the brackets that it stands in.

        The comma of `pair<int, int>(1, 2)` or of the parameter `map<int, int> &m` does not end it.
        """
        while (text := self.text(at)) not in _ENDS_EXPRESSION:
            is_template = text == "<" and self.language == "cpp" and self.is_name(at - 1)
            end = self.angles_end(at) if is_template else at
            at = end if end > at and self._has_template_arguments(at, end) else self.skip(at)
        return at

    def _has_template_arguments(self, opening: int, end: int) -> bool:
        """Tells `f<a, b>(c)` and `map<K, V> m` from the two comparisons in `f(a < b, c > d)`."""
        if not self.is_value(end) or self.text(end - 1) == ">>":
            return True
        words = self.texts[opening - 1 : end]
        return words[0] in CPP_TEMPLATES or any(
            text in BASIC_TYPES or text == "::" or text[:1].isupper() for text in words
        )

    def statement_end(self, at: int) -> int:
        """Up to and with the first block or semicolon."""
        while self.text(at) not in ("{", ";", "}", ""):
            at = self.skip(at)
        return self.skip(at) if self.text(at) else at
