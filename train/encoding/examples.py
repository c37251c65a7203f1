"""Queries and repairs as numbers, and the decoder's actions back as changes.

An action below the vocabulary's size writes that word. Above it, each visible token has three:
`COPY` writes the token, `CUT` starts a change at it, and `RESUME` says that the change replaces
the tokens up to it. A model without `edits` writes the whole line, and only ever copies.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...schemas import replace_line
from ..settings import ModelSettings
from .edits import TokenEdit, find_changes, repaired_tokens
from .hints import find_hints
from .queries import Array, Query, Tokenized, tokenize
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
    hints: Array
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
        """`hide` is the share of names to treat as unknown, so that copying is learned."""
        if query.pseudocode and (
            not self.settings.pseudocode or (rng and rng.random() < _PSEUDOCODE_HIDDEN)
        ):
            query = query._replace(pseudocode=())
        if query.notes and (not self.settings.notes or (rng and rng.random() < _NOTES_HIDDEN)):
            query = query._replace(notes=())
        tokenized = tokenize(query, self.settings.window, with_message=self.settings.message)
        if tokenized is None:
            return None
        entries = zip(*map(self.vocabulary.entry, tokenized.spellings), strict=True)
        exact, kinds, nearest, is_name = np.array(list(entries))
        # The words of the message and the pseudocode are no names.
        is_name &= np.bincount(tokenized.symbols, tokenized.is_code | tokenized.is_argument) > 0
        if rng and hide:
            hidden = (rng.random(len(exact)) < hide) & (is_name > 0)
            exact[hidden] = nearest[hidden] = -1
        visible = tokenized.visible
        symbols, lines = tokenized.symbols[visible], tokenized.lines[visible]
        if self.settings.hints:
            is_literal = (kinds != NAME) & (kinds != OTHER)
            words = np.where(is_literal | (nearest < 0), kinds, nearest)
            misspelt = nearest != exact
            hints = find_hints(self.settings, tokenized, query.language, is_name, misspelt)[visible]
        else:
            words, hints = np.where(exact < 0, kinds, exact), np.zeros((len(visible), 0), np.int64)
        present, first = np.unique(symbols, return_index=True)
        writes = exact.copy()
        writes[present] = np.where(exact[present] < 0, self._point(first, COPY), exact[present])
        skipped = _skipped_lines(tokenized)
        return Example(
            tokenized=tokenized,
            words=words[symbols],
            writes=writes[symbols],
            lines=np.maximum(lines - skipped, 0),
            cliques=_cliques(tokenized, is_name)[visible],
            hints=hints,
            error_line=0
            if tokenized.error is None
            else int(tokenized.lines[tokenized.error]) - skipped,
        )

    def label(self, example: Example, code: str, line: int, text: str) -> bool:
        """Add the repair. False if it changes no token, is too long or lies out of sight."""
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


def _cliques(tokenized: Tokenized, is_name: Array) -> Array:
    """The nodes are the message's arguments, their uses in the code, and all identifiers."""
    is_node = is_name > 0
    is_node[tokenized.symbols[tokenized.is_argument]] = True
    may_join = (tokenized.lines > 0) | tokenized.is_argument
    return np.asarray((tokenized.symbols + 1) * (is_node[tokenized.symbols] & may_join))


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
