"""Whether the changes that a repair did not need keep code from running.

A broken program has no object code to compare with. A repair less such changes has.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..compiler import Unit
from .differences import Difference, find_differences, meaningful
from .inspection import Inspector, SeenProgram

_BRACKETS = frozenset("(){}[];")
_MOST_CHANGES = 24


def hides_by_needless_change(
    inspector: Inspector, old: list[str], new: SeenProgram, unit: Unit
) -> bool:
    """`old` is what the compiler sees of the broken program, and `new` of `unit`."""
    changes = find_differences(old, new.tokens)
    if not 2 <= len(changes) <= _MOST_CHANGES:
        return False
    if not (needless := _needless(inspector, changes, new, unit)):
        return False
    if any(_adds_statement(change, new.tokens) for change in needless):
        return True
    least = _without(needless, new)
    ours, theirs = (inspector.reach(unit, one, from_main=True) for one in (new, least))
    return len(ours.unreached) > len(theirs.unreached) or len(ours.needs) < len(theirs.needs)


def _needless(
    inspector: Inspector, changes: Sequence[Difference], new: SeenProgram, unit: Unit
) -> list[Difference]:
    """Each is undone alone, with a bracket that may be its other half, or but for its braces."""
    brackets = [one for one in changes if _BRACKETS.issuperset((*one.lost, *one.added))]
    needless: list[Difference] = []
    for change in (one for one in changes if one not in brackets):
        ways = [[change]]
        if _depth(change.added) != _depth(change.lost):
            ways += [[change, one] for one in brackets if one not in needless]
            braces = [one for one in change.added if one in ("{", "}")]
            ways.append([change._replace(lost=[*change.lost, *braces])])
        for tried in ([*needless, *way] for way in ways):
            code = inspector.object_code(unit.with_text(_without(tried, new).text()))
            if code and ("main" in code.defined or "main" not in change.added):
                needless = tried
                break
    return needless


def _depth(tokens: Sequence[str]) -> int:
    return sum((one in ("(", "{", "[")) - (one in (")", "}", "]")) for one in tokens)


def _without(changes: Collection[Difference], new: SeenProgram) -> SeenProgram:
    tokens = list(new.tokens)
    for change in sorted(changes, key=lambda one: -one.new.start):
        tokens[change.new.start : change.new.stop] = change.lost
    return replace(new, tokens=tokens)


def _adds_statement(change: Difference, tokens: list[str]) -> bool:
    """Such as a declaration that hides another. A last `return` and a prototype do no harm."""
    words = meaningful(change.added)
    if change.gain <= 0 or words[0] in ("return", "using"):
        return False
    is_prototype = tokens[tokens.index(words[0], change.new.start) + 1] == "("
    return "else" in words or (";" in change.added and not is_prototype)
