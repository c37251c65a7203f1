"""Facts about each token that are cheap to count and slow to learn."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, compress

import numpy as np
from numpy.typing import NDArray

from ...compiler.diagnostics import Kind
from ...schemas import Language
from ..settings import ModelSettings
from .queries import Array
from .table import TokenTable, owners_of, running_sums
from .tokens import indent_width
from .vocabulary import slips

_SLOTS, _DEEPEST = 48, 1 << 31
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
    return int(max(values.stop for values in hint_offsets(settings).values()))


def find_hints(
    settings: ModelSettings,
    table: TokenTable,
    languages: Sequence[Language],
    is_name: Array,
    misspelt: Array,
) -> NDArray[np.uint8]:
    """A row for each token, of values below `hint_values`. The last two inputs are by symbol."""
    symbols, lines, owners = table.symbols, table.lines, table.owners
    in_code, line_ends = table.own_lines > 0, table.starts[1:] - 1
    parentheses = _depths(table, _PARENTHESES, table.starts)
    braces = _depths(table, _BRACES, table.first_tokens)
    is_cpp = np.array([language == "cpp" for language in languages])[owners]
    hints = {
        "region": 2 * in_code + table.is_argument + table.is_code + 4 * is_cpp,
        "misspelt": misspelt[symbols],
        "likeness": _likeness(table, is_name)[symbols],
        "uses": _uses(table) * is_name[symbols],
        "slot": ((running_sums(is_name, table.first_symbols) % _SLOTS + 1) * is_name)[symbols],
        "parentheses": _within(parentheses, -2, 5),
        "parentheses_at_line_end": _within(parentheses[line_ends], -2, 2)[lines],
        "braces": _within(braces, -1, 6),
        "braces_at_end": _within(braces[table.first_tokens[1:] - 1], -2, 2)[owners],
        "indent": _indents(table, braces[line_ends].clip(0))[lines],
    }
    if settings.message:
        errors = table.first_tokens[:-1] + np.array([one.error or 0 for one in table.programs])
        from_error = np.arange(len(lines)) - errors[owners]
        hints["tokens_from_error"] = _within(from_error, -8, 8) * in_code
        hints["lines_from_error"] = _within(lines - lines[errors][owners], -10, 10) * in_code
        if settings.scopes:
            hints["scopes"] = _scopes(table, from_error < 0, is_name, braces, parentheses)
        if settings.notes:
            hints["notes"] = _notes(table)
    offsets = hint_offsets(settings)
    columns = np.empty((len(offsets), len(lines)), np.uint8)
    for index, (name, values) in enumerate(offsets.items()):
        columns[index] = hints.get(name, 0) + values.start
    return columns.T


def _within(values: Array, least: int, most: int) -> Array:
    return np.asarray(values.clip(least, most) - least)


def _depths(table: TokenTable, steps: dict[str, int], starts: Array) -> Array:
    moves = table.by_symbol(lambda spelling: steps.get(spelling, 0))[table.symbols]
    return running_sums(moves * table.is_code, starts)


def _uses(table: TokenTable) -> Array:
    """How often the code uses each token's symbol, and whether this is the first time."""
    places = table.is_code.nonzero()[0]
    counts = np.bincount(table.symbols[places], minlength=table.first_symbols[-1])
    uses = 2 * np.minimum(counts, 4)[table.symbols]
    uses[places[table.first_places(places)[counts > 0]]] += 1
    return np.asarray(uses)


def _likeness(table: TokenTable, is_name: Array) -> Array:
    """By symbol: 3 if the message quotes it, 2 if only its case differs, 1 if it is a typo away."""
    likeness, are_names = np.zeros(len(is_name), np.int64), is_name.tolist()
    for one, first in zip(table.programs, table.first_symbols.tolist(), strict=False):
        message, spellings = slice(one.note_text.start), one.spellings
        quoted = one.symbols[message][one.is_argument[message]].tolist()
        if blamed := next((spellings[at] for at in quoted if are_names[first + at]), None):
            near, lower = slips(blamed), blamed.lower()
            names = compress(enumerate(spellings, first), are_names[first : first + len(spellings)])
            for symbol, name in names:
                if not near.isdisjoint(slips(name)):
                    likeness[symbol] = 1 + (name.lower() == lower)
        for symbol in quoted:
            likeness[first + symbol] = 3
    return likeness


def _indents(table: TokenTable, depths: Array) -> Array:
    """Each line's indent against the line before and the line that opened its block; 0 if flat.

    `depths` has how many blocks are open at the end of each line.
    """
    texts = (one.code_lines[at - 1] for one in table.programs for at in one.line_numbers)
    widths = np.fromiter(map(indent_width, texts), np.int64)
    messages = table.first_lines[:-1]
    widths[messages] = 0
    # The nearest line above that ends in fewer blocks, found for all lines at once in long jumps.
    outside, seeking = np.arange(-1, len(depths) - 1), depths.nonzero()[0]
    while len(seeking := seeking[depths[outside[seeking]] >= depths[seeking]]):
        outside[seeking] = outside[outside[seeking]]
    previous, opener = np.roll(widths, 1), np.roll(widths[outside + 1] * (depths > 0), 1)
    values = 5 + 3 * np.sign(widths - previous) + np.sign(widths - opener)
    values[messages] = 0
    is_indented = np.maximum.reduceat(widths, messages) > 0
    return np.asarray(values * is_indented[owners_of(table.first_lines)])


def _scopes(
    table: TokenTable,
    is_before: NDArray[np.bool_],
    is_name: Array,
    braces: Array,
    parentheses: Array,
) -> Array:
    """Whether a token's block is still open at the error; for a name, whether any use's is.

    What stands in parentheses, as a parameter does, counts as part of the block that follows.
    """
    following = np.roll(braces, -1)
    closed_to = np.where(is_before & (following < braces), following, _DEEPEST)
    # Offset each program's depths, so that a running minimum never crosses into another program.
    lift = table.owners * 2 * _DEEPEST
    lowest = np.minimum.accumulate((closed_to + lift)[::-1])[::-1] - lift
    is_open = (lowest >= braces + (parentheses > 0)) & is_before & table.is_code
    by_symbol = is_name * (1 + table.symbols_among(is_open))
    return np.asarray(2 * by_symbol[table.symbols] + is_open)


def _notes(table: TokenTable) -> Array:
    """1 in a note's text. In a line that it points at, its kind, and one more at its token."""
    values = np.zeros(len(table.lines), np.int64)
    for one, first in zip(table.programs, table.first_tokens.tolist(), strict=False):
        for kind, token in reversed(one.pointers):
            own, line = values[first:], one.lines[token]
            own[one.note_text] = 1
            own[one.starts[line] : one.starts[line + 1]] = 2 + 2 * _NOTE_KINDS.get(kind, 0)
            own[token] += 1
    return values
