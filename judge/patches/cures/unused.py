"""An unused variable or parameter may be removed, or be marked by `(void)n;` or an attribute."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ....files.edits import Edit, apply_edits
from ...equivalence.versions import Versions
from ...reading import Program
from .patterns import runs_like, with_true_changes

_STATEMENT = re.compile(
    r"(?<=[;{}:] )(?:\( void \) (\w+)|(?:\( void \)|static_cast < void >|\w*UNUSED\w*) \( (\w+) \)"
    r"|std :: ignore = (\w+)) ;"
)
# It stands before the type, before the name, or after the name. The group is what follows it.
_ATTRIBUTE = re.compile(
    r"(?:\[ \[ (?:maybe_unused|gnu :: unused) \] \]|__attribute__ \( \( (?:__)?unused(?:__)? \) \))"
    r"(?=([^=;,(){\[]{0,500}))"
)


class _Mark(NamedTuple):
    """`name` is that of the variable that it is about."""

    name: str
    start: int
    end: int


def without_marks(versions: Versions) -> tuple[str, str]:
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    marks = {one: list(_marks(one)) for one in (broken, repaired, fixed)}
    counts = {one: Counter(mark.name for mark in own) for one, own in marks.items()}
    if counts[broken] == counts[repaired] == counts[fixed]:
        return repaired.code, fixed.code
    leftovers = _variables(broken) - _variables(fixed)
    cured = {*leftovers, *(counts[fixed] - counts[broken])}
    ours, theirs = (
        apply_edits(one.code, (Edit(m.start, m.end, "") for m in marks[one] if m.name in cured))
        for one in (repaired, fixed)
    )
    marked = leftovers.keys() & (counts[repaired] - counts[broken]).keys()

    def has_leftover(lines: str) -> bool:
        return not marked.isdisjoint(re.findall(r"\w+", lines))

    return with_true_changes(ours, broken.code, fixed.code, has_leftover), theirs


def _marks(program: Program) -> Iterator[_Mark]:
    for found, tokens in runs_like(_STATEMENT, program):
        yield _Mark(found[found.lastindex or 0], *program.extent(tokens))
    for found, tokens in runs_like(_ATTRIBUTE, program):
        words = [program.text(tokens.start - 1), *found[1].split()]
        yield _Mark(words[-1], *program.extent(tokens))


def _variables(program: Program) -> Counter[str]:
    variables = program.outline.variables
    return Counter(one.name for one in variables if one.place in ("local", "parameter"))
