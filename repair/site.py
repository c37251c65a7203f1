"""A program at its first error, and the changes that can be tried there."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from ..compiler.columns import error_offset
from ..compiler.diagnostics import Kind, parse
from ..files.edits import Edit, apply_edits
from ..schemas import Diagnostic, Language
from ..syntax import Cursor, Source, Token, code_tokens
from ..syntax.outline import Outline
from ..syntax.reader import Reader
from ..syntax.scopes import resolve_uses
from ..syntax.symbols import Symbol

_FOLLOWED_BY_SPACE = {",", ";"}


class Candidate(NamedTuple):
    """An edit to try. `cost` is a negative log-probability.

    A cure is the one standard answer to its error. It is trusted, whatever its size.
    """

    edit: Edit
    cost: float
    is_cure: bool = False
    rule: str = ""

    def apply(self, code: str) -> str:
        return apply_edits(code, [self.edit])

    @property
    def texts(self) -> dict[tuple[int, int], str]:
        """As `Site.rewrite` takes it, to be joined with other edits."""
        return {(self.edit.start, self.edit.end): self.edit.text}


class Site:
    """`at` is the index of the token that the error points at."""

    def __init__(self, code: str, language: Language, error: Diagnostic) -> None:
        self.code, self.language = code, language
        self.offset = error_offset(code, error)
        self.tokens: list[Token] = code_tokens(code)
        self.at = self._token_at(self.offset)
        self.error = parse(error, language, self.text(self.at))
        self.kind, self.arguments = self.error.kind, self.error.arguments
        if self.kind is Kind.EXPECTED and (call := self._call_of_macro()) is not None:
            self.at, self.offset = call, self.tokens[call].start

    def _call_of_macro(self) -> int | None:
        """What is missing before the first token of a macro is missing before the macro's call."""
        if not (self.at < len(self.tokens) and self.tokens[self.at].in_directive):
            return None
        macros = Source(self.code, self.language).macros
        opened = {one.name for one in macros if one.body and one.body[0].start == self.offset}
        return next((at for at in self.noted_tokens() if self.text(at) in opened), None)

    def text(self, index: int) -> str:
        """The token at `index`, or "" beyond either end."""
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def places(self, *texts: str) -> list[int]:
        """The indexes of the tokens with these texts, in order."""
        return sorted(index for text in texts for index in self._places.get(text, ()))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for index, token in enumerate(self.tokens):
            places[token.text].append(index)
        return places

    def noted_tokens(self) -> list[int]:
        """Where the error's notes point, such as at a candidate or an earlier declaration."""
        offsets = (error_offset(self.code, note) for note in self.error.notes if note.line)
        return [index for index in map(self._token_at, offsets) if index < len(self.tokens)]

    def _token_at(self, offset: int) -> int:
        return bisect_right(self.tokens, offset, key=lambda token: token.end)

    def line_of(self, index: int) -> range:
        line, key = self.tokens[index].line, attrgetter("line")
        return range(
            bisect_left(self.tokens, line, key=key), bisect_right(self.tokens, line, key=key)
        )

    def is_a(self, index: int, *kinds: str) -> bool:
        return 0 <= index < len(self.tokens) and self.tokens[index].kind in kinds

    def starts_line(self, index: int) -> bool:
        inside = 0 < index < len(self.tokens)
        return not inside or self.tokens[index - 1].line != self.tokens[index].line

    def indent(self, index: int) -> str:
        """The blanks that open the line of the token at `index`."""
        start = self.code.rfind("\n", 0, self.tokens[index].start) + 1
        line = self.code[start : self.tokens[index].end]
        return line[: len(line) - len(line.lstrip())]

    def nearby(self, reach: int = 40) -> range:
        """The tokens of the error's line, and of the line before if the error opens its own."""
        if not self.tokens:
            return range(0)
        first = max(self.at - 1, 0)
        last = min(self.at, len(self.tokens) - 1)
        while not self.starts_line(first) and self.at - first < reach:
            first -= 1
        while not self.starts_line(last + 1) and last - self.at < reach:
            last += 1
        return range(first, last + 1)

    @cached_property
    def cursor(self) -> Cursor:
        return Cursor([token.text for token in self.tokens], self.language)

    @cached_property
    def outline(self) -> Outline:
        """What the program declares, as far as it can be read."""
        return Outline(Reader(self._without_directives))

    @cached_property
    def uses(self) -> dict[int, Symbol]:
        """The declaration that each use of a name means."""
        return resolve_uses(self._without_directives, self.outline)

    @cached_property
    def _without_directives(self) -> Cursor:
        """Directives become empty statements, so that every token keeps its index."""
        texts = [";" if token.in_directive else token.text for token in self.tokens]
        return Cursor(texts, self.language)

    @property
    def partners(self) -> dict[int, int]:
        """Each bracket's partner, in both directions. A bracket that has none is absent."""
        return self.cursor.partners

    def enclosing_blocks(self, index: int) -> list[int]:
        """The `{` of each block that holds the token at `index`, outermost first."""
        opened = (at for at in self._places.get("{", ()) if at < index)
        return [at for at in opened if self.partners.get(at, index) >= index]

    def append(self, index: int, text: str, cost: float) -> Candidate:
        """Put `text` straight after the token at `index`."""
        end = self.tokens[index].end
        if text in _FOLLOWED_BY_SPACE and self._spaces_commas and self.code[end : end + 1].strip():
            text += " "
        return Candidate(Edit(end, end, text), cost)

    def prepend(self, index: int, text: str, cost: float) -> Candidate:
        start = self.tokens[index].start
        return Candidate(Edit(start, start, text), cost)

    def replace(self, texts: dict[int, str], cost: float) -> Candidate:
        """Give each of some tokens a new text, and keep all that lies between them."""
        spans = {(self.tokens[at].start, self.tokens[at].end): text for at, text in texts.items()}
        return self.rewrite(spans, cost)

    def rewrite(self, texts: dict[tuple[int, int], str], cost: float) -> Candidate:
        """Give each of some spans of characters a new text."""
        start = position = min(texts)[0]
        pieces = []
        for (first, end), text in sorted(texts.items()):
            pieces += [self.code[position:first], text]
            position = max(position, end)
        return Candidate(Edit(start, position, "".join(pieces)), cost)

    def line_above(
        self, index: int, text: str, cost: float, indent: str | None = None
    ) -> Candidate:
        """Put `text` before the token at `index`: on a line of its own, if that token opens one."""
        if not self.starts_line(index):
            return self.prepend(index, f"{text} ", cost)
        start = self.code.rfind("\n", 0, self.tokens[index].start) + 1
        indent = self.indent(index) if indent is None else indent
        return Candidate(Edit(start, start, f"{indent}{text}\n"), cost)

    @staticmethod
    def cure(candidate: Candidate) -> Candidate:
        return candidate._replace(is_cure=True)

    def remove(self, first: int, last: int, cost: float) -> Candidate:
        """Drop the tokens from `first` to `last`, and the blanks or line that they would leave."""
        start, end = self.tokens[first].start, self.tokens[last].end
        before = self.code[self.code.rfind("\n", 0, start) + 1 : start]
        after = self.code[end:].partition("\n")[0]
        if not after.strip():
            start -= len(before) - len(before.rstrip())
            end += 0 if before.strip() else len(after) + 1
        elif not before[-1:].strip() or self.is_a(last, "word"):
            end += len(after) - len(after.lstrip())
        return Candidate(Edit(start, min(end, len(self.code)), ""), cost)

    @property
    def comma(self) -> str:
        """A comma, spaced as the author spaces them."""
        return ", " if self._spaces_commas else ","

    @cached_property
    def _spaces_commas(self) -> bool:
        """Whether the author usually puts a space after a comma."""
        return self.code.count(", ") >= len(re.findall(r",\S", self.code))
