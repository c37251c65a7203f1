"""The warnings that have several sound cures: an unused variable or parameter, and a fallthrough.

`(void)n;`, `[[maybe_unused]]` and the like are taken out of both texts before they are compared,
but only for what the true fix itself removes or marks.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ...files.diff import differences
from ...files.edits import Edit, apply_edits
from ..equivalence.versions import Versions
from ..reading import Program

_FALLTHROUGH = "<fallthrough>"
_SAYS_FALLTHROUGH = re.compile(r"fall(?:s|ing)?[ _-]?thr", re.IGNORECASE)
_MAY_HAVE_MARKS = re.compile(r"\(\s*void\s*\)\s*\(?\w|<void>|unused|ignore|fall", re.IGNORECASE)
# These match tokens that are joined by spaces.
_STATEMENT = re.compile(
    r"(?<=[;{}:] )(?:\( void \) (\w+)|(?:\( void \)|static_cast < void >|\w*UNUSED\w*) \( (\w+) \)"
    r"|std :: ignore = (\w+)) ;"
)
_ATTRIBUTE = re.compile(
    r"\[ \[ (?:maybe_unused|gnu :: unused) \] \]|__attribute__ \( \( (?:__)?unused(?:__)? \) \)"
)
_FALLTHROUGH_STATEMENT = re.compile(
    r"(?<=[;{}:] )(?:\[ \[ (?:\w+ :: )?fallthrough \] \]"
    r"|__attribute__ \( \( (?:__)?fallthrough(?:__)? \) \)|\w*FALL_?THR\w+) ;"
)


class _Mark(NamedTuple):
    """`name` is that of the variable that it is about."""

    name: str
    start: int
    end: int


def without_marks(versions: Versions) -> tuple[str, str]:
    """The repaired text and the fixed one."""
    broken, repaired, fixed = versions.broken, versions.repaired, versions.fixed
    if not any(_MAY_HAVE_MARKS.search(one.code) for one in (repaired, fixed)):
        return repaired.code, fixed.code
    marks = {one: list(_marks(one)) for one in (broken, repaired, fixed)}
    counts = {one: Counter(mark.name for mark in own) for one, own in marks.items()}
    if counts[broken] == counts[repaired] == counts[fixed]:
        return repaired.code, fixed.code
    leftovers = _variables(broken) - _variables(fixed)
    cured = {*leftovers, *(counts[fixed] - counts[broken])}
    if len(_SAYS_FALLTHROUGH.findall(fixed.code)) > len(_SAYS_FALLTHROUGH.findall(broken.code)):
        cured.add(_FALLTHROUGH)
    ours, theirs = (
        apply_edits(one.code, (Edit(m.start, m.end, "") for m in marks[one] if m.name in cured))
        for one in (repaired, fixed)
    )
    marked = leftovers.keys() & (counts[repaired] - counts[broken]).keys()
    return _without_leftovers(ours, broken.code, fixed.code, marked), theirs


def _marks(program: Program) -> Iterator[_Mark]:
    # A literal may hold spaces, and must not match.
    texts = [one.text if one.kind not in ("string", "character") else '"' for one in program.tokens]
    joined = " ".join(texts)

    def span(found: re.Match[str]) -> range:
        first = joined.count(" ", 0, found.start())
        return range(first, first + found[0].count(" ") + 1)

    for found in _STATEMENT.finditer(joined):
        yield _Mark(found[found.lastindex or 0], *program.extent(span(found)))
    for found in _FALLTHROUGH_STATEMENT.finditer(joined):
        yield _Mark(_FALLTHROUGH, *program.extent(span(found)))
    for found in _ATTRIBUTE.finditer(joined):
        # It stands before the type, before the name, or after the name.
        tokens = span(found)
        rest = re.match(r"[^=;,(){\[]*", joined[found.end() :][:500])
        words = [texts[tokens.start - 1], *(rest[0].split() if rest else ())]
        yield _Mark(words[-1], *program.extent(tokens))


def _variables(program: Program) -> Counter[str]:
    variables = program.outline.variables
    return Counter(one.name for one in variables if one.place in ("local", "parameter"))


def _without_leftovers(repaired: str, broken: str, fixed: str, names: set[str]) -> str:
    """Applies those changes of the true fix that take out one of these variables."""
    if not names:
        return repaired
    ours, shown, theirs = (_lines(text) for text in (repaired, broken, fixed))
    true_changes = [(one.lost, one.added) for one in differences(_keys(shown), _keys(theirs))]
    edits = []
    for one in differences(_keys(ours), _keys(theirs)):
        lost = ours[one.old.start : one.old.stop]
        words = {word for line in lost for word in re.findall(r"\w+", line[0])}
        if words & names and (one.lost, one.added) in true_changes:
            text = "\n".join(line[0] for line in theirs[one.new.start : one.new.stop])
            edits.append(Edit(lost[0].start(), lost[-1].end(), text))
    return apply_edits(repaired, edits)


def _lines(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\S.*", text))


def _keys(lines: list[re.Match[str]]) -> list[str]:
    return ["".join(line[0].split()) for line in lines]
