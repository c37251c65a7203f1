"""A program with its tokens and its outline."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from ..schemas import Language
from .c_outline import parse_outline
from .lexer import Token, code_tokens
from .outline import Declaration, Outline
from .scopes import resolve_uses
from .token_outline import guess_outline
from .words import C_KEYWORDS, CPP_KEYWORDS
from .written_types import type_macros

_Site = TypeVar("_Site", int, range)


class Source:
    """`tokens` is the code proper; `directives` holds the preprocessor's lines.

    `editable` gives the ranges of characters that edits must stay within; by default, all. A line
    can be dropped only if its range holds the line ends on both sides of it.
    """

    def __init__(
        self, code: str, language: Language, editable: Iterable[range] | None = None
    ) -> None:
        self.code, self.language = code, language
        self.keywords = C_KEYWORDS if language == "c" else CPP_KEYWORDS
        self.editable = None if editable is None else _merged(editable)
        everything = code_tokens(code)
        self.tokens: list[Token] = [token for token in everything if not token.in_directive]
        self.directives: list[Token] = [token for token in everything if token.in_directive]
        self._texts = {index: token.text for index, token in enumerate(self.tokens)}

    @cached_property
    def outline(self) -> Outline:
        macros = type_macros(self.directives)
        parsed = parse_outline(self.tokens, macros) if self.language == "c" else None
        return parsed or guess_outline(self.tokens, macros)

    @cached_property
    def uses(self) -> dict[int, Declaration]:
        """Each token that uses a name that the program declares, with the declaration it means."""
        return resolve_uses(self.tokens, self.outline.declarations)

    @cached_property
    def editable_tokens(self) -> Sequence[int]:
        """The indexes of the tokens that may be edited."""
        every = range(len(self.tokens))
        return every if self.editable is None else self.keep_editable(every)

    def may_edit(self, start: int, end: int) -> bool:
        """Whether `code[start:end]` may be edited."""
        if self.editable is None:
            return True
        after = bisect_right(self.editable, start, key=lambda one: one.start)
        return after > 0 and end <= self.editable[after - 1].stop

    def may_edit_tokens(self, tokens: int | range) -> bool:
        return self.editable is None or self.may_edit(*self.extent(tokens))

    def keep_editable(self, sites: Iterable[_Site]) -> list[_Site]:
        """Those of the tokens, or of the runs of tokens, that may be edited."""
        return list(sites if self.editable is None else filter(self.may_edit_tokens, sites))

    def text(self, index: int) -> str:
        """The token at `index`, or "" beyond either end."""
        return self._texts.get(index, "")

    def extent(self, tokens: int | range) -> tuple[int, int]:
        """Where a token, or a run of tokens, starts and ends in `code`."""
        if isinstance(tokens, int):
            return self.tokens[tokens].start, self.tokens[tokens].end
        return self.tokens[tokens.start].start, self.tokens[tokens.stop - 1].end

    def written(self, span: range) -> str:
        """The tokens in `span` as the author spaced them."""
        return self.code[self.tokens[span.start].start : self.tokens[span.stop - 1].end]

    def where(self, *texts: str) -> list[int]:
        """The indexes of the tokens that are one of `texts`."""
        return [index for index, token in enumerate(self.tokens) if token.text in texts]


def _merged(ranges: Iterable[range]) -> list[range]:
    merged: list[range] = []
    for one in sorted(filter(None, ranges), key=lambda one: one.start):
        if merged and one.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, one.stop))
        else:
            merged.append(one)
    return merged
