"""Facts about each token that are cheap to count and slow to learn."""

from functools import cache
from itertools import accumulate

import numpy as np

from ...compiler.diagnostics import Kind
from ...schemas import Language
from ..settings import ModelSettings
from .queries import Array, Tokenized
from .vocabulary import slips

_SLOTS = 48
# How many values each hint takes.
_SIZES = {
    "region": 8,
    "misspelt": 2,
    "likeness": 4,
    "uses": 10,
    "slot": _SLOTS + 1,
    "tokens_from_error": 17,
    "lines_from_error": 21,
    "parentheses": 8,
    "parentheses_at_line_end": 5,
    "braces": 8,
    "braces_at_end": 5,
    "indent": 10,
}
_NOTE_KINDS = {Kind.CANDIDATE: 1, Kind.DECLARED_HERE: 2, Kind.MACRO_EXPANSION: 3}
# Only a model with the setting of the same name has one of these.
_OPTIONAL_SIZES = {"scopes": 6, "notes": 4 + 2 * len(_NOTE_KINDS)}
_PARENTHESES, _BRACES = {"(": 1, "[": 1, ")": -1, "]": -1}, {"{": 1, "}": -1}


@cache
def hint_offsets(settings: ModelSettings) -> dict[str, slice]:
    """The values that each of a model's hints takes."""
    sizes = _SIZES | {name: n for name, n in _OPTIONAL_SIZES.items() if getattr(settings, name)}
    ends = zip(sizes, accumulate(sizes.values()), strict=True)
    return {name: slice(end - sizes[name], end) for name, end in ends}


def hint_values(settings: ModelSettings) -> int:
    return max(values.stop for values in hint_offsets(settings).values())


def find_hints(
    settings: ModelSettings,
    tokenized: Tokenized,
    language: Language,
    is_name: Array,
    misspelt: Array,
) -> Array:
    """A row for each token, of values below `hint_values`. The last two inputs are by symbol."""
    symbols, lines, starts = tokenized.symbols, tokenized.lines, tokenized.starts
    in_code = lines > 0
    parentheses, braces = _depths(tokenized, _PARENTHESES), _depths(tokenized, _BRACES)
    parentheses -= np.concatenate(([0], parentheses))[starts[lines]]
    hints = {
        "region": 2 * in_code + tokenized.is_argument + tokenized.is_code + 4 * (language == "cpp"),
        "misspelt": misspelt[symbols],
        "likeness": _likeness(tokenized, is_name)[symbols],
        "uses": _uses(tokenized) * is_name[symbols],
        "slot": ((is_name.cumsum() % _SLOTS + 1) * is_name)[symbols],
        "parentheses": _within(parentheses, -2, 5),
        "parentheses_at_line_end": _within(parentheses[starts[1:] - 1], -2, 2)[lines],
        "braces": _within(braces, -1, 6),
        "braces_at_end": _within(braces[-1:], -2, 2),
        "indent": _indents(tokenized, braces)[lines],
    }
    if (error := tokenized.error) is not None:
        hints["tokens_from_error"] = _within(np.arange(len(lines)) - error, -8, 8) * in_code
        hints["lines_from_error"] = _within(lines - lines[error], -10, 10) * in_code
        if settings.scopes:
            hints["scopes"] = _scopes(tokenized, error, is_name, braces, parentheses)
    if tokenized.pointers:
        hints["notes"] = _notes(tokenized)
    offsets = hint_offsets(settings)
    table = np.empty((len(offsets), len(lines)), np.int64)
    for row, (name, values) in enumerate(offsets.items()):
        table[row] = hints.get(name, 0) + values.start
    return table.T


def _scopes(
    tokenized: Tokenized, error: int, is_name: Array, braces: Array, parentheses: Array
) -> Array:
    """Whether a token's block is still open at the error; for a name, whether any use's is.

    What stands in parentheses, as a parameter does, counts as part of the block that follows.
    """
    closed_to = np.where(braces[1 : error + 1] < braces[:error], braces[1 : error + 1], 1 << 20)
    lowest = np.minimum.accumulate(closed_to[::-1])[::-1]
    is_open = np.zeros(len(braces), np.bool_)
    is_open[:error] = lowest >= braces[:error] + (parentheses[:error] > 0)
    is_open &= tokenized.is_code
    by_symbol = np.array(is_name)
    by_symbol[tokenized.symbols[is_open]] *= 2
    return np.asarray(2 * by_symbol[tokenized.symbols] + is_open)


def _notes(tokenized: Tokenized) -> Array:
    """1 in a note's text. In a line that it points at, its kind, and one more at its token."""
    values = np.zeros(len(tokenized.lines), np.int64)
    values[tokenized.note_text] = 1
    for kind, token in reversed(tokenized.pointers):
        values[tokenized.lines == tokenized.lines[token]] = 2 + 2 * _NOTE_KINDS.get(kind, 0)
        values[token] += 1
    return values


def _within(values: Array, least: int, most: int) -> Array:
    return np.minimum(np.maximum(values, least), most) - least


def _depths(tokenized: Tokenized, steps: dict[str, int]) -> Array:
    moves = np.array([steps.get(spelling, 0) for spelling in tokenized.spellings])[
        tokenized.symbols
    ]
    return np.asarray((moves * tokenized.is_code).cumsum())


def _uses(tokenized: Tokenized) -> Array:
    """How often the code uses each token's symbol, and whether this is the first time."""
    places, size = tokenized.is_code.nonzero()[0], len(tokenized.spellings)
    code = tokenized.symbols[places]
    uses = 2 * np.minimum(np.bincount(code, minlength=size), 4)[tokenized.symbols]
    uses[places[np.unique(code, return_index=True)[1]]] += 1
    return np.asarray(uses)


def _likeness(tokenized: Tokenized, is_name: Array) -> Array:
    """By symbol: 3 if the message quotes it; 2 or 1 if a case or a slip from the quoted name."""
    message = slice(tokenized.note_text.start)
    quoted = tokenized.symbols[message][tokenized.is_argument[message]]
    likeness = np.zeros(len(is_name), np.int64)
    if blamed := next((tokenized.spellings[one] for one in quoted if is_name[one]), None):
        near, lower = slips(blamed), blamed.lower()
        for symbol in is_name.nonzero()[0].tolist():
            if not near.isdisjoint(slips(name := tokenized.spellings[symbol])):
                likeness[symbol] = 1 + (name.lower() == lower)
    likeness[quoted] = 3
    return likeness


def _indents(tokenized: Tokenized, braces: Array) -> Array:
    """Each line's indent against the line before and the line that opened its block; 0 if flat."""
    texts = [
        tokenized.code_lines[number - 1].expandtabs(4) for number in tokenized.line_numbers[1:]
    ]
    widths = [len(text) - len(text.lstrip()) for text in texts]
    if not any(widths):
        return np.zeros(len(tokenized.line_numbers), np.int64)
    values, previous = [0], 0
    openers: list[int] = []
    for width, depth in zip(widths, braces[tokenized.starts[2:] - 1].tolist(), strict=True):
        opener = openers[-1] if openers else 0
        values.append(
            5 + 3 * ((width > previous) - (width < previous)) + (width > opener) - (width < opener)
        )
        del openers[max(depth, 0) :]
        openers += [width] * (depth - len(openers))
        previous = width
    return np.array(values)
