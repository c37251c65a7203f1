"""Chooses what a function needs of its file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property

from ...schemas import Language
from ..directives import INCLUDING
from ..words import ACCESS_LABELS
from .chunks import WORD, ExpandedFile
from .layout import Cut, Layout
from .pieces import Function, Member, Piece, Pieces, namespace_key

_SHORT_TOKENS, _MOST_IN_GROUP = 40, 3
_IDLE_PRAGMAS = frozenset(
    ("diagnostic", "warning", "message", "mark", "region", "endregion", "once", "comment")
)


class Keep(IntEnum):
    """How much of the file a cut keeps. The next is tried when one does not compile."""

    # A class has only the methods, types and constants that are named. Late includes move up.
    LEAST = 0
    REACHED = 1
    # Templates and tables are whole, and the types that a header only names are defined.
    REACHED_IN_FULL = 2
    EVERYTHING_BEFORE = 3
    EVERYTHING = 4


class Cutter:
    """Every cut of a file begins with the same directives, so they share a compiler's work."""

    def __init__(self, file: ExpandedFile, language: Language) -> None:
        self._file, self._chunks = file, file.chunks
        found = Pieces(file, language)
        self._pieces, self.functions = found.pieces, found.functions
        leading = next((at for at, one in enumerate(self._chunks) if not one.directive), 0)
        includes = [at for at, one in enumerate(self._chunks) if one.directive in INCLUDING]
        self._prelude = range(max((at + 1 for at in includes if at < leading), default=0))
        self._late_includes = [at for at in includes if at >= leading]
        self._layout = Layout(file)
        self._macro_words: dict[str, list[str]] = {}

    def groups(self, max_lines: int) -> Iterator[list[Function]]:
        """Each function alone, but short neighbours together."""
        group: list[Function] = []
        for function in self.functions:
            joined = [*group, function]
            fits = len(joined) <= _MOST_IN_GROUP and sum(one.lines for one in joined) <= max_lines
            if group and not (fits and all(one.tokens < _SHORT_TOKENS for one in joined)):
                yield group
                joined = [function]
            group = joined
        if group:
            yield group

    @property
    def notice(self) -> str:
        return self._layout.notice

    @property
    def leading_definitions(self) -> list[str]:
        """The `#define` lines that come before an `#include`, and so may configure its header."""
        last = max((*self._prelude, *self._late_includes), default=0)
        early = (one for one in self._chunks[:last] if one.directive == "define")
        return [self._file.code[one.start : one.end] for one in early]

    def span_of(self, functions: Sequence[Function]) -> range:
        """Where they stand in the file's text."""
        first, last = functions[0].chunks.start, functions[-1].chunks[-1]
        return range(self._chunks[first].start, self._chunks[last].end)

    def macros_called_by(self, functions: Sequence[Function]) -> dict[str, str]:
        """What follows the name, in the definition of each macro that has parameters."""
        words = (
            word
            for one in functions
            for at in one.chunks
            for word in self._chunks[at].written_words
        )
        macros = self._file.macros
        return {word: macros[word] for word in words if macros.get(word, "").startswith(" (")}

    def whole(self) -> Cut:
        return self._layout.whole()

    def cut(self, functions: Sequence[Function], keep: Keep) -> Cut:
        if keep == Keep.EVERYTHING:
            return self._layout.write(range(len(self._chunks)), {}, functions)
        last = functions[-1].piece
        stop = self._pieces[last].chunks.stop
        kept = {at for one in functions for at in one.chunks}
        inside = {at for one in self._pieces[: last + 1] for at in self._own_includes(one)}
        includes = [at for at in self._late_includes if at < stop and at not in inside]
        kept.update(includes, (at for at in self._pragmas if at < stop))
        reached, stand_ins = self._reach(functions, kept, keep)
        scopes = self._scopes(reached, kept)
        kept.update(at for index in scopes for at in self._pieces[index].chunks)
        kept.update(self._prelude)
        kept.update(self._definitions(kept, stop))
        order = sorted(kept)
        if keep == Keep.LEAST:
            raised = {*self._prelude, *self._movable_directives(order, functions[0].chunks.start)}
            kept.difference_update(self._idle_labels(order))
            order = sorted(kept, key=lambda at: (at not in raised, at))
        return self._layout.write(order, stand_ins, functions)

    def _movable_directives(self, kept: Sequence[int], stop: int) -> list[int]:
        """Late includes, and the macros above them, that have no tie to the code that they follow.

        At the top, a compiler's server reads them once. Where they are, each variant may pay.
        """
        if not self._late_includes:
            return []
        piece_at = {at: piece for piece in self._pieces for at in piece.chunks}
        moved, macros = list[int](), list[int]()
        declared, used, depth = set[str](), set[str](), 0
        for at in (at for at in kept if self._prelude.stop <= at < stop):
            chunk = self._chunks[at]
            if piece := piece_at.get(at):
                if chunk.directive or piece.is_using_directive or piece.signature:
                    break
                declared |= piece.names
                used |= chunk.written_words | chunk.expanded_words
                depth += piece.depth * (at == piece.chunks.start)
                continue
            is_tied = declared & chunk.expanded_words or used & chunk.changed_macros
            if depth or is_tied or chunk.directive not in (*INCLUDING, "define", "undef"):
                break
            if chunk.directive in INCLUDING:
                moved, macros = [*moved, *macros, at], []
            else:
                macros.append(at)
        return moved

    def _own_includes(self, piece: Piece) -> list[int]:
        return [at for at in self._late_includes if at in piece.chunks]

    def _reach(
        self, functions: Sequence[Function], kept: set[int], keep: Keep
    ) -> tuple[set[int], dict[int, str]]:
        """Add to `kept` the pieces that are needed. Give those, and the text after each gap."""
        last, own = functions[-1].piece, {one.chunks[-1] for one in functions}
        waiting = [*(one.piece for one in functions), *self._always]
        if keep == Keep.REACHED_IN_FULL:
            waiting += self._types_of_headers
        if keep == Keep.EVERYTHING_BEFORE:
            earlier = enumerate(self._pieces[:last])
            waiting += (at for at, one in earlier if not one.is_member_definition)
        reached: set[int] = set()
        stand_ins, words, fresh = {}, set[str](), set(kept)
        chosen, unnamed = set(kept), list[Member]()
        while fresh or waiting:
            for word in self._words_of(fresh) - words:
                words.add(word)
                waiting += self._declaring.get(word, ())
            for index in {index for index in waiting if index <= last} - reached:
                reached.add(index)
                piece = self._pieces[index]
                chunks = set(piece.chunks)
                for gap, text, is_safe in piece.omissions:
                    if gap and gap[-1] not in own and (is_safe or keep <= Keep.REACHED):
                        chunks.difference_update(gap)
                        stand_ins[gap.start - 1] = text
                chosen |= chunks
                if keep == Keep.LEAST:
                    unnamed += (one for one in piece.optional_members if own.isdisjoint(one.chunks))
            unnamed = [one for one in unnamed if words.isdisjoint(one.words)]
            fresh = chosen.difference(kept, *(one.chunks for one in unnamed))
            kept |= fresh
            waiting = []
        return reached, stand_ins

    def _idle_labels(self, kept: Sequence[int]) -> Iterator[int]:
        """The chunks of each label, such as `private:`, that no member follows."""
        for label, colon, after in zip(kept, kept[1:], kept[2:], strict=False):
            first, then = self._chunks[label].tokens, self._chunks[after].tokens[0].text
            is_label = len(first) == 1 and first[0].text in ACCESS_LABELS
            ends_section = then == "}" or then in ACCESS_LABELS
            if is_label and self._chunks[colon].is_only(":") and ends_section:
                yield from (label, colon)

    def _words_of(self, chunks: Iterable[int]) -> set[str]:
        words: set[str] = set()
        for chunk in map(self._chunks.__getitem__, chunks):
            words |= chunk.expanded_words
            if "namespace" in chunk.expanded and {"using", "="} & chunk.expanded_words:
                words.update(map(namespace_key, chunk.expanded))
        return words

    def _scopes(self, reached: set[int], kept: set[int]) -> list[int]:
        """The openings and closings of the namespaces that hold something."""
        chosen: list[int] = []
        for index, piece in enumerate(self._pieces):
            if piece.depth < 0 and chosen and index not in reached:
                opening = self._pieces[chosen[-1]]
                between = range(opening.chunks.start, piece.chunks.start)
                if opening.depth == -piece.depth and kept.isdisjoint(between):
                    chosen.pop()
                    continue
            if piece.depth:
                chosen.append(index)
        return chosen

    def _definitions(self, kept: set[int], stop: int) -> Iterator[int]:
        """The file's macros that `kept` uses, even by way of a header's."""
        last_include = max((at for at in self._late_includes if at in kept), default=0)
        words = set[str]().union(*(self._chunks[at].written_words for at in kept))
        waiting = list(words)
        while waiting:
            if (word := waiting.pop()) in self._file.macros:
                if word not in self._macro_words:
                    self._macro_words[word] = WORD.findall(self._file.macros[word])
                waiting += (more := set(self._macro_words[word]) - words)
                words |= more
        for at, name in self._macros:
            if at < last_include or (at < stop and name in words):
                yield at

    @cached_property
    def _macros(self) -> list[tuple[int, str]]:
        return [
            (at, chunk.tokens[2].text)
            for at, chunk in enumerate(self._chunks)
            if chunk.directive in ("define", "undef") and len(chunk.tokens) > 2
        ]

    @cached_property
    def _pragmas(self) -> list[int]:
        """Those outside any declaration that may change what later ones mean."""
        inside = {at for piece in self._pieces for at in piece.chunks}
        return [
            at
            for at, chunk in enumerate(self._chunks)
            if chunk.directive == "pragma" and at not in inside
            if _IDLE_PRAGMAS.isdisjoint(chunk.written_words) and "omp" not in chunk.written_words
        ]

    @cached_property
    def _declaring(self) -> dict[str, list[int]]:
        """The pieces that a use of each name needs."""
        pieces = defaultdict(list)
        for index, piece in enumerate(self._pieces):
            for name in piece.names | (piece.signature & self._plain_names):
                pieces[name].append(index)
        return pieces

    @cached_property
    def _types_of_headers(self) -> list[int]:
        """The pieces that define a type which a header has declared."""
        words = self._words_of(self._prelude)
        pieces = enumerate(self._pieces)
        return [at for at, one in pieces if one.defines_type and not words.isdisjoint(one.names)]

    @cached_property
    def _plain_names(self) -> set[str]:
        return {name for piece in self._pieces if not piece.signature for name in piece.names}

    @cached_property
    def _always(self) -> list[int]:
        """Using-directives, and operators and specializations for the types of headers."""
        return [
            index
            for index, piece in enumerate(self._pieces)
            if piece.is_using_directive
            or (piece.signature and piece.signature.isdisjoint(self._plain_names))
        ]
