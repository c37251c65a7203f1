"""Chooses the lines of a long program that a prompt shows.

The choice is made from the broken program and its error alone, so it cannot point at the repair.
Where that misses the repair, a run of lines is added with the repair at a random place in it. Other
rows get such a run too, anywhere, so that an added run is no hint either.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import Any

from ....syntax import Token, code_tokens
from ....syntax.words import CPP_KEYWORDS
from .token_limit import TokenLimit

GAP = "..."
# Any answer up to this share of the limit leaves the prompt the same room.
_ANSWER_SHARE = 1 / 12
_PADDING_LINES, _DECOY_SHARE = 6, 0.25
# A cause lies before its error more often than after it.
_LATER_LINE_COST, _DECLARATION_COST = 2.5, 2.0
_LONGEST_DECLARATION = 3
_AFTER_DECLARED_NAME = frozenset(";,=([){:")
_STARTS_AN_EXPRESSION = frozenset(("return", "else", "case", "goto", "throw", "delete", "do"))


def fit_prompt(
    row: Mapping[str, Any],
    needed: Sequence[range],
    render: Callable[[str | None], str],
    answer: str,
    limit: TokenLimit,
) -> str | None:
    """A prompt that shows the error and the `needed` lines, or None if none is short enough.

    `render` makes the prompt of an excerpt with numbered lines, or of the whole program for None.
    """
    answer_room = max(limit.count(answer), round(limit.most * _ANSWER_SHARE))
    room = limit.most - limit.chat_template - answer_room
    if limit.count(whole := render(None)) <= room:
        return whole
    lines = row["broken_code"].removesuffix("\n").split("\n")
    error_line, rng = min(row["error_line"], len(lines)), Random(row["id"])
    ranked = _by_relevance(row["broken_code"], error_line)
    lines_room = room - limit.count(render(""))
    needed = [range(run.start, min(run.stop, len(lines) + 1)) for run in needed]
    added: dict[range, list[int]] = {}
    anywhere, size = rng.randint(1, len(lines)), len(needed[0]) if needed else 1
    decoy = _padded(range(anywhere, anywhere + size), rng) if rng.random() < _DECOY_SHARE else []
    while True:
        order = chain([error_line], *added, *(added.values() or [decoy]), ranked)
        shown = _first_that_fit(order, lines, lines_room, limit)
        missed = next((run for run in needed if not shown.issuperset(run)), None)
        if missed in added or error_line not in shown:
            return None
        if missed is not None:
            added[missed] = _padded(missed, rng)
        elif (excess := limit.count(prompt := render(_excerpt(lines, shown))) - room) > 0:
            lines_room -= excess
        else:
            return prompt


def _padded(run: range, rng: Random) -> list[int]:
    before = rng.randint(0, _PADDING_LINES)
    return list(range(run.start - before, run.stop + _PADDING_LINES - before))


def _first_that_fit(
    order: Iterable[int], lines: Sequence[str], room: int, limit: TokenLimit
) -> set[int]:
    shown: set[int] = set()
    gap_cost = limit.count(f"{GAP}\n")
    for line in order:
        if 1 <= line <= len(lines) and line not in shown:
            new_gaps = 1 - (line - 1 in shown) - (line + 1 in shown)
            room -= limit.count(f"{line}: {lines[line - 1]}\n") + new_gaps * gap_cost
            if room < 0:
                break
            shown.add(line)
    return shown


def _excerpt(lines: Sequence[str], shown: set[int]) -> str:
    """Each gap has a mark, and so has the end if it is cut off."""
    excerpt = []
    for number, text in enumerate(lines, 1):
        if number in shown:
            excerpt.append(f"{number}: {text}")
        elif number == 1 or number - 1 in shown:
            excerpt.append(GAP)
    return "\n".join(excerpt)


def _by_relevance(code: str, error_line: int) -> list[int]:
    """Every line: those near the error first, each soon followed by the declarations it uses."""
    lines, tokens = code.split("\n"), code_tokens(code)
    nearness = {
        line: error_line - line if line <= error_line else (line - error_line) * _LATER_LINE_COST
        for line in range(1, len(lines) + 1)
    }
    rank = dict(nearness)
    for used_at, declared_at in _uses(tokens):
        for line in range(declared_at, min(declared_at + _LONGEST_DECLARATION, len(lines) + 1)):
            rank[line] = min(rank[line], (nearness[used_at] + 1) * _DECLARATION_COST)
            if not lines[line - 1].rstrip().endswith((",", "(", "\\")):
                break
    return sorted(rank, key=rank.__getitem__)


def _uses(tokens: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """The line of each name, with that of its nearest declaration, or else of its first mention.

    This goes by looks, since the program is broken and its types may be declared in headers.
    """
    declared: dict[str, int] = {}
    for index, token in enumerate(tokens):
        if token.kind == "word" and token.text not in CPP_KEYWORDS:
            if token.text not in declared or _looks_declared(tokens, index):
                declared[token.text] = token.line
            yield token.line, declared[token.text]


def _looks_declared(tokens: Sequence[Token], index: int) -> bool:
    before = index - 1
    while before > 1 and tokens[before].text in ("*", "&"):
        before -= 1
    after = tokens[index + 1].text if index + 1 < len(tokens) else ""
    last_word = tokens[before]
    if after not in _AFTER_DECLARED_NAME or last_word.text in _STARTS_AN_EXPRESSION:
        return False
    # `a * b` is a product unless it opens a statement or a parameter.
    opens = before == index - 1 or tokens[before - 1].text in ";{},(" or after == "="
    return (last_word.kind == "word" and opens) or (last_word.text == ">" and after != ")")
