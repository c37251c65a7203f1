"""A function is called before anything declares it.

static int parse_value(parser *p);      ->      (nothing)

The prototype is lost from the source itself, or from among its siblings in a header.
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import Use
from ....syntax.symbols import Function
from ..changes.definitions import has_specifier, own_functions
from ..changes.editing import without_lines
from ..changes.leaving import UNDECLARED, is_an_error, is_compiled
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class MissingPrototype(BreakModule):
    name = "missing_prototype"
    family = "name"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        if scene.step.language == "c" and not is_an_error(
            scene.step, "implicit-function-declaration"
        ):
            return
        for path in (scene.path, *shuffled(scene.headers, rng)):
            prototypes = [
                one
                for one in own_functions(scene, path)
                if not (one.symbol.body or one.symbol.owner)
            ]
            for prototype in shuffled(prototypes, rng):
                name, symbol = prototype.symbol.name, prototype.symbol
                calls = scene.symbols.uses_in(scene.path).get(name)
                if not calls or not is_compiled(scene, Use(scene.path, scene.source, calls[0])):
                    continue
                others = [one for one in scene.symbols.find(Function, name) if one != prototype]
                if len(others) != 1 or not (definition := others[0]).symbol.body:
                    continue
                if definition.path in scene.step.reads or (
                    definition.path == scene.path and definition.symbol.index < calls[0]
                ):
                    continue
                # The definition must say all that the prototype did.
                is_plain = not symbol.suffix and not any(
                    one.default for one in symbol.parameter_list
                )
                siblings = [one for one in prototypes if one != prototype]
                is_placed = siblings if path != scene.path else has_specifier(definition, "static")
                lines = without_lines(prototype, range(symbol.head.start, symbol.head.stop + 1))
                if is_plain and is_placed and lines:
                    yield Break(sites=[[lines]], expects=UNDECLARED, evidence=[definition.evidence])
