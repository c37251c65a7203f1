"""Includes and forward declarations, which a patch may place in any file that serves.

A file is compared with the true one after it has been given the true one's. The compiler then has
to show that they make no difference to any source.
"""

import functools
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ...files.diff import differences
from ...files.edits import Edit, apply_edits
from ...project.codebase import TOP
from ...schemas import Language
from ...syntax.directives import Directive, tokens_and_directives
from ..equivalence.versions import DiffersError
from ..reading import read_program
from .projects import BrokenProject
from .undoing import changed_lines

_INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
_MAY_MOVE = re.compile(r"include|\b(?:class|struct|union)\s+\w+\s*;")


class _Piece(NamedTuple):
    """A token, a directive or a forward declaration. `header` is what an include names."""

    text: str
    start: int
    end: int
    is_movable: bool = False
    header: str | None = None


def may_differ_in_placing(repaired: str, fixed: str, language: Language) -> bool:
    """Several times as fast as finding out how."""
    changes = differences(repaired.split("\n"), fixed.split("\n"))
    if any(_MAY_MOVE.search(line) for one in changes for line in (*one.lost, *one.added)):
        return True
    ours, theirs = (read_program(text, language).includes for text in (repaired, fixed))
    return [one.path for one in ours] != [one.path for one in theirs]  # One may be in a comment.


def with_true_placing(repaired: str, fixed: str) -> str:
    """`repaired`, with the includes and forward declarations of `fixed` in place of its own."""
    ours, theirs = _pieces(repaired), _pieces(fixed)
    edits: list[Edit] = []
    for change in differences([one.text for one in ours], [one.text for one in theirs]):
        own, true = (
            ours[change.old.start : change.old.stop],
            theirs[change.new.start : change.new.stop],
        )
        if any(one.header and not one.is_movable for one in (*own, *true)):
            raise DiffersError("changes an include that is part of a declaration")
        edits += (Edit(one.start, one.end, "") for one in own if one.is_movable)
        start, end = (
            ours[at].start if at < len(ours) else len(repaired)
            for at in (change.old.start, change.old.stop)
        )
        place = start
        for one in true:
            if one.is_movable:
                edits.append(Edit(place, place, f"\n{fixed[one.start : one.end]}\n"))
            else:
                place = end
    return apply_edits(repaired, edits)


def require_fair_includes(task: BrokenProject, differing: Mapping[str, str]) -> None:
    """Raises `DiffersError`. An author's include may give way to another, but not just go."""
    codebase, is_replaced, dropped = task.project.codebase, False, list[tuple[str, _Piece]]()
    for path, text in differing.items():
        ours, theirs = _headers(text), _headers(codebase.files[path])
        removed, added = _changed_includes(task.change, path)
        if _names(ours - theirs) & removed or (_names(theirs) - _names(ours)) & added:
            raise DiffersError(f"undoes the change to the includes of {path}")
        for header in sorted(ours - theirs):
            resolved = posixpath.normpath(posixpath.join(posixpath.dirname(path), header))
            if resolved.startswith(("/", "../")) or (
                header.startswith(f"{TOP}/") and header.removeprefix(f"{TOP}/") in codebase.files
            ):
                raise DiffersError(f"includes {header}, which is outside the project")
        lost = (theirs - ours) & _headers(task.files[path])
        dropped += ((path, one) for one in _pieces(codebase.files[path]) if one.header in lost)
        is_replaced |= bool(_movable(text) - _movable(codebase.files[path]))
        _require_inactive_includes(path, text, codebase.files[path], codebase.inactive.get(path))
    if dropped and not is_replaced:
        raise DiffersError(f"drops the include of {dropped[0][1].header} from {dropped[0][0]}")


def _require_inactive_includes(
    path: str, repaired: str, fixed: str, inactive: Sequence[Sequence[int]] | None
) -> None:
    """No compile can show that another platform does without one."""
    ours, theirs = _pieces(repaired), _pieces(fixed)
    for change in differences([one.text for one in theirs], [one.text for one in ours]):
        for one in theirs[change.old.start : change.old.stop]:
            is_unread = inactive is None or any(start <= one.start < end for start, end in inactive)
            if one.header and is_unread:
                raise DiffersError(f"drops the include of {one.header} from {path}")


def _changed_includes(change: str | None, path: str) -> tuple[set[str], set[str]]:
    """The headers that the task's change removed from a file, and those that it added."""
    removed, added = (
        {found[1] for found in map(_INCLUDE.match, lines) if found}
        for lines in changed_lines(change, path)
    )
    return _names(removed - added), _names(added - removed)


def _names(headers: set[str]) -> set[str]:
    """One for every spelling of a header: `<cstdio>` and `<stdio.h>`, or "a.h" and "lib/a.h"."""
    return {re.sub(r"^c([a-z]+)$", r"\1.h", posixpath.basename(one)) for one in headers}


def _headers(text: str) -> set[str]:
    return {one.header for one in _pieces(text) if one.header}


def _movable(text: str) -> set[str]:
    return {one.text for one in _pieces(text) if one.is_movable}


@functools.lru_cache(maxsize=12)
def _pieces(code: str) -> list[_Piece]:
    return list(_read_pieces(code))


def _read_pieces(code: str) -> Iterator[_Piece]:
    """An include in a function, a class or an initializer is code, and cannot move."""
    items = list(tokens_and_directives(code))
    texts = ["#" if isinstance(one, Directive) else one.text for one in items]
    # For each open bracket, whether it is that of a namespace or of `extern "C"`.
    scopes: list[bool] = []
    statement, skipped_to = list[str](), 0
    for at, item in enumerate(items):
        is_outside = all(scopes) and statement[:1] != ["template"] and "=" not in statement
        if at < skipped_to:
            continue
        if isinstance(item, Directive):
            text = " ".join(token.text for token in item.tokens)
            found = _INCLUDE.match("".join(token.text for token in item.tokens))
            yield _Piece(text, item.start, item.end, bool(found) and is_outside, found and found[1])
        elif is_outside and not statement and _is_forward(texts[at : at + 3]):
            skipped_to = at + 3
            yield _Piece(" ".join(texts[at:skipped_to]), item.start, items[at + 2].end, True)
        else:
            yield _Piece(item.text, item.start, item.end)
            if item.text == "{":
                scopes.append("namespace" in statement or statement[-2:-1] == ["extern"])
            elif item.text == "}" and scopes:
                scopes.pop()
            statement.append(item.text)
            if item.text in ";{}":
                statement.clear()


def _is_forward(texts: list[str]) -> bool:
    return texts[0] in ("class", "struct", "union") and texts[2:] == [";"]
