"""One spelling for tokens that mean the same for every type, such as `long int` and `long`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...syntax.declarations import Declaration, read_declaration
from ...syntax.declarators import Declarator
from ...syntax.words import BASIC_TYPES, C_LIBRARY_TYPES, SPECIFIERS
from ..reading import Program

_SYNONYMS = {
    "NULL": "nullptr",
    "and": "&&",
    "or": "||",
    "not": "!",
    "_Static_assert": "static_assert",
}
ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="))
_BEFORE_EXPRESSION = ASSIGNMENTS | {"return", "(", "[", ",", "{", ";"}
_AFTER_EXPRESSION = frozenset((";", ")", "]", ",", "}"))
_OPERATORS = frozenset((*"+-*/%<!~&|^?:", "<=", ">=", "==", "!=", "&&", "||", "<<", "case"))
_STEPS = {"++": "+", "--": "-"}


class Word(NamedTuple):
    """`at` is the token that it comes from. A whole type is one word, whose tokens are `type`."""

    text: str
    at: int
    type: range = range(0)


def texts(words: Iterable[Word]) -> tuple[str, ...]:
    return tuple(word.text for word in words)


def imported_names(program: Program) -> frozenset[str]:
    """The names of `std` that need no qualifier. `namespace` stands for all of them."""
    text, usings = program.text, program.where("using")
    every = (text(at + 1) for at in usings if text(at + 1) == "namespace" and text(at + 2) == "std")
    return frozenset((*every, *(text(at + 3) for at in usings if text(at + 1) == "std")))


class Speller:
    """`imported` has the names whose `std::` does not count."""

    def __init__(self, program: Program, imported: frozenset[str]) -> None:
        self.program, self._imported = program, imported
        self._cursor, self._text = program.cursor, program.text

    def words(self, places: Iterable[int]) -> list[Word]:
        text, words, skipped = self._text, list[Word](), set[int]()
        for at in places:
            if at in skipped:
                continue
            if (token := text(at)) in BASIC_TYPES:
                run = range(at, self._cursor.type_end(at))
                words.append(Word(_basic_type([text(one) for one in run]), at))
                skipped.update(run)
            elif token == "(" and self._is_redundant(at):
                skipped.add(self._cursor.partners[at])
            elif token == "std" and text(at + 1) == "::" and self._is_imported(at):
                skipped.add(at + 1)
            elif not (token == "," and text(at + 1) == "}"):
                words.append(Word(self._token(at), at))
        return words

    def expression_statement(self, span: range) -> list[Word]:
        """Its value is not used, so `i++`, `i += 1` and `i = i + 1` are all `++i`."""
        words = self.words(span)
        end = self._cursor.operand_end(span.start) if span else span.start
        operand = self.words(range(span.start, min(end, span.stop)))
        rest = texts(words[len(operand) :])
        for step, sign in _STEPS.items() if operand else ():
            if rest in ((step,), (f"{sign}=", "1")) or (
                len(operand) == 1 and rest == ("=", operand[0].text, sign, "1")
            ):
                return [Word(step, span.start), *operand]
        return words

    def head(self, found: Declaration, one: Declarator, type_name: str = "") -> list[Word]:
        """A declarator with its type, up to its value. `type_name` stands for a class body."""
        around = (*found.specifiers, *range(found.type.stop, found.declarators[0].span.start))
        specifiers = {self._text(at) for at in around} & SPECIFIERS - {"register"}
        declarator = self._declarator(found, one)
        if "constexpr" in specifiers and not one.parameters and "*" not in texts(declarator):
            specifiers = specifiers - {"constexpr"} | {"const"}
        written = type_name or " ".join(texts(self.words(found.type)))
        if "typedef" in specifiers and one.name is not None:
            unnamed = [word for word in declarator if word.at != one.name]
            meaning = [*_sorted(specifiers - {"typedef"}, one), Word(written, one.name, found.type)]
            return [*self.alias_of(one.name), *meaning, *unnamed]
        return [
            *self.template(found.template),
            *self.words(at for at in around if self._text(at) not in SPECIFIERS),
            *_sorted(specifiers, one),
            Word(written, found.type.start, found.type),
            *declarator,
        ]

    def value(self, one: Declarator) -> list[Word]:
        """Its initializer, with any `=`."""
        has_sign = one.value and self._text(one.value.start - 1) == "="
        return self.words(range(one.value.start - bool(has_sign), one.value.stop))

    def alias_of(self, name: int) -> list[Word]:
        return [Word("typedef", name), Word(self._text(name), name)]

    def using_alias(self, start: int, stop: int) -> list[Word] | None:
        """`using A = B` in the words of the `typedef` that means the same."""
        if self._text(start) != "using" or self._text(start + 2) != "=":
            return None
        return [*self.alias_of(start + 1), *self._parameter(range(start + 3, stop), None)]

    def template(self, span: range) -> list[Word]:
        return [Word("class", w.at) if w.text == "typename" else w for w in self.words(span)]

    def _declarator(self, found: Declaration, one: Declarator) -> list[Word]:
        stop = one.value.start - (self._text(one.value.start - 1) == "=") if one.value else None
        span = range(one.span.start, one.span.stop if stop is None else stop)
        if not one.parameters:
            return self._verbatim(span)
        body = None if found.body_start is None else self._body(found.body_start)
        listed = [self._parameter(item, body) for item in self._cursor.items(one.parameters.start)]
        inside = [word for words in listed for word in (*words, Word(",", words[-1].at))]
        return [
            *self._verbatim(range(span.start, one.parameters.start + 1)),
            *([] if texts(inside) == ("void", ",") else inside),
            *self.words(range(one.parameters.stop - 1, span.stop)),
        ]

    def _verbatim(self, span: range) -> list[Word]:
        return [Word(self._token(at), at) for at in span]

    def _body(self, start: int) -> range:
        functions = (one for one in self.program.functions if one.start < start < one.end)
        return range(start, min((one.end for one in functions), default=start))

    def _parameter(self, span: range, body: range | None) -> list[Word]:
        """Its name counts only if `body` uses it."""
        found = read_declaration(self._cursor, span.start, "parameter")
        if not found or len(found.declarators) != 1 or found.stop != span.stop:
            return self.words(span) or [Word("", span.start)]
        [one] = found.declarators
        words = self.head(found, one)
        name = self._text(one.name) if one.name is not None else ""
        if body is None or next(self.program.uses_in(body, name), None) is None:
            words = [word for word in words if word.at != one.name or word.text != name]
        if {"*", "&", "&&", "["}.isdisjoint(texts(words)) and body is not None:
            words = [word for word in words if word.text != "const"]  # No caller can tell.
        return [*words, *self.value(one)]

    def _token(self, at: int) -> str:
        token = self.program.tokens[at]
        if token.kind == "number":
            return token.text.lower().replace("'", "")
        is_synonym = self.program.language == "cpp" or token.text == "_Static_assert"
        return _SYNONYMS.get(token.text, token.text) if is_synonym else token.text

    def _is_imported(self, std: int) -> bool:
        name = self._text(std + 2)
        is_free = name in C_LIBRARY_TYPES or not self._imported.isdisjoint((name, "namespace"))
        return is_free and self._text(std - 1) != "using"

    def _is_redundant(self, opening: int) -> bool:
        """Parentheses around a whole expression, or around one operand of an operator."""
        cursor, text = self._cursor, self._text
        closing = cursor.partners.get(opening, opening)
        if closing <= opening + 1 or text(opening - 2) in ("decltype", "__attribute__", "operator"):
            return False
        before, after = text(opening - 1), text(closing + 1)
        if before in _BEFORE_EXPRESSION and after in _AFTER_EXPRESSION:
            return cursor.expression_end(opening + 1) == closing and text(opening + 1) != "{"
        is_number = self.program.tokens[opening + 1].kind != "word"
        # `(a) - b` is a cast if `a` is a type.
        cannot_be_cast = is_number or after in _AFTER_EXPRESSION or after in ("==", "!=", "/", "?")
        is_operand = cursor.operand_end(opening + 1) == closing and cannot_be_cast
        return is_operand and (before in _OPERATORS or before in _BEFORE_EXPRESSION)


def _sorted(specifiers: set[str] | frozenset[str], one: Declarator) -> Iterator[Word]:
    return (Word(specifier, one.span.start) for specifier in sorted(specifiers))


def _basic_type(words: list[str]) -> str:
    implied = {"int"} if "char" in words else {"int", "signed"}
    return " ".join(sorted(word for word in words if word not in implied)) or "int"
