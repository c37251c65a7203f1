"""A function that is passed as a pointer of another type.

Before: void note(void *user, fault *one)    After: void note(void *user, const fault *one)
Before: void on_signal()                     After: void on_signal(int unused)
Before: int by_rank(const item *a) {         After: int by_rank(const void *a_) {
                                                        const item *a = a_;
"""

from itertools import combinations

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import (
    indent_at,
    put_after,
    put_before,
    replaced,
    with_item,
)
from .....project.symbols import Declared
from .....syntax import spellings
from .....syntax.symbols import Alias, Function
from ...code import (
    all_declarations,
    declaring,
    dropped,
    joined,
    parameter_name,
    parameter_type,
    words,
)
from ...conversions import converted_types, converted_value, pointer_to_function, short_type
from ...faults import Fault, Proposals


def propose(fault: Fault) -> Proposals:
    types = converted_types(fault)
    if not (types and "(" in types[0] and (wanted := _wanted(fault, types[1]))):
        return
    value = converted_value(fault)
    places = [*([value[-1]] if value and len(value) <= 2 else []), fault.at, fault.at + 1]
    defined = (
        one
        for at in places
        for one in fault.draft.find(Function, fault.text(at))
        if one.symbol.body
    )
    function = min(defined, key=lambda one: one.path != fault.path, default=None)
    if function and not function.symbol.owner:
        own_result, own = pointer_to_function(fault, types[0]) or (wanted[0], [])
        heads = [
            _adapted(fault, one, *wanted, own, own_result)
            for one in all_declarations(fault.draft, function)
        ]
        if None not in heads:
            yield [edit for edits in heads for edit in edits or ()]


def _wanted(fault: Fault, type_: str) -> tuple[str, list[str]] | None:
    """The result and the parameters, as the project's typedef writes them if it has one."""
    for alias in fault.visible(Alias, type_.strip(" *")):
        source, statement = alias.source, alias.symbol.statement
        opening = source.cursor.partners.get(statement[-2], 0)
        if source.text(statement[-2]) == ")" and source.text(statement.start) == "typedef":
            typedef = source.written(statement).removeprefix("typedef")
            listed = [joined(_unnamed(words(source, one))) for one in source.cursor.items(opening)]
            return typedef.partition("(")[0].replace(alias.symbol.name, "").strip(), [
                one for one in listed if one != "void"
            ]
    return pointer_to_function(fault, type_)


def _unnamed(tokens: list[str]) -> list[str]:
    types = [one for one in tokens[:-1] if one not in ("const", "struct", "enum", "union")]
    is_named = (
        types
        and tokens[-1].isidentifier()
        and tokens[-1] not in ("int", "long", "char", "const", "short", "double")
    )
    return tokens[:-1] if is_named else tokens


def _adapted(
    fault: Fault,
    function: Declared[Function],
    result: str,
    wanted: list[str],
    own: list[str],
    own_result: str,
) -> list[Edit] | None:
    source, symbol = function.source, function.symbol
    listed, edits, opening = symbol.parameter_list, list[Edit](), list[str]()
    if len(listed) > len(wanted):
        return None
    if listed and len(listed) < len(wanted):
        return (
            _with_more(fault, function, wanted)
            if spellings(result) == spellings(own_result)
            else None
        )
    for at, (parameter, type_) in enumerate(zip(listed, wanted, strict=False)):
        old, name = parameter_type(source, parameter), parameter_name(source, parameter)
        if spellings(type_) in (old, spellings(own[at]) if at < len(own) else None):
            continue
        if "void" in spellings(type_) and "*" in old and "void" not in old and symbol.body and name:
            value = f"static_cast<{joined(old)}>({name}_)" if fault.is_cpp else f"{name}_"
            if "const" in type_ and "const" not in old:
                value = f"({declaring(joined(old), '')}){name}_"
            opening.append(f"{source.written(parameter.span)} = {value};")
            name = f"{name}_"
        elif (
            ("*" in old) != ("*" in type_)
            and not fault.visible(Alias, old[-1])
            and "_t" not in type_
        ):
            return None
        if spellings(type_) == ["const", *old]:
            edits.append(put_before(function, parameter.span.start, "const "))
        else:
            edits.append(replaced(function, parameter.span, declaring(short_type(type_), name)))
    if more := wanted[len(listed) :]:
        names = [
            "" if fault.is_cpp else f"unused{at + 1 if len(more) > 1 else ''}"
            for at in range(len(more))
        ]
        added = ", ".join(
            declaring(short_type(one), name) for one, name in zip(more, names, strict=True)
        )
        edits.append(
            with_item(
                function, symbol.parameters.start, [one.span for one in listed], len(listed), added
            )
        )
    if opening:
        indent = indent_at(source.code, source.tokens[symbol.body.start + 1].start)
        edits.append(
            put_after(function, symbol.body.start, "".join(f"\n{indent}{one}" for one in opening))
        )
    if spellings(result) == spellings(own_result):
        return edits
    changed = _with_result(function, result, own_result)
    return None if changed is None else edits + changed


def _with_more(fault: Fault, function: Declared[Function], wanted: list[str]) -> list[Edit] | None:
    """If there is one way to fit its own parameters among the wanted ones."""
    listed = function.symbol.parameter_list
    own = [parameter_type(function.source, one) for one in listed]
    fits = [
        kept
        for kept in combinations(range(len(wanted)), len(own))
        if [spellings(wanted[at]) for at in kept] == own
    ]
    if len(fits) != 1:
        return None
    spans, edits = [one.span for one in listed], []
    for at in (one for one in range(len(wanted)) if one not in fits[0]):
        added = declaring(short_type(wanted[at]), "" if fault.is_cpp else f"unused{at}")
        edits.append(
            with_item(
                function,
                function.symbol.parameters.start,
                spans,
                sum(one < at for one in fits[0]),
                added,
            )
        )
    return edits


def _with_result(function: Declared[Function], result: str, own: str) -> list[Edit] | None:
    """A thread's function returns a null pointer. A number may get another number's type."""
    source, symbol = function.source, function.symbol
    if result.strip() == "void":
        returns = [at for at in symbol.body if source.text(at) == "return"]
        # Nothing may be lost with the result.
        if any(source.text(at + 1) != "0" or source.text(at + 2) != ";" for at in returns):
            return None
        is_last = {at: at + 3 == symbol.body[-1] and source.text(at - 1) in ";{}" for at in returns}
        gone = (
            dropped(function, range(at, at + 3))
            if is_last[at]
            else replaced(function, range(at, at + 2), "return")
            for at in returns
        )
        return [replaced(function, symbol.result, "void"), *gone]
    if own.strip() != "void":
        is_number = not {"*", "void"} & {*spellings(result), *spellings(own)}
        return (
            [replaced(function, symbol.result, short_type(result))]
            if is_number and symbol.result
            else None
        )
    if spellings(result) != ["void", "*"]:
        return None
    edits = [put_before(function, symbol.index, "*")]
    edits += (put_after(function, at, " NULL") for at in symbol.body if source.text(at) == "return")
    if symbol.body:
        indent = indent_at(source.code, source.tokens[symbol.body.start + 1].start)
        edits.append(put_after(function, symbol.body[-2], f"\n{indent}return NULL;"))
    return edits
