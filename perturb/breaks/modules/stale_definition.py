"""A header's function changed its name or parameters, and the old definition no longer links.

void list_free(list *items) {      ->      void list_destroy(list *items) {
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function
from ..changes.definitions import UNDEFINED, exported, linked_users, needs_prototypes, variants_of
from ..changes.editing import replaced
from ..changes.leaving import finished
from ..changes.renaming import earlier_name, mentioned_as
from ..changes.signatures import Signature, earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds
from ..scene import Scene


class StaleDefinition(BreakModule):
    name = "stale_definition"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return iter(()) if needs_prototypes(scene) else in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    for definition, prototype in exported(scene, rng):
        entity = None if prototype.symbol.is_in_class else entities_of(scene.symbols).of(definition)
        if not (entity and (users := linked_users(scene, entity))):
            continue
        if variants_of(scene, definition):
            continue  # They would have the new name, though the change did not give it to them.
        # Its own source would call the overload, and then nothing need be missing.
        overloads = [] if scene.path in users else _overloads(scene, definition, prototype)
        if overloads and rng.random() < 0.5:
            edit = rng.choice(overloads).edit
            site, before = [edit(definition)], [edit(prototype)]
        elif not definition.symbol.owner and (old := earlier_name(scene, entity, rng)):
            site = [replaced(definition, definition.symbol.index, old)]
            before = [replaced(prototype, prototype.symbol.index, old)]
            before += (replaced(use, use.index, old) for use in entity.uses)
            for mention in mentioned_as(entity, old):
                (site if _is_in_comment_of(definition, mention) else before).append(mention)
        else:
            continue
        yield finished(scene, [site], before, UNDEFINED, [prototype.evidence], at_link=True)


def _overloads(
    scene: Scene, definition: Declared[Function], prototype: Declared[Function]
) -> list[Signature]:
    """Earlier parameters, with which C++ takes the definition for another function."""
    source = prototype.source
    is_mangled = source.language == "cpp" and 'extern "C"' not in source.code
    if not is_mangled or written_signature(definition) != written_signature(prototype):
        return []
    return [one for one in earlier_signatures(scene.symbols, definition) if not one.changes_result]


def _is_in_comment_of(definition: Declared[Function], edit: Edit) -> bool:
    following = definition.source.index_at(edit.start)
    return edit.path == definition.path and following == definition.tokens.start
