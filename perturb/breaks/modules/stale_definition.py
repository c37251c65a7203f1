"""A header's function changed its name or parameters, and the old definition no longer links.

void list_free(list *items) {      ->      void list_destroy(list *items) {
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import entities_of
from ..changes.definitions import UNDEFINED, exported, linked_users, needs_prototypes
from ..changes.editing import replaced
from ..changes.leaving import finished
from ..changes.renaming import earlier_name, mentioned_as
from ..changes.signatures import earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds
from ..scene import Scene


class StaleDefinition(BreakModule):
    name = "stale_definition"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return iter(()) if needs_prototypes(scene) else in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    for definition, prototype in exported(scene, rng):
        entity = None if prototype.symbol.is_in_class else entities_of(scene.symbols).of(definition)
        if not (entity and (users := linked_users(scene, entity))):
            continue
        # C++ takes other parameters for an overload, which its own source might then call.
        can_overload = (
            prototype.source.language == "cpp" and 'extern "C"' not in prototype.source.code
        )
        can_overload &= (
            written_signature(definition) == written_signature(prototype)
            and scene.path not in users
        )
        options = [
            one
            for one in earlier_signatures(definition)
            if can_overload and not one.changes_result and one.keeps_body
        ]
        if options and rng.random() < 0.5:
            edit = rng.choice(options).edit
            site, before = [edit(definition)], [edit(prototype)]
        elif not definition.symbol.owner and (old := earlier_name(scene, entity, rng)):
            site = [replaced(definition, definition.symbol.index, old)]
            before = [replaced(prototype, prototype.symbol.index, old)]
            before += (replaced(use, use.index, old) for use in entity.uses)
            for mention in mentioned_as(entity, old):  # The definition's comment stays with it.
                (
                    site
                    if mention.path == scene.path
                    and _is_above(scene, mention.start, definition.tokens.start)
                    else before
                ).append(mention)
        else:
            continue
        yield finished(scene, [site], before, UNDEFINED, [prototype.evidence], at_link=True)


def _is_above(scene: Scene, offset: int, token: int) -> bool:
    return scene.source.index_at(offset) == token
