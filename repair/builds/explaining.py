"""Where a fault is, and the declarations that someone who mends it has to read."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from rapidfuzz import process

from ...project.symbols import Declared, is_local
from ...schemas import Diagnostic
from ...syntax.symbols import Function, Symbol
from .code import calls_around
from .faults import Fault, LinkFault
from .renaming import record_of

_MOST_DECLARATIONS, _MOST_LIKE_NAMES, _LEAST_LIKENESS = 6, 2, 70


class Passage(NamedTuple):
    """Some of a file's text, by its offsets."""

    path: str
    start: int
    end: int


def place_of_fault(fault: Fault | LinkFault) -> tuple[str, Diagnostic]:
    """A link error has no line, and is put in the file that declares its symbol."""
    if isinstance(fault, LinkFault):
        paths = [one.path for one in declarations_that_matter(fault)] or fault.problem.sources
        return paths[0], Diagnostic(None, None, fault.problem.text)
    message = fault.message
    if message.path == fault.path:
        return fault.path, Diagnostic(message.line or None, message.column or None, message.text)
    line = fault.draft.files[fault.path].count("\n", 0, fault.offset) + 1
    return fault.path, Diagnostic(line, None, f"in {message.path}: {message.text}")


def declarations_that_matter(fault: Fault | LinkFault) -> list[Passage]:
    if isinstance(fault, LinkFault):
        found = (one for one in fault.draft.declarations(fault.name) if one.path in fault.paths)
    else:
        found = (one for one in _related(fault) if one.symbol.index != fault.at)
    return list(dict.fromkeys(Passage(*one.evidence) for one in islice(found, 20)))[
        :_MOST_DECLARATIONS
    ]


def _related(fault: Fault) -> Iterator[Declared[Symbol]]:
    draft = fault.draft
    for place in fault.noted("declar|defin|candidate|expected"):
        around = (Declared(place.path, place.source, one) for one in place.source.outline.symbols)
        holding = [one for one in around if place.index in one.tokens and not is_local(one.symbol)]
        yield from holding[-1:]
    if (name := fault.unknown) and fault.name_at is not None:
        if fault.is_member and (record := record_of(fault, fault.name_at)):
            yield record
        yield from draft.declarations(name)
        if not fault.is_member:
            known = sorted(
                {one for path in (*fault.step.reads, fault.path) for one in draft.declared_in(path)}
            )
            alike = process.extract(
                name, known, limit=_MOST_LIKE_NAMES, score_cutoff=_LEAST_LIKENESS
            )
            yield from (
                one for other, _, _ in alike for one in draft.declarations(other, fault.step)
            )
    for opening in islice(calls_around(fault.source, fault.at), 1):
        yield from fault.visible(Function, fault.text(opening - 1))
