"""A macro gained or lost an argument, and some users still pass the old ones.

PUSH(stack, item, 1);      ->      PUSH(stack, item);
RESET(parser);             ->      RESET(parser, 0);
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import Entities, Entity
from ....syntax.macros import Macro
from ..changes.calls import usual_constant, words
from ..changes.editing import with_item, without_item
from ..changes.leaving import Change, InterfaceChange, macros_used
from ..order import shuffled
from ..scene import Scene

_WRONG_COUNT = r"macro .* (requires|passed) \d+ arguments|too (few|many) arguments provided"
_NEEDLESS = {"flags": "0", "ctx": "NULL", "line": "__LINE__"}


class MacroArguments(InterfaceChange):
    name = "macro_arguments"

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
        return _gained(entity, path, macro, rng) or _lost(entity, path, macro, rng)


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


def _lost(entity: Entity, path: str, macro: Macro, rng: Random) -> Change | None:
    """Its body did not use the argument."""
    name, count = rng.choice(list(_NEEDLESS)), len(macro.parameters or ())
    if any(token.text == name for token in macro.directive.tokens):
        return None
    first, last = macro.directive.tokens[4], macro.directive.tokens[2 + 2 * count]
    is_tight = count > 1 and macro.directive.tokens[6].start == first.end + 1
    return Change(
        rest=[Edit(last.end, last.end, f",{' ' * (not is_tight)}{name}", path)],
        uses={
            use: [with_item(use, use.index + 1, use.arguments or [], count, _NEEDLESS[name])]
            for use in entity.uses
        },
        expects=_WRONG_COUNT,
    )
