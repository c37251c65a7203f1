"""A function gained a parameter, and some callers do not pass it.

open_log(path, 0);      ->      open_log(path);

The value can be read off the change. Either it is the constant that the function had in the
parameter's place, or it is the variable of that name, which every updated caller passes.
"""

from collections import Counter
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, Use
from ....syntax.symbols import Variable
from ..changes.calls import (
    WRONG_COUNT,
    WRONG_TYPE,
    Calls,
    ParameterChange,
    calls_of,
    usual_constant,
    words,
)
from ..changes.editing import without_item, without_lines
from ..changes.leaving import Change, function_around
from ..order import shuffled
from ..scene import Scene

_MOST_NEW_STATEMENTS = 4
_FEWEST_USES = {"parameter": 1, "local": 2}


class AddedParameter(ParameterChange):
    name = "added_parameter"
    family = "call"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        calls = calls_of(entity)
        for number in shuffled(range(len(calls.parameters)), rng) if calls else ():
            if calls and (
                found := _as_constant(scene, calls, number) or _as_variable(calls, number, rng)
            ):
                body, eligible = found
                return Change(
                    rest=[*calls.without_parameter(number), *body],
                    uses={
                        use: [without_item(use, own, number)]
                        for use, own in calls.arguments.items()
                    },
                    eligible=eligible,
                    expects=f"{WRONG_COUNT}|{WRONG_TYPE}",
                )
        return None


def _as_constant(scene: Scene, calls: Calls, number: int) -> tuple[list[Edit], list[Use]] | None:
    """The function had a local of that name, with the value that most callers now pass."""
    passed, source = calls.passed(number), calls.definition.source
    value = usual_constant(list(passed.values()))
    if (
        not value
        or not calls.in_body(number)
        or "(" in words(source, calls.parameters[number].span)
    ):
        return None
    local = calls.with_first_statement(
        f"{source.written(calls.parameters[number].span)} = {value};"
    )
    return local and ([local], [use for use, one in passed.items() if "".join(one) == value])


def _as_variable(calls: Calls, number: int, rng: Random) -> tuple[list[Edit], list[Use]] | None:
    """The statements that use the parameter came with it. One caller is sure to be updated."""
    source, parameter = calls.definition.source, calls.parameters[number]
    name, passed = source.text(parameter.index or 0), calls.passed(number)
    if not 0 < number == len(calls.parameters) - 1 or any(one != [name] for one in passed.values()):
        return None
    callers = {use: (use.path, function_around(use.source, use.index)) for use in passed}
    updated = rng.choice(list(callers.values()))
    eligible = [
        use
        for use, own in calls.arguments.items()
        if callers[use] != updated and isinstance(use.source.uses.get(own[number].start), Variable)
    ]
    body = _without_statements(calls, calls.in_body(number)) if eligible else None
    return None if body is None else (body, eligible)


def _without_statements(calls: Calls, places: list[int]) -> list[Edit] | None:
    """None unless the function would make sense without the statements at these places."""
    source, body = calls.definition.source, calls.definition.symbol.body
    blocks = [
        one for one in source.outline.tree.walk() if one.form == "block" and one.start in body
    ]
    spans = set[range]()
    for at in places:
        holding = [
            (block, one) for block in blocks for one in block.children if one.start <= at < one.end
        ]
        # A block is not left empty.
        statement = next((one for block, one in holding[::-1] if len(block.children) > 1), None)
        if not statement or statement.declaration or source.text(statement.start) == "return":
            return None
        spans.add(range(statement.start, statement.end))
    outermost = [one for one in spans if not any(one.start in other[1:] for other in spans)]
    gone = {at for span in outermost for at in span}
    still_used = Counter(source.uses.get(at) for at in body if at not in gone)
    for variable in (source.uses.get(at) for at in gone.difference(places)):
        # A local's one remaining use may only set it.
        if isinstance(variable, Variable) and still_used[variable] < _FEWEST_USES.get(
            variable.place, 0
        ):
            return None
    edits = [without_lines(calls.definition, one) for one in sorted(outermost, key=min)]
    is_small = len(edits) <= _MOST_NEW_STATEMENTS and 2 * sum(map(len, outermost)) < len(body)
    return list(filter(None, edits)) if is_small and all(edits) else None
