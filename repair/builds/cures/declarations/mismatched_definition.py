"""A definition whose head differs from its header's declaration.

The header:  int Table::Count(int level) const;
Before:      int Table::Count(long level) {     After: int Table::Count(int level) const {
"""

from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, removed, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Function, Parameter
from .....syntax.words import SPECIFIERS
from ...code import (
    erased,
    function_at,
    has_specifier,
    joined,
    parameter_name,
    parameter_names,
    parameter_type,
    parameter_types,
    words,
)
from ...faults import Fault, LinkFault, Proposals, Rivals

_ONLY_WARNED = ("enum-int-mismatch", "array-parameter", "vla-parameter")
_CLANGS_WORDING = "does not match any|different exception spec|return type of out-of-line"
_KINDS = (Kind.NO_MATCHING_DECLARATION, Kind.CONFLICTING_TYPES, Kind.CONFLICTING_DECLARATION)


def propose(fault: Fault) -> Proposals:
    function = fault.function
    if not (function and fault.at in function.head):
        return
    here = Declared(fault.path, fault.source, function)
    others = [
        one
        for one in fault.visible(Function, function.name)
        if one.symbol.index != function.index or one.path != fault.path
    ]
    declared = [one for one in others if not one.symbol.body and one.symbol.owner == function.owner]
    if fault.kind is Kind.STATIC_AFTER_USE or fault.says("declared 'extern' and later 'static'"):
        yield _with_one_linkage(here, declared)
    elif fault.flag == "enum-int-mismatch":
        if "enum" in words(fault.source, function.head):  # The enum is the more exact.
            yield from (matched(one, here) for one in declared)
        yield from (matched(here, one) for one in declared)
    elif fault.kind in _KINDS or fault.flag in _ONLY_WARNED or fault.says(_CLANGS_WORDING):
        defined = [_signature(one) for one in others if one.symbol.body]
        noted = list(filter(None, map(function_at, fault.noted("previous"))))
        undefined = [one for one in declared if _signature(one) not in defined]
        if function.body and _is_fresh(fault, here):
            stale = (one for one in undefined or noted if not _is_fresh(fault, one))
            yield Rivals([matched(one, here) for one in stale])
        elif function.body:
            yield Rivals([matched(here, one) for one in undefined or noted])
        elif fault.path in fault.draft.steps:  # A source's own prototype gives way to a header's.
            yield Rivals([matched(here, one) for one in noted])


def _is_fresh(fault: Fault, function: Declared[Function]) -> bool:
    """Whether the latest change to the function wrote this head, which is then the one to keep."""
    head = function.source.written(function.symbol.head)
    for change in fault.history.touching(function.symbol.name):
        own = (
            one for one in change if one.path == function.path and function.symbol.name in one.old
        )
        if any(one.new.count(head) > one.old.count(head) for one in own):
            return True
        if any(list(one.edited_lines(function.symbol.name)) for one in change):
            break
    return False


def _with_one_linkage(static: Declared[Function], declared: list[Declared[Function]]) -> list[Edit]:
    """It is public if a header offers it, and else its prototypes are static too."""
    if any(one.path != static.path for one in declared):
        return [
            removed(static, at)
            for at in static.symbol.specifiers
            if static.source.text(at) == "static"
        ]
    bare = (one for one in declared if not has_specifier(one, "extern", "static"))
    return [put_before(one, one.symbol.head.start, "static ") for one in bare]


def propose_at_link(fault: LinkFault) -> Proposals:
    """In C++ a free function with other parameters is an overload, so only the link fails."""
    found = fault.declared(Function) if fault.is_undefined else []
    declared = [one for one in found if not one.symbol.body]
    defined = [one for one in found if one.symbol.body and not has_specifier(one, "static")]
    orphans = [one for one in defined if _signature(one) not in map(_signature, declared)]
    missing = [one for one in declared if _signature(one) not in map(_signature, defined)]
    if len(orphans) == 1 and len({str(_signature(one)) for one in missing}) == 1:
        if missing[0].path in fault.draft.steps:
            yield [edit for one in missing for edit in matched(one, orphans[0])]
        else:
            yield matched(orphans[0], missing[0])


