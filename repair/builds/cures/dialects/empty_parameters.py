"""A declaration with `()`, which in C23 means that there are no parameters.

Before: extern const char *setting();     After: extern const char *setting(const char *key);
Before: int (*run)();                     After: int (*run)(int, int);
Before: char *getenv();                   After: #include <stdlib.h>
"""

import re
from collections.abc import Iterator

from .....compiler.kinds import Kind
from .....files.edits import Edit
from .....perturb.breaks.changes.editing import replaced
from .....project.entities import Use
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import (
    all_declarations,
    calls_around,
    dropped,
    function_at,
    has_effect,
    has_specifier,
    is_old_style,
    parameters_of,
    whole,
)
from ...conversions import converted_types, pointer_to_function, short_type
from ...faults import Fault, Proposals, Rivals
from ...includes import with_include
from ...system_names import headers_of

_PROTOTYPES = ("strict-prototypes", "old-style-definition", "deprecated-non-prototype")
_MISMATCH = (
    r"conflicting types|number of arguments doesn't match|doesn't match prototype"
    r"|too many arguments"
)


def propose(fault: Fault) -> Proposals:
    if fault.is_cpp:
        return
    types = converted_types(fault)
    if fault.flag in _PROTOTYPES or fault.says(_MISMATCH):
        names = [
            *re.findall(r"\w+$", "".join(fault.message.parsed.quoted[:1])),
            fault.text(fault.at),
        ]
        names += (
            [fault.function.name]
            if fault.function and fault.at not in fault.function.body[1:]
            else []
        )
        names += (fault.text(one - 1) for one in calls_around(fault.source, fault.at))
        for name in dict.fromkeys(names):
            yield from _functions(fault, name)
    elif types and "(*)(void)" in types[0]:
        yield from _functions(fault, fault.text(fault.at + (fault.text(fault.at) == "&")))
    places = (
        [one for one in _pointers(fault) if one.source.text(one.index) in _mentioned(fault)]
        if types or fault.says(_MISMATCH)
        else []
    )
    sides = [one[1] for type_ in types or () if (one := pointer_to_function(fault, type_))]
    if len(sides) == 2 and [] in sides and (listed := sides[0] or sides[1]):
        yield Rivals([_listed(fault, one, f"({short_type(', '.join(listed))})") for one in places])
    elif fault.kind is Kind.TOO_MANY_ARGUMENTS:
        for place in places:
            yield Rivals([_listed(fault, place, one) for one in _lists_of_targets(fault, place)])


def _functions(fault: Fault, name: str) -> Iterator[list[Edit]]:
    found = fault.draft.find(Function, name)
    empty = [
        one for one in found if len(one.symbol.parameters) == 2 and one.path in fault.draft.own
    ]
    defined = [one for one in found if one.symbol.body]
    defined = [one for one in defined if one.path == fault.step.source] or [
        one for one in defined if not has_specifier(one, "static")
    ]
    seen = [one for one in empty if one.path in (fault.step.source, *fault.step.reads)]
    typed = [
        one for one in fault.visible(Function, name) if one not in empty and not one.symbol.body
    ]
    if len(lists := {parameters_of(one) for one in defined or typed}) == 1:
        listed = lists.pop()
        if listed == "(void)" and fault.kind is Kind.TOO_MANY_ARGUMENTS:
            is_old = any(len(one.symbol.parameters) == 2 for one in defined)
            yield _without_arguments(fault, name) if is_old else []
            return
        edits = [replaced(one, one.symbol.parameters, listed) for one in seen]
        if fault.flag in _PROTOTYPES:
            edits += (
                edit
                for one in defined
                if one.path == fault.path and is_old_style(one)
                for edit in _modern(one)
            )
        yield [*(edit for one in seen for edit in _announced(one, listed)), *edits]
    elif not found[len(empty) :] and not defined:
        for header in headers_of(name, "c"):
            edits = []
            for one in seen:
                is_alone = one.source.text(one.symbol.head.stop) == ";" and "," not in map(
                    one.source.text, one.symbol.head
                )
                removal = (
                    dropped(one, whole(one.symbol))
                    if is_alone
                    else _out_of_list(one.path, fault, one.symbol)
                )
                if f"<{header}>" not in one.source.code[: removal.start]:
                    added = with_include(fault.draft, one.path, f"<{header}>", removal.start)
                    edits.append(
                        added._replace(
                            start=min(added.start, removal.start),
                            end=min(added.start, removal.start),
                        )
                    )
                edits.append(removal)
            yield edits


