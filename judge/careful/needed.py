"""Asks the compiler which error each part of a repair mends, by undoing that part."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ...compiler import Unit
from ...compiler.diagnostics import ParsedDiagnostic, undefined_reference
from ...compiler.toolchain import STRICT_CALLS
from ...files.diff import differences
from ...files.edits import Edit, apply_edits
from ...syntax import Token, code_tokens
from ..inspection import Inspector

_MOST_FOR_PAIRS = 8


class Change(NamedTuple):
    """Tokens that differ, the token after them, and the edit to the repair that undoes them."""

    lost: Sequence[Token]
    added: Sequence[Token]
    following: str
    undo: Edit


def changes_between(code: str, repaired: str) -> list[Change]:
    old, new = code_tokens(code), code_tokens(repaired)
    found = []
    for one in differences([token.text for token in old], [token.text for token in new]):
        (first, last), (start, end) = _gap(code, old, one.old), _gap(repaired, new, one.new)
        following = old[one.old.stop].text if one.old.stop < len(old) else ""
        lost, added = old[one.old.start : one.old.stop], new[one.new.start : one.new.stop]
        found.append(Change(lost, added, following, Edit(start, end, code[first:last])))
    return found


def mended_errors(
    inspector: Inspector, repaired: Unit, changes: Sequence[Change]
) -> list[tuple[Change, ParsedDiagnostic]] | None:
    """Each change with the error that comes back without it. None if one is not needed."""
    if repaired.language == "c" and not inspector.first_error(repaired.with_flags(STRICT_CALLS)):
        strict = repaired.with_flags(STRICT_CALLS)
    else:
        strict = repaired

    def error_without(*undone: Edit) -> ParsedDiagnostic | None:
        text = apply_edits(repaired.text, undone)
        if error := inspector.first_error(strict.with_text(text)):
            return error
        stops_linking = inspector.builds(repaired.with_text(text)) != inspector.builds(repaired)
        return undefined_reference("?", repaired.language) if stops_linking else None

    mended = []
    for change in changes:
        if error := error_without(change.undo):
            mended.append((change, error))
        elif not _is_harmless(change):
            return None
    needed = [change for change, _ in mended]
    return mended if all(error_without(*edits) for edits in _lesser_repairs(needed)) else None


def _lesser_repairs(changes: Sequence[Change]) -> Iterator[Sequence[Edit]]:
    """Two changes may need only each other. One may hide beside a semicolon that is needed."""
    undoing = [change.undo for change in changes]
    if 2 < len(changes) <= _MOST_FOR_PAIRS:
        yield from combinations(undoing, 2)
    if len(changes) > 3:
        yield from combinations(undoing, len(changes) - 1)
    for change in changes:
        ends = {token.text for token in (*change.added[:1], *change.added[-1:])}
        if len(change.added) > 1 and ";" in ends and not _is_harmless(change):
            only_semicolon = change.undo._replace(text=f"{change.undo.text.rstrip()};\n")
            others = (undo for undo in undoing[:_MOST_FOR_PAIRS] if undo != change.undo)
            yield [only_semicolon]
            yield from ([only_semicolon, undo] for undo in others)


def _is_harmless(change: Change) -> bool:
    """An include, or the `return 0` that many writers end `main` with."""
    added = [token.text for token in change.added]
    is_include = "include" in added and all(token.in_directive for token in change.added)
    ends_main = [one for one in added if one not in ";}"] == ["return", "0"]
    return not change.lost and (is_include or (ends_main and "}" in (*added, change.following)))


def _gap(code: str, tokens: Sequence[Token], span: range) -> tuple[int, int]:
    """From the end of the token before `span` to the start of the one after it."""
    start = tokens[span.start - 1].end if span.start else 0
    return start, tokens[span.stop].start if span.stop < len(tokens) else len(code)
