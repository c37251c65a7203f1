"""A header that was renamed, or that now lies in another folder.

Before: #include "point.h"     After: #include "geo/point.h"
"""

import posixpath
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....syntax.macros import Include
from ...draft import names_included
from ...faults import Fault, Proposals, Rivals
from ...includes import spelling_of

_HEADER_ENDINGS = (".h", ".hh", ".hpp", ".hxx")


def propose(fault: Fault) -> Proposals:
    if fault.kind is not Kind.HEADER_NOT_FOUND:
        return
    name = fault.message.parsed.arguments["name"]
    for include in (one for one in fault.source.includes if one.path == name):
        yield Rivals([_respelled(fault, include, one) for one in _new_spellings(fault, name)])
        # A header that the build makes is missing until then, and may have a namesake.
        if not _may_be_made(fault, name):
            headers = (
                spelling_of(one, fault.draft, fault.path, fault.step)
                for one in _namesakes(fault, name)
            )
            yield Rivals(
                [_respelled(fault, include, one) for one in headers if one and ".." not in one]
            )


def _respelled(fault: Fault, include: Include, spelled: str) -> list[Edit]:
    return [Edit(include.start - 1, include.end + 1, spelled, fault.path)]


def _new_spellings(fault: Fault, name: str) -> Iterator[str]:
    for change in fault.history.changes:
        found: set[str | None] = set()
        for revision in change:
            old, new = (set(names_included(one)) for one in (revision.old, revision.new))
            if [one for _, one in old - new] == [name] and len(new - old) == 1:
                is_quoted, successor = (new - old).pop()
                found.add(f'"{successor}"' if is_quoted else f"<{successor}>")
            if revision.path.endswith(f"/{name}") and not revision.new:
                lines = set(revision.old.split("\n"))
                added = (one for one in change if not one.old and one.path in fault.draft.files)
                moved = (
                    one for one in added if 2 * len(lines & {*one.new.split("\n")}) > len(lines)
                )
                found.update(
                    spelling_of(one.path, fault.draft, fault.path, fault.step) for one in moved
                )
        if found:
            yield from sorted(filter(None, found))
            return


def _may_be_made(fault: Fault, name: str) -> bool:
    base = posixpath.basename(name)
    return "config" in base.lower() or "version" in base.lower() or ".pb." in base


def _namesakes(fault: Fault, name: str) -> list[str]:
    """The one header with that file name, or with that name and another ending."""
    stem, ending = posixpath.splitext(posixpath.basename(name))
    for endings in ((ending,), _HEADER_ENDINGS):
        wanted = tuple(f"/{stem}{one}" for one in endings)
        if found := [
            one for one in fault.draft.headers if one.endswith(wanted) and one != fault.path
        ]:
            return found if len(found) == 1 else []
    return []
