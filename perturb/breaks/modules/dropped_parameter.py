"""A function lost a parameter that it did not use, and some callers still pass it.

parse_header(line);      ->      parse_header(line, 0);
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import Entity, Use
from ..changes.calls import (
    WRONG_COUNT,
    Calls,
    ParameterChange,
    calls_of,
    sort_of,
    words,
)
from ..changes.editing import with_item
from ..changes.leaving import Change, function_around
from ..scene import Scene


class DroppedParameter(ParameterChange):
    name = "dropped_parameter"
    family = "call"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if not (calls := calls_of(entity)):
            return None
        flags = "int flags", "flags", dict.fromkeys(calls.arguments, "0")
        written, name, values = rng.choice(list(_of_callers(calls)) or [flags])
        unused, count = calls.with_first_statement(f"(void){name};"), len(calls.parameters)
        if not unused or name in _names_in(calls):
            return None
        heads = [
            with_item(
                one,
                one.symbol.parameters.start,
                [part.span for part in one.symbol.parameter_list],
                count,
                written,
            )
            for one in calls.functions
        ]
        return Change(
            rest=[*heads, unused],
            uses={
                use: [with_item(use, use.index + 1, own, count, values[use])]
                for use, own in calls.arguments.items()
            },
            expects=WRONG_COUNT,
        )


def _of_callers(calls: Calls) -> Iterator[tuple[str, str, dict[Use, str]]]:
    """A parameter that every caller has too: as written, its name, and each call's argument."""
    own = [_parameters_around(use) for use in calls.arguments]
    if len(own) == 1 and next(iter(calls.arguments)).path != calls.definition.path:
        return  # One caller far away says nothing of what the function might have taken.
    taken = {
        word
        for use, spans in calls.arguments.items()
        for one in spans
        for word in words(use.source, one)
    }
    for name, written in own[0].items():
        if all(one.get(name) == written for one in own) and name not in taken | _names_in(calls):
            yield written, name, dict.fromkeys(calls.arguments, name)


def _parameters_around(use: Use) -> dict[str, str]:
    source, function = use.source, function_around(use.source, use.index)
    return {
        source.text(one.index): " ".join(source.written(one.span).split())
        for one in (function.parameter_list if function else ())
        if one.index and not one.default and sort_of(source, one) != "other"
    }


def _names_in(calls: Calls) -> set[str]:
    function = calls.definition.symbol
    return set(words(calls.definition.source, range(function.head.start, function.body.stop)))
