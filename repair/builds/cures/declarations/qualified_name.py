"""A name that lies in another namespace, class or enum than its use says.

Before: bind(f, _1)     After: bind(f, tie::holes::_1)
Before: string name;    After: std::string name;
"""

from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....perturb.breaks.changes.editing import put_before, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Enumerator, Record, Symbol
from ...faults import Fault, Proposals, Rivals
from ...includes import with_include
from ...renaming import failing_uses, qualifier, requalified
from ...system_names import CPP_NAMES, headers_of

_PLACEHOLDERS = tuple(f"_{number}" for number in range(1, 10))
# Namespaces in which the standard's names stood before they were standard.
_DRAFT_NAMESPACES = ("tr1", "experimental", "__gnu_cxx")


def propose(fault: Fault) -> Proposals:
    at, name = fault.name_at, fault.unknown
    if at is None or name is None or fault.is_member:
        return
    if not fault.is_cpp:
        tags = {one.source.text(one.symbol.keyword) for one in fault.visible(Record, name)}
        yield Rivals(
            [[put_before(fault, one, f"{tag} ") for one in failing_uses(fault)] for tag in tags]
        )
        return
    last = at
    while fault.text(last + 1) == "::" and fault.source.cursor.is_name(last + 2) and last == at:
        last += 2
    if last > at and not fault.draft.declarations(name, fault.step):  # The scope itself is gone.
        span = range(at - 2 * len(qualifier(fault, at)), last + 1)
        spellings = _spellings(fault, fault.text(last))
        yield Rivals([[replaced(fault, span, one)] for one in spellings])
        if name in _DRAFT_NAMESPACES:
            yield [replaced(fault, span, f"std::{fault.text(last)}")]
    yield Rivals([requalified(fault, one) for one in _spellings(fault, name)])
    if qualifier(fault, at) != ["std"] and fault.kind is not Kind.UNDECLARED_FUNCTION:
        yield from _in_std(fault, name)


def _spellings(fault: Fault, name: str) -> set[str]:
    """For each declaration of the name, the shortest path to it from the error's place."""
    around = fault.function or next(
        (one for one in fault.source.outline.symbols if one.index >= fault.at), None
    )
    inside = [*(around.namespace.split("::") if around else ())]
    classes = [one.symbol.name for one in fault.draft.meanings.classes_around(fault.path, fault.at)]
    opened = [
        fault.text(at + 1)
        for at in fault.source.where("namespace")
        if fault.text(at - 1) == "using"
    ]
    found = set()
    for one in fault.draft.declarations(name, fault.step):
        is_static = "static" in map(one.source.text, one.tokens)
        needs_object = (
            one.symbol.owner and one.symbol.role in ("function", "variable") and not is_static
        )
        if not needs_object and (one.symbol.is_in_class or not one.symbol.owner):
            path = list(_scopes(fault, one))
            while path and path[0] in (*inside, *classes, *opened):
                del path[0]
            found.add("::".join([*path, name]))
    return found


def _scopes(fault: Fault, found: Declared[Symbol]) -> Iterator[str]:
    symbol, source = found.symbol, found.source
    yield from filter(None, symbol.namespace.split("::"))
    yield from (one.name for one in source.outline.records if symbol.index in one.body and one.name)
    if isinstance(symbol, Enumerator) and source.text(symbol.enum.keyword + 1) in (
        "class",
        "struct",
    ):
        yield symbol.enum.name


def _in_std(fault: Fault, name: str) -> Proposals:
    if fault.draft.declarations(name, fault.step):
        return
    suggested = fault.says(rf"did you mean '(std::[\w:]*{name})'") or fault.note(
        rf"^ *'(std::[\w:]*\b{name})'$"
    )
    if name in _PLACEHOLDERS:
        yield requalified(fault, f"std::placeholders::{name}")
    elif name in CPP_NAMES or suggested:
        edits = requalified(
            fault, suggested[1].replace("__cxx11::", "") if suggested else f"std::{name}"
        )
        yield Rivals([edits])
        for header in headers_of(name, "cpp", in_std=True)[:1]:
            yield Rivals(
                [[with_include(fault.draft, fault.path, f"<{header}>", fault.offset), *edits]]
            )
