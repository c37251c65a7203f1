"""A name that the change replaced, by another or by a path to it.

The change:  - long timer_counter;      + long ticket_seq;
Before:      queue->timer_counter++     After: queue->ticket_seq++
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from .....compiler.kinds import Kind
from .....files.diff import differences
from .....syntax.words import RESERVED
from ...code import joined
from ...faults import Fault, Proposals, Rivals
from ...history import History
from ...renaming import renamed

_JOINERS = (".", "->", "::")


def propose(fault: Fault) -> Proposals:
    name = fault.unknown
    if name and fault.kind is not Kind.UNDECLARED_SCOPE and fault.name_at is not None:
        found = [one for one in successors(fault.history, name) if _is_usable(fault, one)]
        if len(found) == 1:
            yield renamed(fault, found[0])
        elif found:
            yield Rivals([renamed(fault, one) for one in found])
    elif name and fault.name_at is not None:
        yield Rivals([renamed(fault, one) for one in successors(fault.history, name)])


def successors(history: History, name: str, *, depth: int = 3) -> list[str]:
    """What took the name's place in the latest change that took it from a line."""
    for change in history.touching(name):
        pairs = (pair for one in change for pair in one.edited_lines(name))
        votes = Counter(new for old, now in pairs for new in _replacements(name, old, now))
        # A name that the old files had in the same lines' stead is a change of logic.
        if votes:
            later = (successors(history, one, depth=depth - 1) if depth else [] for one in votes)
            return list(
                dict.fromkeys((*votes, *(one for some in later for one in some if one != name)))
            )
    return []


def _replacements(name: str, old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    changes = differences(old, new)
    # Where much else changed, the alignment is chance.
    others = sum(len(one.lost) + len(one.added) for one in changes if name not in one.lost)
    for change in changes if others <= max(4, len(old) // 2) else ():
        added = list(change.added)
        if list(change.lost) == [name] and _is_path(added):
            yield joined(added)


def _is_path(tokens: Sequence[str]) -> bool:
    """`a`, `a.b` or `a::b()`."""
    tokens = tokens[:-2] if tokens[-2:] == ["(", ")"] else tokens
    are_names = all(one.isidentifier() and one not in RESERVED["c"] for one in tokens[::2])
    return len(tokens) % 2 == 1 and are_names and all(one in _JOINERS for one in tokens[1::2])


def _is_usable(fault: Fault, successor: str) -> bool:
    first = successor.replace("::", ".").replace("->", ".").replace("(", ".").partition(".")[0]
    return bool(fault.draft.files_with(first, fault.step))
