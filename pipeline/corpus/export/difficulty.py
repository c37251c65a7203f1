"""How hard a mistake is, by the cheapest thing that mends it."""

import re

from ....compiler.diagnostics import ParsedDiagnostic
from ....compiler.kinds import Kind
from ....files.diff import differences
from ....syntax import spellings

# Following the compiler's own hint; trying each one-token change at its line; anything else.
DIFFICULTIES = EASY, MEDIUM, HARD = ("easy", "medium", "hard")
_SUGGESTION = re.compile(
    r"(?:did you mean|meant? to use|suggested alternatives?:)[^‘']*[‘'](.+?)[’']"
)
_HEADER = re.compile(r"<[\w./+]+>")


def difficulty_of(code: str, wanted: str, error: ParsedDiagnostic) -> str:
    """`wanted` is `code` with the cause of `error` mended."""
    old = spellings(code)
    changes = differences(old, spellings(wanted))
    if len(changes) != 1:
        return HARD
    [change] = changes
    lost, added = "".join(change.lost), "".join(change.added)
    said = [error.message, *(note.message for note in error.notes)]
    if not lost and any(
        sorted(f"#include{header}") == sorted(added) for header in _HEADER.findall(" ".join(said))
    ):
        return EASY
    if not _is_at(code, wanted, error.line or 0):
        return HARD
    suggested = {found for one in said for found in _SUGGESTION.findall(one)}
    suggested |= {fix.text.strip() for one in (error, *error.notes) for fix in one.fix_its}
    expected = error.quoted if error.kind is Kind.EXPECTED and not lost else ()
    is_stray = not added and error.kind is Kind.STRAY_CHARACTER
    if is_stray or added in expected or (added in suggested and len(change.lost) <= 1):
        return EASY
    is_at_hand = not added.isidentifier() or added in old
    return MEDIUM if max(len(change.lost), len(change.added)) == 1 and is_at_hand else HARD


def _is_at(code: str, wanted: str, line: int) -> bool:
    """A token that is missing is often reported on the next line that has one."""
    old = code.split("\n")
    changes = differences(old, wanted.split("\n"))
    return any(
        one.old.start <= line and not any(map(str.strip, old[one.old.stop : line - 1]))
        for one in changes
    )
