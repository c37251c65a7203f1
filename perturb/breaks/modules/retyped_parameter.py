"""A parameter got another type, and some callers still pass the old one.

Encode(&key);            ->      Encode(key);          it was a reference, or a value
Apply(edit);             ->      Apply(&edit);         it was a pointer
Open(path.c_str());      ->      Open(path);           it was a string
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, Use
from ....project.symbols import Declared
from ....syntax.style import Style
from ....syntax.symbols import Function
from ..changes.callers import type_passed
from ..changes.calls import WRONG_TYPE, Calls, ParameterChange, calls_of, sort_of, type_span, words
from ..changes.editing import put_after, put_before, replaced
from ..changes.leaving import Change
from ..local.types import type_of
from ..order import shuffled
from ..scene import Scene


class RetypedParameter(ParameterChange):
    name = "retyped_parameter"
    family = "conversion"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        calls = calls_of(entity)
        for number in shuffled(range(len(calls.parameters)), rng) if calls else ():
            if calls and (
                found := _string(calls, number)
                or _not_pointer(calls, number)
                or _pointer(scene, calls, number)
            ):
                return found
        return None


def _string(calls: Calls, number: int) -> Change | None:
    source, passed = calls.definition.source, calls.passed(number)
    eligible = [use for use, one in passed.items() if one[-4:] == [".", "c_str", "(", ")"]]
    if not eligible or words(source, type_span(calls.parameters[number])) != ["const", "char", "*"]:
        return None
    heads = [_with_type(one, number, "&", "const std::string") for one in calls.functions]
    body = [put_after(calls.definition, at, ".c_str()") for at in calls.in_body(number)]
    uses = {use: [replaced(use, calls.arguments[use][number][-4:], "")] for use in eligible}
    return Change(rest=[*heads, *body], uses=uses, expects=WRONG_TYPE)


def _not_pointer(calls: Calls, number: int) -> Change | None:
    """In C, only what the function does not write to can have been passed by value."""
    source, parameter, passed = (
        calls.definition.source,
        calls.parameters[number],
        calls.passed(number),
    )
    written, is_c = (
        words(source, type_span(parameter)),
        any(one.source.language == "c" for one in calls.functions),
    )
    if (
        sort_of(source, parameter) != "pointer"
        or written.count("*") > 1
        or {"void", "char"} & set(written)
    ):
        return None
    eligible = [use for use, one in passed.items() if one[0] == "&"]
    if (
        not eligible
        or (is_c and written[0] != "const")
        or not all(map(_is_operand, _operands(calls, number)))
    ):
        return None
    heads = [_with_type(one, number, "" if is_c else "&") for one in calls.functions]
    body, where = list[Edit](), calls.definition
    for at in calls.in_body(number):
        if (
            source.text(at + 1) in ("[", "==", "!=", "?", "&&", "++")
            or source.text(at - 1) == "!"
            or source.text(at - 2) == "if"
        ):
            return None  # It may be null, or an array.
        if source.text(at + 1) == "->":
            body.append(replaced(where, at + 1, "."))
        else:
            body.append(
                replaced(where, at - 1, "")
                if source.text(at - 1) == "*"
                else put_before(where, at, "&")
            )
    uses = {use: [_toggled(use, own[number], "&", "*")] for use, own in calls.arguments.items()}
    return Change(
        rest=[*heads, *body],
        uses=uses,
        eligible=eligible,
        expects=WRONG_TYPE,
        warning="int-conversion",
    )


def _pointer(scene: Scene, calls: Calls, number: int) -> Change | None:
    source, parameter = calls.definition.source, calls.parameters[number]
    operands = list(_operands(calls, number))
    if sort_of(source, parameter) != "reference" or not all(map(_is_operand, operands)):
        return None
    if any(use.source.text(span[-1]) == ")" for use, span in operands):
        return None  # A temporary has no address.
    passed = (type_passed(scene.symbols, use, span) for use, span in operands)
    wanted = type_of(source, parameter)
    if not (wanted and all(one and one[:2] == wanted[:2] for one in passed)):
        return None  # Nor has what is converted to that type.
    where, heads = calls.definition, [_with_type(one, number, "*") for one in calls.functions]
    if any(source.text(at + 1) in ("[", "(", "->") for at in calls.in_body(number)):
        return None
    body = [
        replaced(where, at + 1, "->")
        if source.text(at + 1) == "."
        else replaced(where, at - 1, "")
        if source.text(at - 1) == "&"
        else put_before(where, at, "*")
        for at in calls.in_body(number)
    ]
    uses = {use: [_toggled(use, span, "*", "&")] for use, span in operands}
    return Change(rest=[*heads, *body], uses=uses, expects=WRONG_TYPE)


def _operands(calls: Calls, number: int) -> Iterator[tuple[Use, range]]:
    return ((use, own[number]) for use, own in calls.arguments.items())


def _is_operand(argument: tuple[Use, range]) -> bool:
    """Whether it names an object, so that a `&` or a `*` before it would take in all of it."""
    use, span = argument
    start = span.start + (use.source.text(span.start) in ("&", "*"))
    is_object = use.source.cursor.is_name(start) and use.source.text(start) != "NULL"
    return is_object and use.source.cursor.operand_end(start) == span.stop


def _toggled(use: Use, argument: range, present: str, opposite: str) -> Edit:
    if use.source.text(argument.start) == present:
        return replaced(use, argument.start, "")
    return put_before(use, argument.start, opposite)


def _with_type(function: Declared[Function], number: int, mark: str, bare: str = "") -> Edit:
    """With another `*` or `&`, or by value. By default the type is spelled as it is there."""
    source, parameter = function.source, function.symbol.parameter_list[number]
    written = type_span(parameter)[:-1]
    if not mark and source.text(written.start) == "const":
        written = written[1:]
    between = Style(source).marked(mark) if mark else " "
    text = (bare or source.written(written or parameter.span)) + between
    return replaced(function, parameter.span, (text + source.text(parameter.index or -1)).rstrip())
