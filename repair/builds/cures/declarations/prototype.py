"""A function that is called above its definition, or that no header declares.

Before: half(3);                        After: static double half(int n);
        static double half(int n) {}           half(3);

One that another source defines is declared in that source's header.
"""

import posixpath
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import line_end, line_start
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import has_specifier, parameters_of
from ...faults import Fault, Proposals
from ...includes import above_comment, spelling_of, with_include


def propose(fault: Fault) -> Proposals:
    name = fault.unknown
    if fault.kind in (Kind.CONFLICTING_TYPES, Kind.STATIC_AFTER_USE) and fault.note(
        "implicit decl"
    ):
        name = fault.message.parsed.arguments["name"]
    if not name or fault.is_member:
        return
    found = [
        one for one in fault.draft.find(Function, name) if one.symbol.body and not one.symbol.owner
    ]
    here = [one for one in found if one.path == fault.path]
    shared = [
        one for one in found if one.path in fault.draft.steps and not has_specifier(one, "static")
    ]
    if len(here) == 1 and fault.source.where(name)[0] < here[0].symbol.index:
        if not has_specifier(here[0], "static"):
            yield from _in_header(fault, here[0], only_included=True)
        yield _above_first_use(fault, here[0])
    elif (
        not here
        and len(shared) == 1
        and fault.draft.language_of(shared[0].path) == fault.step.language
    ) and not any(one.path in fault.draft.headers for one in fault.draft.declarations(name)):
        yield from _in_header(fault, shared[0], only_included=False)
        yield _above_first_use(fault, shared[0])


def prototype_of(function: Declared[Function]) -> str:
    source, symbol = function.source, function.symbol
    start = source.code[
        source.tokens[symbol.head.start].start : source.tokens[symbol.parameters.start].start
    ]
    is_c = source.language == "c"
    rest = (
        parameters_of(function)
        if is_c
        else source.written(range(symbol.parameters.start, symbol.head.stop))
    )
    return f"{' '.join(start.split())}{rest};\n"


def _above_first_use(fault: Fault, function: Declared[Function]) -> list[Edit]:
    source, first = fault.source, fault.source.where(function.symbol.name)[0]
    starts = [
        one.start
        for one in source.outline.tree.walk()
        if one.start <= first < one.end and one.declaration
    ]
    if not starts:
        return []
    at = above_comment(source.code, line_start(source.code, source.tokens[starts[0]].start))
    return [Edit(at, at, f"{prototype_of(function)}\n", fault.path)]


def _in_header(
    fault: Fault, function: Declared[Function], *, only_included: bool
) -> Iterator[list[Edit]]:
    """After the prototype of its nearest neighbour in its source."""
    draft, symbol = fault.draft, function.symbol
    step = draft.steps.get(function.path, fault.step)
    others = (one for one in function.source.outline.functions if one.body and one is not symbol)
    stem = posixpath.splitext(function.path)[0].rpartition("/")[2]
    prototypes = [
        (
            posixpath.basename(found.path).startswith(f"{stem}."),
            -abs(one.index - symbol.index),
            at,
            found,
        )
        for at, one in enumerate(others)
        for found in draft.find(Function, one.name, step)
        if found.path in draft.own and found.path not in draft.steps
        if not found.symbol.body
        and not found.symbol.owner
        and found.symbol.namespace == symbol.namespace
    ]
    if not prototypes:
        return
    neighbour = max(prototypes, key=lambda one: one[:3])[3]
    at = line_end(neighbour.source.code, neighbour.source.tokens[neighbour.symbol.head.stop].end)
    text = _export_macros(neighbour, function) + prototype_of(function)
    if neighbour.source.text(neighbour.symbol.index - 1) == "(":  # No macro can then hide it.
        text = text.replace(symbol.name, f"({symbol.name})", 1)
    edits = [Edit(at, at, text, neighbour.path)]
    if neighbour.path in fault.step.reads:
        yield edits
    elif not only_included and (
        spelled := spelling_of(neighbour.path, draft, fault.path, fault.step)
    ):
        yield [*edits, with_include(draft, fault.path, spelled, fault.offset)]


def _export_macros(neighbour: Declared[Function], function: Declared[Function]) -> str:
    """Such as the `LUAI_FUNC` that the header's prototypes have and the definitions lack."""
    own = set(map(function.source.text, function.symbol.specifiers))
    marks = (
        at for at in neighbour.symbol.specifiers if neighbour.source.cursor.looks_like_macro(at)
    )
    texts = (neighbour.source.text(at) for at in marks if neighbour.source.text(at + 1) != "(")
    return "".join(f"{one} " for one in texts if one not in own and not any(map(str.isupper, own)))
