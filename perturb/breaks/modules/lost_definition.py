"""Something is declared and never defined. Only what has one obvious definition is lost.

Cache::~Cache() = default;      ->      (nothing)
int Node::count;                ->      (nothing)
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol
from ..changes.calls import words
from ..changes.definitions import UNDEFINED, linked_users, own_functions
from ..changes.editing import without_lines
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

_ZEROS = ("", "0", "NULL", "nullptr", "false")


class LostDefinition(BreakModule):
    name = "lost_definition"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        if not any(scene.path in link.sources for link in scene.symbols.codebase.links):
            return
        for definition, declaration, stop in shuffled(
            [*_variables(scene), *_destructors(scene)], rng
        ):
            if lines := without_lines(definition, range(definition.tokens.start, stop)):
                yield Break(
                    sites=[[lines]], expects=UNDEFINED, evidence=[declaration], stage="link"
                )


def _variables(scene: Scene) -> Iterator[tuple[Declared[Symbol], tuple[str, int, int], int]]:
    """Each with its declaration and the end of its tokens. A constant may need no storage."""
    source = scene.source
    for one in source.outline.variables:
        is_plain = (
            one.place == "global" and one.is_alone and not one.specifiers and one.sort != "array"
        )
        if (
            is_plain
            and "".join(words(source, one.value)) in _ZEROS
            and source.may_edit_tokens(one.span)
        ):
            definition = Declared(scene.path, source, one)
            entity = entities_of(scene.symbols).of(definition)
            if entity and entity.evidence[0] != scene.path and linked_users(scene, entity):
                yield definition, entity.evidence, one.span.stop + 1


def _destructors(scene: Scene) -> Iterator[tuple[Declared[Symbol], tuple[str, int, int], int]]:
    source = scene.source
    for definition in own_functions(scene):
        one = definition.symbol
        is_empty = len(one.body) == 2 or words(source, one.suffix) == ["=", "default"]
        if is_empty and not one.is_in_class and source.text(one.index - 1) == "~":
            for declared in scene.symbols.find(Function, one.name, scene.step):
                if (
                    declared.symbol.is_in_class
                    and declared.source.text(declared.symbol.index - 1) == "~"
                ):
                    yield definition, declared.evidence, one.body.stop + (not one.body)
