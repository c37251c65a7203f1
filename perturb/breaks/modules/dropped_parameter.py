"""A function lost a parameter that it did not use, and some callers still pass it.

parse_header(line);      ->      parse_header(line, 0);
"""

from collections import Counter
from collections.abc import Iterator
from random import Random

from ....project.entities import Entity, Use
from ...names import words_of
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

# What a function does that may well have had options.
_TAKE_FLAGS = frozenset(
    "open create init new connect bind send recv read write load parse".split()  # noqa: SIM905
)
# A parameter that so many of a file's functions take is passed along by habit.
_FEWEST_TAKERS = 3


class DroppedParameter(ParameterChange):
    name = "dropped_parameter"
    family = "call"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if not (calls := calls_of(entity)):
            return None
        flags = "int flags", "flags", dict.fromkeys(calls.arguments, "0")
        takes_flags = calls.parameters and _TAKE_FLAGS.intersection(words_of(entity.name))
        if not (options := list(_of_callers(calls)) or [flags] * bool(takes_flags)):
            return None
        written, name, values = rng.choice(options)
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
    source = calls.definition.source
    takers = Counter(
        source.text(one.index)
        for function in source.outline.functions
        for one in function.parameter_list
        if function.body and one.index
    )
    taken = {
        word
        for use, spans in calls.arguments.items()
        for one in spans
        for word in words(use.source, one)
    }
    for name, written in own[0].items():
        is_usual = takers[name] >= _FEWEST_TAKERS and all(one.get(name) == written for one in own)
        if is_usual and name not in taken | _names_in(calls):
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
