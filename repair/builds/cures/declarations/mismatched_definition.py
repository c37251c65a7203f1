"""A definition whose head differs from its header's declaration.

The header:  int Table::Count(int level) const;
Before:      int Table::Count(long level) {     After: int Table::Count(int level) const {
"""

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_after, put_before, removed, replaced
from .....project.symbols import Declared
from .....syntax.symbols import Function, Parameter
from .....syntax.words import SPECIFIERS
from ...code import (
    function_at,
    has_specifier,
    joined,
    parameter_name,
    parameter_type,
    parameter_types,
    words,
)
from ...faults import Fault, LinkFault, Proposals, Rivals

_ONLY_WARNED = ("enum-int-mismatch", "array-parameter", "vla-parameter")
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
        if any(one.path != fault.path for one in declared):
            yield [removed(fault, at) for at in function.specifiers if fault.text(at) == "static"]
        else:
            yield [
                put_before(one, one.symbol.head.start, "static ")
                for one in declared
                if not has_specifier(one, "extern", "static")
            ]
    elif fault.flag == "enum-int-mismatch":  # The enum is the more exact.
        yield from (
            matched(one, here) for one in declared if "enum" in words(fault.source, function.head)
        )
        yield from (matched(here, one) for one in declared)
    elif (
        fault.kind in _KINDS
        or fault.flag in _ONLY_WARNED
        or fault.says("does not match any|different exception spec|return type of out-of-line")
    ):
        defined = [_signature(one) for one in others if one.symbol.body]
        noted = [one for place in fault.noted("previous") if (one := function_at(place))]
        free = [one for one in declared if _signature(one) not in defined] or noted
        if function.body:
            yield Rivals([matched(here, one) for one in free])
        else:  # A source's own prototype gives way to a header's.
            yield Rivals([matched(here, one) for one in noted if fault.path in fault.draft.steps])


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


def matched(
    wrong: Declared[Function], right: Declared[Function], *, with_result: bool = True
) -> list[Edit]:
    """The edits that give one head the types of another. Its parameters keep their names."""
    ours, theirs = wrong.symbol.parameter_list, right.symbol.parameter_list
    if len(ours) != len(theirs):
        return _with_their_list(wrong, right)
    names, their_names = (
        [parameter_name(one.source, each) for each in one.symbol.parameter_list]
        for one in (wrong, right)
    )
    if names != their_names and sorted(names) == sorted(their_names):
        names = their_names  # They were reordered.
    edits = [
        replaced(wrong, _without_default(old), _declared(right, new, name))
        for old, new, name in zip(ours, theirs, names, strict=True)
        if parameter_type(wrong.source, old) != parameter_type(right.source, new)
        or name != parameter_name(wrong.source, old)
    ]
    was, now = _result(wrong), _result(right)
    last_words = [
        [word for word in words(one.source, span) if word != "::"]
        for one, span in ((wrong, was), (right, now))
    ]
    is_same = last_words[0][-len(last_words[1]) :] == last_words[1] and (
        "const" in last_words[0]
    ) == ("const" in last_words[1])
    if (
        with_result
        and was
        and now
        and not (is_same and (len(was) == len(now) or "::" in words(wrong.source, was)))
    ):
        gap = " " * (
            wrong.source.tokens[was[-1]].end == wrong.source.tokens[was.stop].start
            and right.source.text(now[-1]) not in "*&"
        )
        edits.append(replaced(wrong, was, right.source.written(now) + gap))
    for word in ("noexcept", "const"):
        own = [at for at in _suffix(wrong) if wrong.source.text(at) == word]
        if word in words(right.source, _suffix(right)):
            after = [
                at for at in _suffix(wrong) if wrong.source.text(at) == "const" and word != "const"
            ]
            edits[:0] = (
                []
                if own
                else [put_after(wrong, max([wrong.symbol.parameters[-1], *after]), f" {word}")]
            )
        else:
            edits += (
                Edit(wrong.source.tokens[at - 1].end, wrong.source.tokens[at].end, "", wrong.path)
                for at in own
            )
    return edits


def _with_their_list(wrong: Declared[Function], right: Declared[Function]) -> list[Edit]:
    """If its body already uses each parameter that came, and none that went."""
    listed = right.symbol.parameter_list
    ours, theirs = (
        {parameter_name(one.source, each) for each in one.symbol.parameter_list}
        for one in (wrong, right)
    )
    used = set(words(wrong.source, wrong.symbol.body))
    if not (wrong.symbol.body and theirs - ours <= used and used.isdisjoint(ours - theirs)):
        return []
    text = ", ".join(right.source.written(_without_default(one)) for one in listed)
    return [
        replaced(
            wrong, wrong.symbol.parameters, f"({text or 'void' * (wrong.source.language == 'c')})"
        )
    ]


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