def matched(wrong: Declared[Function], right: Declared[Function]) -> list[Edit]:
    """The edits that give one head the types of another. Its parameters keep their names."""
    if len(wrong.symbol.parameter_list) != len(right.symbol.parameter_list):
        return _with_their_list(wrong, right)
    return [
        *_with_their_suffix(wrong, right),
        *_with_their_types(wrong, right),
        *_with_their_result(wrong, right),
    ]


def _with_their_types(wrong: Declared[Function], right: Declared[Function]) -> Iterator[Edit]:
    names = parameter_names(wrong)
    if sorted(names) == sorted(parameter_names(right)):
        names = parameter_names(right)  # They may have been reordered.
    pairs = zip(wrong.symbol.parameter_list, right.symbol.parameter_list, names, strict=True)
    for old, new, name in pairs:
        is_same = _as_passed(wrong, old) == _as_passed(right, new)
        if not is_same or name != parameter_name(wrong.source, old):
            yield replaced(wrong, _without_default(old), _declared(right, new, name))


def _as_passed(function: Declared[Function], parameter: Parameter) -> list[str]:
    """Its type, less a `const` on the parameter itself, which is the definition's own affair."""
    found = parameter_type(function.source, parameter)
    if {"*", "&", "[", "(", "<"}.isdisjoint(found):
        return [one for one in found if one != "const"]
    return found[:-1] if found[-2:] == ["*", "const"] else found


def _with_their_result(wrong: Declared[Function], right: Declared[Function]) -> Iterator[Edit]:
    was, now = _result(wrong), _result(right)
    ours, theirs = words(wrong.source, was), words(right.source, now)
    # Outside its class, `Iterator` is written `Table::Iterator`.
    is_qualified = "::" in ours and ours[-len(theirs) :] == theirs and ours[:1] != ["const"]
    if was and now and ours != theirs and not is_qualified:
        touches_name = wrong.source.extent(was)[1] == wrong.source.tokens[was.stop].start
        gap = " " if touches_name and theirs[-1] not in "*&" else ""
        yield replaced(wrong, was, right.source.written(now) + gap)


def _with_their_suffix(wrong: Declared[Function], right: Declared[Function]) -> Iterator[Edit]:
    last = wrong.symbol.parameters[-1]
    for word in ("const", "noexcept"):
        own = [at for at in _suffix(wrong) if wrong.source.text(at) == word]
        if word not in words(right.source, _suffix(right)):
            yield from (erased(wrong, at) for at in own)
        elif own:
            last = own[-1]
        else:
            yield put_after(wrong, last, f" {word}")


def _with_their_list(wrong: Declared[Function], right: Declared[Function]) -> list[Edit]:
    """If its body already uses each parameter that came, and none that went."""
    listed = right.symbol.parameter_list
    ours, theirs = set(parameter_names(wrong)), set(parameter_names(right))
    used = set(words(wrong.source, wrong.symbol.body))
    if not (wrong.symbol.body and theirs - ours <= used and used.isdisjoint(ours - theirs)):
        return []
    text = ", ".join(right.source.written(_without_default(one)) for one in listed)
    none = "void" if wrong.source.language == "c" else ""
    return [replaced(wrong, wrong.symbol.parameters, f"({text or none})")]


def _signature(function: Declared[Function]) -> tuple[list[list[str]], bool]:
    return parameter_types(function), "const" in words(function.source, _suffix(function))


def _suffix(function: Declared[Function]) -> range:
    """Less a constructor's initialisers."""
    suffix = function.symbol.suffix
    return range(
        suffix.start, next((at for at in suffix if function.source.text(at) == ":"), suffix.stop)
    )


def _without_default(parameter: Parameter) -> range:
    return (
        range(parameter.span.start, parameter.default.start - 1)
        if parameter.default
        else parameter.span
    )


def _declared(function: Declared[Function], parameter: Parameter, name: str) -> str:
    source, span = function.source, _without_default(parameter)
    if parameter.index is None:
        return f"{joined(words(source, span))} {name}".strip()
    (start, end), own = source.extent(span), source.tokens[parameter.index]
    return (source.code[start : own.start] + name + source.code[own.end : end]).strip()


def _result(function: Declared[Function]) -> range:
    """The result's type with its `const` and its marks."""
    source, result = function.source, function.symbol.result
    if not result or source.text(result.start) in SPECIFIERS:
        return range(0)
    return range(
        result.start - (source.text(result.start - 1) == "const"),
        source.cursor.marks_end(result.stop),
    )
