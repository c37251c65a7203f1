"""A pointer to const that is put in a pointer which is never written through.

Before: Codec *codec = find_codec();     After: const Codec *codec = find_codec();

It may be a local, a field, or a parameter of one of the project's functions.
"""

from .....files.edits import Edit
from .....perturb.breaks.changes.editing import put_before
from .....project.symbols import Declared
from .....syntax.symbols import Function
from ...code import all_declarations, calls_around, variable_at, words
from ...conversions import converted_types, converted_value
from ...faults import Fault, Proposals

_DISCARDS = r"discards '?(const|qualifiers)|string constant to|from string literal to|drops 'const'"


def propose(fault: Fault) -> Proposals:
    types = converted_types(fault)
    loses_const = types and types[0].replace(" ", "") == f"const{types[1].replace(' ', '')}"
    if not (loses_const or (fault.says(_DISCARDS) and not fault.says("'this' argument"))):
        return
    value = converted_value(fault)
    if value is None:
        return
    before = fault.text(value.start - 1)
    if before == "return" and fault.function:
        heads = all_declarations(fault.draft, Declared(fault.path, fault.source, fault.function))
        yield [
            put_before(one, one.symbol.result.start, "const ") for one in heads if one.symbol.result
        ]
    elif before == "=":
        at = value.start - 2
        variable = variable_at(
            fault, fault.source.cursor.partners[at] - 1 if fault.text(at) == "]" else at
        )
        if variable and variable.symbol.place == "parameter" and fault.function:
            number = next(
                n
                for n, one in enumerate(fault.function.parameter_list)
                if one.index == variable.symbol.index
            )
            yield _const_parameter(
                fault, Declared(fault.path, fault.source, fault.function), number
            )
        elif variable and not variable.symbol.is_const:
            yield [put_before(variable, variable.symbol.type.start, "const ")]
    else:
        for opening in calls_around(fault.source, value.start - 1):
            items = fault.source.cursor.items(opening)
            for function in (
                fault.visible(Function, fault.text(opening - 1)) if value in items else ()
            ):
                yield _const_parameter(fault, function, items.index(value))


def _const_parameter(fault: Fault, function: Declared[Function], number: int) -> list[Edit]:
    heads = [
        one
        for one in all_declarations(fault.draft, function)
        if number < len(one.symbol.parameter_list)
    ]
    if not any(one.symbol.body for one in heads):
        return []  # Nothing could show that it does not write.
    spans = [(one, one.symbol.parameter_list[number].span) for one in heads]
    return [
        put_before(one, span.start, "const ")
        for one, span in spans
        if words(one.source, span)[0] != "const"
    ]
