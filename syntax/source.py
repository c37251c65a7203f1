"""A program with its tokens and its outline."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from operator import attrgetter
from typing import Literal, TypeVar

from ..schemas import Language
from .c_parser import declared_places
from .cursor import Cursor
from .directives import Directive, tokens_and_directives
from .lexer import Token
from .macros import Include, Macro, find_includes, find_macros, is_balanced, one_reading
from .outline import Outline
from .reader import Reader
from .scopes import resolve_uses
from .symbols import Symbol
from .words import C_KEYWORDS, CPP_KEYWORDS

_Site = TypeVar("_Site", int, range)


class Source:
    """A file as its author wrote it. `tokens` are those outside its `directives`.

    `editable` gives the ranges of characters that edits must stay within; by default, all. A line
    can be dropped only if its range holds the line ends on both sides of it. The body of a macro
    that lies in such a range is among `tokens` too, at one of `macro_bodies`.

    A file `in_project` is part of a larger program, and uses names that its headers declare.
    """

    def __init__(
        self,
        code: str,
        language: Language,
        editable: Iterable[range] | None = None,
        *,
        in_project: bool = False,
    ) -> None:
        self.code, self.language, self.in_project = code, language, in_project
        self.keywords = C_KEYWORDS if language == "c" else CPP_KEYWORDS
        self.editable = None if editable is None else _merged(editable)
        items = list(tokens_and_directives(code))
        self.directives = [item for item in items if isinstance(item, Directive)]
        self.macros: list[Macro] = list(find_macros(self.directives))
        bodies = [one.body for one in self.macros if self._is_opened(one)]
        self.tokens: list[Token] = one_reading(items)
        if bodies:
            self.tokens = sorted(chain(self.tokens, *bodies), key=attrgetter("start"))
        starts = {self.index_at(body[0].start): len(body) for body in bodies}
        self.macro_bodies = [range(start, start + size) for start, size in starts.items()]
        self.cursor = Cursor([token.text for token in self.tokens], language)
        # The token at an index, or "" beyond either end.
        self.text = self.cursor.text

    @cached_property
    def includes(self) -> list[Include]:
        return list(find_includes(self.code, self.directives))

    @cached_property
    def outline(self) -> Outline:
        bodies = {body.start: body.stop for body in self.macro_bodies}
        return Outline(Reader(self.cursor, self._parsed, bodies), self.macros)

    @property
    def outline_method(self) -> Literal["pycparser", "token_rules"]:
        """What decided which statements are declarations."""
        return "token_rules" if self._parsed is None else "pycparser"

    @cached_property
    def uses(self) -> dict[int, Symbol]:
        """Each token that uses a name that the program declares, with the declaration it means."""
        return resolve_uses(self.cursor, self.outline)

    @cached_property
    def editable_tokens(self) -> Sequence[int]:
        """The indexes of the tokens that may be edited."""
        if self.editable is None:
            return range(len(self.tokens))
        starting = (
            range(self.index_at(one.start), self.index_at(one.stop)) for one in self.editable
        )
        return self.keep_editable(chain.from_iterable(starting))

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

    def index_at(self, offset: int) -> int:
        """The index of the first token that starts at or after a place in `code`."""
        return bisect_left(self.tokens, offset, key=attrgetter("start"))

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

    @cached_property
    def _parsed(self) -> set[int] | None:
        can_parse = self.language == "c" and not self.macro_bodies
        return declared_places(self.tokens, self.macros) if can_parse else None

    def _is_opened(self, macro: Macro) -> bool:
        if self.editable is None or not macro.body:
            return False
        return self.may_edit(macro.body[0].start, macro.body[-1].end) and is_balanced(macro.body)


def _merged(ranges: Iterable[range]) -> list[range]:
    merged: list[range] = []
    for one in sorted(filter(None, ranges), key=lambda one: one.start):
        if merged and one.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, one.stop))
        else:
            merged.append(one)
    return merged
