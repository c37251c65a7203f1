"""A macro gained or lost an argument, and some users still pass the old ones.

PUSH(stack, item, 1);      ->      PUSH(stack, item);
IS_FULL(stack);            ->      IS_FULL(parser, stack);
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Entities, Entity, Use
from ....syntax.macros import Macro
from ..changes.calls import sort_of, usual_constant, words
from ..changes.editing import with_item, without_item
from ..changes.leaving import Change, InterfaceChange, function_around, macros_used
from ..order import shuffled
from ..scene import Scene

_WRONG_COUNT = r"macro .* (requires|passed) \d+ arguments|too (few|many) arguments provided"


class MacroArguments(InterfaceChange):
    name = "macro_arguments"
    family = "call"

    def entities(self, index: Entities, path: str, rng: Random) -> Iterator[Entity | None]:
        return macros_used(index, path, rng)

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        (path, macro), *others = scene.symbols.macros(entity.name)
        names = macro.parameters
        if (
            others
            or not names
            or "..." in names
            or any(len(use.arguments or ()) != len(names) for use in entity.uses)
        ):
            return None
        return _gained(entity, path, macro, rng) or _lost(entity, path, macro)


def _gained(entity: Entity, path: str, macro: Macro, rng: Random) -> Change | None:
    """Its body had the constant that most users now pass."""
    arguments = {use: use.arguments or [] for use in entity.uses}
    for number, name in shuffled(enumerate(macro.parameters or ()), rng):
        passed = {use: words(use.source, own[number]) for use, own in arguments.items()}
        value = usual_constant(list(passed.values()))
        if number and value and any(token.text == name for token in macro.body):
            previous, own = (
                macro.directive.tokens[2 + 2 * number],
                macro.directive.tokens[4 + 2 * number],
            )
            body = [Edit(one.start, one.end, value, path) for one in macro.body if one.text == name]
            return Change(
                rest=[Edit(previous.end, own.end, "", path), *body],
                uses={use: [without_item(use, own, number)] for use, own in arguments.items()},
                eligible=[use for use, one in passed.items() if "".join(one) == value],
                expects=_WRONG_COUNT,
            )
    return None


def _lost(entity: Entity, path: str, macro: Macro) -> Change | None:
    """It took the context that all its users have as their first parameter, and did not use it."""
    name, *others = {_context_at(use) for use in entity.uses}
    passed = (words(use.source, one) for use in entity.uses for one in use.arguments or ())
    spelled = [one.text for one in macro.directive.tokens]
    if others or not name or name in spelled or [name] in passed:
        return None
    first = macro.directive.tokens[4]
    is_tight = spelled[5] == "," and macro.directive.tokens[6].start == first.end + 1
    return Change(
        rest=[Edit(first.start, first.start, f"{name},{' ' * (not is_tight)}", path)],
        uses={
            use: [with_item(use, use.index + 1, use.arguments or [], 0, name)]
            for use in entity.uses
        },
        expects=_WRONG_COUNT,
    )


def _context_at(use: Use) -> str | None:
    function = function_around(use.source, use.index)
    first = function.parameter_list[0] if function and function.parameter_list else None
    is_pointer = first and sort_of(use.source, first) == "pointer"
    return use.source.text(first.index) if first and first.index and is_pointer else None
