"""Where a definition goes that a header declares."""

import posixpath

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import line_start
from .....project.symbols import Declared
from .....syntax.symbols import Symbol
from ...code import open_conditions
from ...draft import Draft
from ...faults import LinkFault
from ...includes import above_comment


def home_of(fault: LinkFault, header: str, owner: str) -> str | None:
    """The source that has the class's methods, or the header's name, or else the most uses."""
    draft = fault.draft
    readers = [
        one
        for one in fault.problem.sources
        if header in (one, *draft.steps[one].reads) and one in draft.own
    ]

    def claim(path: str) -> tuple[bool, bool, bool, int]:
        functions = draft.source(path).outline.functions
        return (
            bool(owner) and any(one.owner == owner and not one.is_in_class for one in functions),
            _stem(path) == _stem(header),
            all(one.name != "main" for one in functions),  # Other programs may need it too.
            len(draft.mentions(fault.name, path)),
        )

    return max(readers, key=claim, default=None)


def defined_in(draft: Draft, path: str, declared: Declared[Symbol], definition: str) -> Edit:
    """Above the source's first function in the same namespace; or else at its end."""
    source, symbol = draft.source(path), declared.symbol
    functions = [
        one
        for one in source.outline.functions
        if one.body and not one.is_in_class and one.namespace == symbol.namespace
    ]
    if symbol.owner:
        functions = [one for one in functions if one.owner == symbol.owner]
    for function in functions:
        at = line_start(source.code, source.tokens[function.head.start].start)

        is_declared = not any(one.start > at for one in source.includes) and (
            path != declared.path or function.index > symbol.index
        )
        if is_declared and not open_conditions(source, at):
            at = above_comment(source.code, at)
            return Edit(at, at, f"{definition}\n\n", path)
    if symbol.namespace:
        names = symbol.namespace.split("::")
        definition = (
            "".join(f"namespace {one} {{ " for one in names) + definition + " }" * len(names)
        )
    return Edit(len(source.code), len(source.code), f"\n{definition}\n", path)


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]
