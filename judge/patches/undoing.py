"""A task's change is intended. To undo it can give the same object code as the fix does."""

import re
from collections import Counter

from ...files.patch.reading import read_patch
from ..equivalence.versions import DiffersError, Versions


def changed_lines(change: str | None, path: str) -> tuple[list[str], list[str]]:
    """Those that it removed from a file, and those that it added."""
    sections = [one for one in read_patch(change) if one.new_path == path] if change else []
    lines = [line for one in sections for hunk in one.hunks for line in hunk.lines]
    removed, added = ([line[1:] for line in lines if line[0] == mark] for mark in "-+")
    return removed, added


def require_no_old_name(versions: Versions, change: str | None, path: str) -> None:
    """Raises `DiffersError` if the repair spreads a name that the change and the fix take out."""
    removed, added = (
        Counter(re.findall(r"\b[A-Za-z_]\w*", "".join(lines)))
        for lines in changed_lines(change, path)
    )
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    for name in removed - added:
        is_spread = repaired.names[name] > broken.names[name] > fixed.names[name]
        if is_spread and name not in fixed.keywords:
            raise DiffersError(f"undoes the change by bringing back {name}")
