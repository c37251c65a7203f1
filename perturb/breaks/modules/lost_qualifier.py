"""A method's definition lost its class, and so defines a free function.

Status Table::Open(File* file) {      ->      Status Open(File* file) {

That fails at the link, unless the body uses a member.
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import Entities, entities_of
from ..changes.calls import words
from ..changes.definitions import UNDEFINED, exported, linked_users, needs_prototypes
from ..changes.editing import replaced
from ..changes.leaving import UNDECLARED, finished
from ..module import Break, BreakModule
from ..scene import Scene

_NO_CLASS = rf"{UNDECLARED}|non-member function|outside of a non-static|private|protected"


class LostQualifier(BreakModule):
    name = "lost_qualifier"
    family = "name"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        index, source = entities_of(scene.symbols), scene.source
        for definition, prototype in exported(scene, rng):
            symbol, owner = definition.symbol, index.meanings.owner_of(prototype)
            if not (owner and symbol.result) or source.text(symbol.index - 3) == "::":
                continue
            inside = range(symbol.parameters.start, symbol.body.stop)
            names = [at for at in inside if source.cursor.is_name(at)]
            uses_members = any(_needs_class(index, scene.path, at) for at in names)
            at_link = not (uses_members or symbol.suffix or "this" in words(source, inside))
            if at_link and (
                needs_prototypes(scene) or not linked_users(scene, index.of(definition))
            ):
                continue
            site = [replaced(definition, range(symbol.index - 2, symbol.index), "")]
            expects = UNDEFINED if at_link else _NO_CLASS
            if found := finished(scene, [site], [], expects, [prototype.evidence], at_link=at_link):
                yield found


def _needs_class(index: Entities, path: str, at: int) -> bool:
    """Whether only a method, or a friend, can use the name as it is written."""
    meant = index.meanings.of(path, at)
    if isinstance(meant, str) or not meant.symbol.is_in_class:
        return False
    is_bare = index.symbols.source(path).text(at - 1) not in (".", "->", "::")
    return is_bare or meant.symbol.access != "public"
