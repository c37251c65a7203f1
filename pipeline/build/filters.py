"""The checks that need no compiler, exact duplicates, and splits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...schemas import SPLITS, Drop, Program, content_hash
from ...syntax import code_tokens, lex, spellings

_MIGHT_RENUMBER = re.compile(r"(?:#|%:|\?\?=)[ \t]*(?:[\d\\/]|li)")


def drop(program: Program, reason: str, message: str = "") -> Drop:
    return Drop(program.id, reason, message, program.source)


def filter_program(program: Program, max_lines: int) -> Program | Drop:
    code = program.own_code
    lines = code.count("\n") + (not code.endswith("\n"))
    if lines > max_lines:
        return drop(program, "too_many_lines", f"{lines} lines")
    if all(token.kind in ("space", "comment") for token in lex(code)):
        return drop(program, "empty")
    if _MIGHT_RENUMBER.search(program.code) and _renumbers_lines(program.code):
        return drop(program, "line_directive", "#line makes the compiler misreport lines")
    return program


def _renumbers_lines(code: str) -> bool:
    tokens = code_tokens(code.replace("??=", "#"))
    return any(
        sign.in_directive
        and sign.text in ("#", "%:")
        and (index == 0 or tokens[index - 1].line < sign.line)
        and (name.text == "line" or name.kind == "number")
        for index, (sign, name) in enumerate(pairwise(tokens))
    )


def token_key(program: Program, tokens: Sequence[str] | None = None) -> str:
    """The same for programs that differ only in spacing and comments, whatever their language.

    Pass `tokens` if the spellings of the program's `own_code` are at hand.
    """
    own_tokens = spellings(program.own_code) if tokens is None else tokens
    return content_hash(*own_tokens)


def rank(program: Program) -> tuple[str, ...]:
    """Among duplicates the smallest survives, whatever order they came in."""
    return content_hash(program.code), program.id, repr(replace(program, code=""))


def drop_duplicates(same: Iterable[Program]) -> Iterator[Program | Drop]:
    """`same` is read twice, not held."""
    survivor = min(same, key=rank)
    yield survivor
    is_met = False
    for program in same:
        if is_met or program != survivor:
            yield drop(program, "duplicate", f"of {survivor.id}")
        else:
            is_met = True


def split_of(program: Program, shares: Sequence[float]) -> str:
    """The input's own split, else one by a hash of the problem, or of the program if none."""
    return program.split or split_by_hash(program.problem or program.code, shares)


def split_by_hash(text: str, shares: Sequence[float]) -> str:
    point = int(content_hash(text)[:12], 16) / 16**12 * sum(shares)
    for name, share in zip(SPLITS, shares, strict=True):
        if point < share:
            return name
        point -= share
    return SPLITS[0]
