"""A change's author may have missed users that this build does not compile.

An answer may mend those too, in just the way that the change or the true fix mends the others.
"""

import functools
from collections.abc import Iterator, Sequence

from ...files.diff import Difference, differences
from ...files.edits import Edit, apply_edits
from ...files.patch.reading import read_patch
from ...syntax.lexer import Token, lex
from .projects import BrokenProject
from .undoing import changed_lines

# The tokens that go and those that come. An insertion has the token before it in both.
_Swap = tuple[tuple[str, ...], tuple[str, ...]]


def without_further_users(task: BrokenProject, path: str, repaired: str) -> str:
    """`repaired`, with such users as the true project has them. The compiler must then agree."""
    swaps, gone = _swaps(task.fix_patch, task.change)
    if not swaps:
        return repaired
    codebase = task.project.codebase
    theirs, ours = _code(codebase.files[path]), _code(repaired)
    is_read, inactive = codebase.reached_by([path]), codebase.inactive.get(path, ())
    texts, edits = [token.text for token in theirs], []
    for found in differences(texts, [token.text for token in ours]):
        if found.new and (swap := _swap(texts, found)) in swaps:
            at = theirs[found.old.stop - 1].start
            is_unread = not is_read or any(start <= at < end for start, end in inactive)
            if is_unread or not gone.isdisjoint(swap[0]):
                start, end = ours[found.new.start].start, ours[found.new.stop - 1].end
                edits.append(Edit(start, end, " ".join(found.lost)))
    return apply_edits(repaired, edits)


@functools.lru_cache(maxsize=64)
def _swaps(fix: str, change: str | None) -> tuple[set[_Swap], set[str]]:
    """Those that involve a name; and the names that the change takes out and brings nowhere."""
    if not change:
        return set(), set()
    changed = list(_sides(change))
    swaps = {
        _swap(old, one) for old, new in (*_sides(fix), *changed) for one in differences(old, new)
    }
    removed, added = ({token for one in changed for token in one[side]} for side in (0, 1))
    named = {swap for swap in swaps if any(map(str.isidentifier, swap[0]))}
    return named, set(filter(str.isidentifier, removed - added))


def _sides(patch: str) -> Iterator[tuple[list[str], list[str]]]:
    """The tokens that it removes from each file, and those that it adds."""
    for section in read_patch(patch):
        lines = changed_lines(patch, section.new_path or "")
        old, new = ([token.text for token in _code("\n".join(side))] for side in lines)
        yield old, new


def _swap(old: Sequence[str], found: Difference[str]) -> _Swap:
    before = () if found.lost else tuple(old[found.old.start - 1 : found.old.start])
    return (*before, *found.lost), (*before, *found.added)


def _code(text: str) -> list[Token]:
    return [token for token in lex(text) if token.kind not in ("space", "comment")]
