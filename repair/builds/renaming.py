"""Gives the uses of an unknown name another name."""

import re

from ...files.edits import Edit
from ...perturb.breaks.changes.editing import replaced
from ...project.symbols import Declared, is_local
from ...syntax.symbols import Record
from .faults import Fault

_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")


def parts(name: str) -> list[str]:
    """`max`, `row` and `2` from `maxRow_2`."""
    return [one.lower() for one in _PART.findall(name)]


def failing_uses(fault: Fault) -> list[int]:
    """The tokens of the unknown name that fail as the error's own does."""
    first, source = fault.name_at, fault.source
    if first is None:
        return []
    same = (one for one in fault.alike() if one.message.key == fault.message.key)
    found = {first, *(one.name_at for one in same if one.name_at is not None)}
    if not fault.is_member:  # The compiler reports such a name once in a function, or in a file.
        scope = range(first, fault.function.body.stop if fault.function else first)
        for at in source.where(source.text(first)):
            is_declared = (one := source.uses.get(at)) is not None and is_local(one)
            if at in scope and not is_declared and qualifier(fault, at) == qualifier(fault, first):
                found.update([at] if source.text(at - 1) not in (".", "->") else [])
    return sorted(found)


def qualifier(fault: Fault, at: int) -> list[str]:
    """`a` and `b`, for the `c` of `a::b::c`."""
    found: list[str] = []
    while fault.text(at - 1) == "::" and fault.source.cursor.is_name(at - 2):
        at -= 2
        found.insert(0, fault.text(at))
    return found


def renamed(fault: Fault, text: str) -> list[Edit]:
    return [replaced(fault, at, text) for at in failing_uses(fault)]


def requalified(fault: Fault, text: str) -> list[Edit]:
    """`text` takes the place of each use with its qualifiers."""
    spans = (range(at - 2 * len(qualifier(fault, at)), at + 1) for at in failing_uses(fault))
    return [replaced(fault, span, text) for span in spans]


def record_of(fault: Fault, at: int) -> Declared[Record] | None:
    """The class whose member the token at `at` is meant to be."""
    meanings = fault.draft.meanings
    if not isinstance(found := meanings.class_of(fault.path, at - 2, fault.text(at - 1)), str):
        return found
    named = re.findall(r"\w+", re.sub(r"<.*>", "", fault.message.parsed.arguments.get("type", "")))
    aliases = re.findall(r"aka [‘'](?:const )?(?:struct |union )?(\w+)", fault.message.text)
    records = (one for name in (*named[-1:], *aliases) for one in fault.visible(Record, name))
    return next(records, None)
