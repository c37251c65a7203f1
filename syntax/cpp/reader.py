"""Reads the small phrases of C++: a type, template arguments, an operand, an expression."""

from collections.abc import Iterator, Sequence

from ..brackets import pair_brackets
from ..lexer import Token
from ..words import BASIC_TYPES, CPP_KEYWORDS, TAGS

MARKS = ("*", "&", "&&")
_RESERVED = (CPP_KEYWORDS | BASIC_TYPES | {"override", "final"}) - {"auto"}
_LONGEST_TEMPLATE = 80
_NEVER_IN_TEMPLATE = frozenset({";", "{", "}", ")", "]", "||", "<<", "?", ""})
_ENDS_EXPRESSION = frozenset({",", ";", ")", "]", "}", ""})


class Reader:
    """Each `..._end` method gives the index after the phrase that starts at `at`, else `at`."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.closing = tokens, pair_brackets(tokens)
        self._texts = {index: token.text for index, token in enumerate(tokens)}

    def text(self, at: int) -> str:
        return self._texts.get(at, "")

    def is_name(self, at: int) -> bool:
        return (text := self.text(at)).isidentifier() and text not in _RESERVED

    def skip(self, at: int) -> int:
        """The index after this token, or after the brackets that it opens."""
        return self.closing.get(at, at) + 1

    def outermost(self, span: range) -> Iterator[int]:
        """The tokens of `span`, less what brackets inside it hold and close with."""
        at = span.start
        while at < span.stop:
            yield at
            at = self.skip(at)

    def bracket_end(self, at: int, opening: str) -> int:
        return self.skip(at) if self.text(at) == opening else at

    def angles_end(self, at: int) -> int:
        """Arguments that share their `>>` with the ones around them are no phrase of their own."""
        depth = 0
        if self.text(at) == "<":
            for index in self.outermost(range(at, at + _LONGEST_TEMPLATE)):
                if (text := self.text(index)) in _NEVER_IN_TEMPLATE:
                    break
                depth += {"<": 1, ">": -1, ">>": -2}.get(text, 0)
                if depth <= 0:
                    return index + 1 if depth == 0 else at
        return at

    def type_end(self, at: int) -> int:
        """`unsigned long`, `struct node`, `std::map<int, ll>::iterator`; no `const`, no `*`."""
        end = at
        while self.text(end) in BASIC_TYPES:
            end += 1
        if end > at:
            return end
        name = at + (self.text(at) in TAGS or self.text(at) in ("typename", "::"))
        while self.is_name(name):
            end = self.angles_end(name + 1)
            if self.text(end) != "::":
                break
            name = end + 1
        return end

    def marks_end(self, at: int) -> int:
        """The `* const &` between a type and a name."""
        while self.text(at) in (*MARKS, "const"):
            at += 1
        return at

    def operand_end(self, at: int) -> int:
        """A name, a literal or brackets, with the subscripts, calls and members that follow."""
        if not self.text(at) or (self.tokens[at].kind == "punctuation" and self.text(at) != "("):
            return at
        end = self.skip(at)
        while (text := self.text(end)) in ("(", "[", ".", "->", "::"):
            end = self.skip(end) if text in "([" else min(end + 2, len(self.tokens))
        return end

    def expression_end(self, at: int) -> int:
        """Up to a comma, a semicolon, or the end of the brackets that it stands in."""
        while self.text(at) not in _ENDS_EXPRESSION:
            at = self.skip(at)
        return at

    def statement_end(self, at: int) -> int:
        """Up to and with the first block or semicolon."""
        while self.text(at) not in ("{", ";", "}", ""):
            at = self.skip(at)
        return self.skip(at) if self.text(at) else at
