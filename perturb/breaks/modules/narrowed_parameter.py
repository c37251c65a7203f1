"""A function now takes just the field that it needs, and some callers still pass its struct.

flush_buffer(&conn->output);      ->      flush_buffer(conn);
"""

from random import Random

from ....project.entities import Entity, Use, entities_of
from ....syntax.style import Style
from ....syntax.symbols import Variable
from ..changes.calls import WRONG_TYPE, Calls, ParameterChange, calls_of, sort_of, words
from ..changes.editing import replaced
from ..changes.leaving import Change
from ..order import shuffled
from ..scene import Scene


class NarrowedParameter(ParameterChange):
    name = "narrowed_parameter"
    family = "conversion"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        calls = calls_of(entity)
        for number in shuffled(range(len(calls.parameters)), rng) if calls else ():
            if calls and (found := _widened(calls, number)) and _sees_fields(scene, calls, number):
                return found
        return None


def _widened(calls: Calls, number: int) -> Change | None:
    """Every caller must pass the same field of the same type."""
    source, parameter, passed = (
        calls.definition.source,
        calls.parameters[number],
        calls.passed(number),
    )
    holders = {use: _holder(use, own[number]) for use, own in calls.arguments.items()}
    shapes = {
        (
            use.source.written(holder.type),
            tuple(word for word in passed[use] if word != holder.name),
        )
        if holder
        else None
        for use, holder in holders.items()
    }
    use, holder = next(iter(holders.items()))
    if len(shapes) > 1 or not holder or {"void", "bool", "("} & set(words(source, parameter.span)):
        return None
    written, function = use.source.written(holder.type), calls.definition.symbol
    taken = words(source, range(function.head.start, function.body.stop))
    if holder.name in taken or written == source.written(parameter.type) or written == "auto":
        return None
    if not all(use.source.text(holder.type[-1]) in one.source.code for one in calls.functions):
        return None  # The function may not know that type.
    value = use.source.written(calls.arguments[use][number])
    if not (local := calls.with_first_statement(f"{source.written(parameter.span)} = {value};")):
        return None
    whole = f"{'const ' * holder.is_const}{written}{Style(source).marked('*')}{holder.name}"
    heads = [
        replaced(one, one.symbol.parameter_list[number].span, whole) for one in calls.functions
    ]
    is_number = sort_of(source, parameter) == "number"
    return Change(
        rest=[*heads, local],
        uses={
            use: [replaced(use, calls.arguments[use][number], one.name)]
            for use, one in holders.items()
            if one
        },
        expects=WRONG_TYPE,
        warning="int-conversion" if is_number else "incompatible-pointer-types",
    )


def _sees_fields(scene: Scene, calls: Calls, number: int) -> bool:
    """Whether the function could have reached the field. The struct may be opaque to it."""
    use, arguments = next(iter(calls.arguments.items()))
    meanings, home = entities_of(scene.symbols).meanings, calls.definition.path
    seen = {
        home,
        *(path for one in scene.symbols.codebase.steps if one.source == home for path in one.reads),
    }
    places = (at for at in arguments[number] if use.source.text(at - 1) in (".", "->"))
    fields = (meanings.of(use.path, at) for at in places)
    return all(
        not isinstance(one, str) and one.path in seen and one.symbol.access == "public"
        for one in fields
    )


def _holder(use: Use, argument: range) -> Variable | None:
    """The `conn` of `conn->output` or of `&conn->output.data`, if it is a plain pointer."""
    source = use.source
    start = argument.start + (source.text(argument.start) == "&")
    rest = words(source, range(start + 1, argument.stop))
    if rest[:1] != ["->"] or not set(rest[::2]) <= {"->", "."} or not rest[-1].isidentifier():
        return None
    found = source.uses.get(start)
    return found if isinstance(found, Variable) and found.sort == "pointer" else None
