"""The checks that need no compiler, exact duplicates, and splits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...schemas import SPLITS, Drop, Program, content_hash
from ...syntax import code_tokens, lex, spellings
from .pair_edits import changed_lines

# A fix that changes more is another program.
_MOST_CHANGED_LINES = 40
_MIGHT_RENUMBER = re.compile(r"(?:#|%:|\?\?=)[ \t]*(?:[\d\\/]|li)")


def drop(program: Program, reason: str, message: str = "") -> Drop:
    return Drop(program.id, reason, message, program.source)


def filter_program(program: Program, max_lines: int) -> Program | Drop:
    if program.broken is None:
        return _filter_text(program, max_lines)
    for text in (program.broken, program.code):
        if isinstance(found := _filter_text(replace(program, code=text), max_lines), Drop):
            return found
    if (changed := changed_lines(program.broken, program.code)) > _MOST_CHANGED_LINES:
        return drop(program, "too_many_changes", f"its fix changes {changed} lines")
    return program


def _filter_text(program: Program, max_lines: int) -> Program | Drop:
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


def attempt_key(program: Program) -> str:
    """Tells apart the real pairs that have one fix. Empty for any other program."""
    return "" if program.broken is None else content_hash(*spellings(program.broken))


def rank(program: Program) -> tuple[str, ...]:
    """Among duplicates the smallest survives, whatever order they came in."""
    tie_break = repr(replace(program, code="")) + content_hash(program.broken or "")
    return content_hash(program.code), program.id, tie_break


def drop_duplicates(same: Iterable[Program]) -> Iterator[Program | Drop]:
    """Of programs with one `token_key`, one stays for each attempt, and all in one split.

    `same` is read three times, not held.
    """
    first, survivors = min(same, key=rank), dict[str, Program]()
    for program in (one for one in same if one.split == first.split):
        key = attempt_key(program)
        survivors[key] = min(program, survivors.get(key, program), key=rank)
    yield from survivors.values()
    unmet = set(survivors.values())
    for program in same:
        if program in unmet:
            unmet.remove(program)
        else:
            kept = survivors[attempt_key(program)] if program.split == first.split else first
            yield drop(program, "duplicate", f"of {kept.id}")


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
