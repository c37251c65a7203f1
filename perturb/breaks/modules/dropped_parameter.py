"""A function lost a parameter that it did not use, and some callers still pass it.

parse_header(line);      ->      parse_header(line, 0);
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import Entity, Use
from ....syntax.style import Style
from ..changes.calls import (
    WRONG_COUNT,
    Calls,
    ParameterChange,
    calls_of,
    null_pointer,
    sort_of,
    words,
)
from ..changes.editing import with_item
from ..changes.leaving import Change, function_around
from ..scene import Scene

_SWITCHES = ("force", "strict", "verbose")


class DroppedParameter(ParameterChange):
    name = "dropped_parameter"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if not (calls := calls_of(entity)):
            return None
        written, name, values = rng.choice(list(_of_callers(calls)) or [_option(calls, rng)])
        unused, count = calls.with_first_statement(f"(void){name};"), len(calls.parameters)
        if not unused or name in _names_in(calls):
            return None
        number = count if count < 2 or rng.random() < 0.8 else rng.randrange(1, count)
        heads = [
            with_item(
                one,
                one.symbol.parameters.start,
                [part.span for part in one.symbol.parameter_list],
                number,
                written,
            )
            for one in calls.functions
        ]
        return Change(
            rest=[*heads, unused],
            uses={
                use: [with_item(use, use.index + 1, own, number, values[use])]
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


def _option(calls: Calls, rng: Random) -> tuple[str, str, dict[Use, str]]:
    """One of the switches that any function might have had, and that callers leave off."""
    source = calls.definition.source
    has_bool = all(one.source.language == "cpp" for one in calls.functions)
    name = rng.choice(("flags", "ctx", *_SWITCHES))
    if name == "ctx":
        values = {use: null_pointer(use.source) for use in calls.arguments}
        return f"void{Style(source).marked('*')}{name}", name, values
    written, value = ("bool", "false") if has_bool and name in _SWITCHES else ("int", "0")
    return f"{written} {name}", name, dict.fromkeys(calls.arguments, value)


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