def _modern(function: Declared[Function]) -> Iterator[Edit]:
    span = range(function.symbol.parameters.start, function.symbol.body.start)
    yield replaced(function, span, parameters_of(function))


def _out_of_list(path: str, fault: Fault, function: Function) -> Edit:
    """Drops `*getenv()` from `char *getenv(), *own();`."""
    source, start = fault.draft.source(path), function.index
    while source.text(start - 1) == "*":
        start -= 1
    end = function.parameters.stop
    if source.text(end) == ",":
        return Edit(source.tokens[start].start, source.tokens[end + 1].start, "", path)
    return Edit(source.tokens[start - 1].start, source.tokens[end].start, "", path)


def _pointers(fault: Fault) -> Iterator[Use]:
    """The name in each `(*name)()` that the compile reads."""
    for path in (one for one in (fault.step.source, *fault.step.reads) if one in fault.draft.own):
        source = fault.draft.source(path)
        for at in source.where("*"):
            end = source.cursor.skip(at - 1)
            is_empty = (source.text(end), source.text(end + 1)) == ("(", ")")
            if source.text(at - 1) == "(" and source.cursor.is_name(at + 1) and is_empty:
                yield Use(path, source, at + 1)


def _mentioned(fault: Fault) -> set[str]:
    """The words of the error's statement and notes, and of the declarations of those."""
    said = " ".join(one.text for one in (fault.message, *fault.message.notes))
    found = {*re.findall(r"\w+", said), *map(fault.text, fault.statement)}
    found.update(
        one.source.text(at) for one in fault.noted("") for at in range(one.index, one.index + 5)
    )
    for name in list(found):
        for one in fault.draft.declarations(name, fault.step):
            found.update(map(one.source.text, one.tokens))
    variables = (one for one in fault.source.outline.variables if one.name in found)
    return found | {fault.text(at) for one in variables for at in one.type}


def _listed(fault: Fault, place: Use, parameters: str) -> list[Edit]:
    """A parameter gets the list in each declaration of its function."""
    function = function_at(place)
    heads = all_declarations(fault.draft, function) if function else []
    name = place.source.text(place.index)
    same = (one for one in _pointers(fault) if one.source.text(one.index) == name)
    places = [
        one
        for one in same
        if any(one.path == head.path and one.index in head.symbol.head for head in heads)
    ]
    openings = ((one, one.source.cursor.skip(one.index - 2)) for one in places or [place])
    return [replaced(one, range(at, at + 2), parameters) for one, at in openings]


def _announced(function: Declared[Function], parameters: str) -> list[Edit]:
    """A struct that is first named in a list of parameters would be a type of that list alone."""
    source = function.source
    start = source.tokens[function.symbol.head.start].start
    tags = dict.fromkeys(re.findall(r"\b(?:struct|union) \w+", parameters))
    unseen = (one for one in tags if not re.search(rf"{one}\b", source.code[:start]))
    is_outside = not any(function.symbol.index in one.body for one in source.outline.functions)
    return [Edit(start, start, f"{one};\n", function.path) for one in unseen if is_outside]


def _without_arguments(fault: Fault, name: str) -> list[Edit]:
    """The function was defined with none, so it never saw them."""
    calls = [
        at + 1
        for at in fault.source.where(name)
        if fault.text(at + 1) == "(" and fault.text(at + 2) not in (")", "void")
    ]
    spans = [fault.source.cursor.bracketed(at) for at in calls]
    return (
        []
        if any(has_effect(fault.source, one[1:-1]) for one in spans)
        else [replaced(fault, one, "()") for one in spans]
    )


def _lists_of_targets(fault: Fault, place: Use) -> set[str]:
    """The parameters of the functions whose address is taken, and that have as many as the call."""
    counts = {
        len(fault.source.cursor.items(one))
        for one in range(fault.at, fault.statement.stop)
        if fault.text(one) == "("
    }
    lists = {}
    for path in (one for one in fault.draft.steps if one in fault.draft.own):
        source = fault.draft.source(path)
        values = {
            source.text(at)
            for at in range(len(source.tokens))
            if source.text(at + 1) in (",", ")", ";", "}") and source.cursor.is_name(at)
        }
        for name in sorted(values):
            for one in fault.draft.find(Function, name):
                if one.symbol.body and len(one.symbol.parameter_list) in counts:
                    names = {one.source.text(each.index or 0) for each in one.symbol.parameter_list}
                    listed = parameters_of(one)
                    lists[
                        tuple(word for word in re.findall(r"\w+|\S", listed) if word not in names)
                    ] = listed
    return set(lists.values())
