"""Queries and repairs as numbers, and the decoder's actions back as changes.

An action below the vocabulary's size writes that word. Above it, each visible token has three:
`COPY` writes the token, `CUT` starts a change at it, and `RESUME` says that the change replaces
the tokens up to it. A model without `edits` writes the whole line, and only ever copies.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...schemas import Language, replace_line
from ..settings import ModelSettings
from .edits import TokenEdit, find_changes, repaired_tokens
from .hints import find_hints
from .queries import Array, Query, Tokenized, tokenize
from .table import TokenTable, owners_of, starts_of
from .tokens import LINE_END, bare_lines, split_line
from .vocabulary import END, NAME, OTHER, STAND_INS, Vocabulary

COPY, CUT, RESUME = range(POINTERS := 3)
# In training, so that one model serves with pseudocode or notes, and without.
_PSEUDOCODE_HIDDEN, _NOTES_HIDDEN = 0.25, 0.15


@dataclass
class Example:
    """The arrays have an entry for each visible token. `lines` counts visible lines from 1.

    `writes` is the action that writes the same text. Tokens with the same `cliques` value, unless
    it is 0, are joined in the program-feedback graph.
    """

    tokenized: Tokenized
    words: Array
    writes: Array
    lines: Array
    cliques: Array
    hints: NDArray[Any]
    error_line: int
    target_line: int = 0
    actions: Sequence[int] = ()


class Codec:
    def __init__(self, settings: ModelSettings, vocabulary: Vocabulary) -> None:
        self.settings, self.vocabulary = settings, vocabulary
        self.most_actions = 32 if settings.edits else 96

    def encode(
        self, query: Query, hide: float = 0, rng: np.random.Generator | None = None
    ) -> Example | None:
        return self.encode_all([query], hide, rng)[0]

    def encode_all(
        self, queries: Sequence[Query], hide: float = 0, rng: np.random.Generator | None = None
    ) -> list[Example | None]:
        """`hide` is the share of names to treat as unknown, so that copying is learned."""
        programs = [self._tokenize(query, rng) for query in queries]
        languages = [query.language for query in compress(queries, programs)]
        if not languages:
            return [None] * len(queries)
        examples = self._examples(TokenTable(list(filter(None, programs))), languages, hide, rng)
        return [next(examples) if one else None for one in programs]

    def _tokenize(self, query: Query, rng: np.random.Generator | None) -> Tokenized | None:
        if query.pseudocode and (
            not self.settings.pseudocode or (rng and rng.random() < _PSEUDOCODE_HIDDEN)
        ):
            query = replace(query, pseudocode=())
        if query.notes and (not self.settings.notes or (rng and rng.random() < _NOTES_HIDDEN)):
            query = query.with_notes(())
        return tokenize(query, self.settings.window, with_message=self.settings.message)

    def _examples(
        self,
        table: TokenTable,
        languages: Sequence[Language],
        hide: float,
        rng: np.random.Generator | None,
    ) -> Iterator[Example]:
        exact, kinds, nearest, is_name = table.by_symbol(self.vocabulary.entry).T.copy()
        # Only the code's names are hidden, not the words of the message or the pseudocode.
        is_name &= table.symbols_among(table.is_code | table.is_argument)
        if rng and hide:
            hidden = (rng.random(len(exact)) < hide) & (is_name > 0)
            exact[hidden] = nearest[hidden] = -1
        if self.settings.hints:
            is_literal = (kinds != NAME) & (kinds != OTHER)
            words = np.where(is_literal | (nearest < 0), kinds, nearest)
            hints = find_hints(self.settings, table, languages, is_name, nearest != exact)
        else:
            words = np.where(exact < 0, kinds, exact)
            hints = np.zeros((len(table.symbols), 0), np.uint8)
        starts = starts_of([len(one.visible) for one in table.programs])
        owners = owners_of(starts)
        visible = np.concatenate([one.visible for one in table.programs])
        visible += table.first_tokens[owners]
        first_seen = table.first_places(visible) - starts[owners_of(table.first_symbols)]
        writes = np.where(exact < 0, self._point(first_seen, COPY), exact)
        skipped = np.array(list(map(_skipped_lines, table.programs)))
        symbols = table.symbols[visible]
        lines = np.maximum(table.own_lines[visible] - skipped[owners], 0)
        cliques = _cliques(table, is_name)[visible]
        columns: dict[str, Any] = {
            "words": words[symbols],
            "writes": writes[symbols],
            "lines": lines,
            "cliques": cliques,
            "hints": hints[visible],
        }
        parts = starmap(slice, pairwise(starts.tolist()))
        for one, part, above in zip(table.programs, parts, skipped.tolist(), strict=True):
            error_line = 0 if one.error is None else int(one.lines[one.error]) - above
            yield Example(
                one, **{name: it[part] for name, it in columns.items()}, error_line=error_line
            )

    def label(self, example: Example, code: str, line: int, text: str) -> bool:
        """Add the repair. False if it changes no token, is too long or is outside the window."""
        tokenized = example.tokenized
        if not 1 <= line <= len(tokenized.code_lines):
            return False
        lines = bare_lines(replace_line(code, line, text))[line - 1 : line + text.count("\n")]
        if (
            line not in tokenized.line_numbers
        ):  # A blank line is not shown: its neighbour stands in.
            above = max(number for number in tokenized.line_numbers if number < line)
            line = above or tokenized.line_numbers[1]
            lines.insert(0 if above else len(lines), tokenized.code_lines[line - 1])
        old = split_line(tokenized.code_lines[line - 1])
        new = repaired_tokens(tokenized.code_lines[line - 1], lines)
        example.target_line = tokenized.line_numbers.index(line) - _skipped_lines(tokenized)
        places = (example.lines == example.target_line).nonzero()[0]
        if example.target_line < 1 or len(places) <= len(old) or tuple(new) == old:
            return False
        if new.count(LINE_END) > 1:
            return False
        actions = []
        for start, end, tokens in find_changes(old, new) if self.settings.edits else [(0, 0, new)]:
            if self.settings.edits:
                actions += [self._point(places[start], CUT), self._point(places[end], RESUME)]
            actions += [self._write(example, token) for token in tokens]
        example.actions = [*map(int, actions), END]
        return len(example.actions) <= self.most_actions

    def decode(
        self, example: Example, line: int, actions: Sequence[int]
    ) -> tuple[int, list[TokenEdit]] | None:
        """The line's number in the program and its changes; None if the actions make no sense."""
        tokenized, size = example.tokenized, len(self.vocabulary)
        line += _skipped_lines(tokenized)
        number, start = tokenized.line_numbers[line], int(tokenized.starts[line])
        steps: list[tuple[int, int, str]] = []
        for action in actions:
            if action < size:
                steps.append((COPY, 0, STAND_INS.get(action, self.vocabulary.words[action])))
            else:
                place = int(tokenized.visible[(action - size) // POINTERS])
                spelling = tokenized.spellings[tokenized.symbols[place]]
                steps.append(((action - size) % POINTERS, place - start, spelling))
        written = [token for kind, _, token in steps if kind == COPY]
        old = split_line(tokenized.code_lines[number - 1])
        changes = _parse(steps) if self.settings.edits else find_changes(old, written)
        is_sound = changes and changes[-1].end <= len(old) and written.count(LINE_END) <= 1
        return (number, changes) if is_sound else None

    def _point(self, place: Array, kind: int) -> Array:
        return len(self.vocabulary) + POINTERS * place + kind

    def _write(self, example: Example, token: str) -> Array:
        tokenized = example.tokenized
        if token in tokenized.spellings:
            same = tokenized.symbols[tokenized.visible] == tokenized.spellings.index(token)
            if same.any():
                return np.asarray(example.writes[same.argmax()])
        entry = self.vocabulary.entry(token)
        return np.asarray(entry.kind if entry.exact < 0 else entry.exact)


def _skipped_lines(tokenized: Tokenized) -> int:
    """How many lines lie above the window."""
    return int(tokenized.lines[tokenized.visible[tokenized.starts[1]]]) - 1


def _cliques(table: TokenTable, is_name: Array) -> Array:
    """The nodes are the message's arguments, their uses in the code, and all identifiers."""
    is_node = (is_name > 0) | table.symbols_among(table.is_argument)
    may_join = (table.own_lines > 0) | table.is_argument
    own_symbols = table.symbols - table.first_symbols[table.owners]
    return np.asarray((own_symbols + 1) * (is_node[table.symbols] & may_join))


def _parse(steps: Sequence[tuple[int, int, str]]) -> list[TokenEdit]:
    changes: list[TokenEdit] = []
    start, done = None, 0
    for kind, place, token in steps:
        if kind == CUT and start is None and place >= done:
            start = place
        elif kind == RESUME and start is not None and place >= start:
            changes.append(TokenEdit(start, place, ()))
            start, done = None, place
        elif kind == COPY and start is None and changes:
            changes[-1] = changes[-1]._replace(tokens=(*changes[-1].tokens, token))
        else:
            return []
    return changes if start is None else []
