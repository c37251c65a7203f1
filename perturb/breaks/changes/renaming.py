"""What all renames share."""

import re
from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, Use
from ....syntax.symbols import Record
from ..scene import Scene
from .editing import replaced
from .leaving import UNDECLARED, Change, InterfaceChange
from .old_names import old_name


class Rename(InterfaceChange):
    def may_stay(self, use: Use) -> bool:
        """Whether the old name is sure to be an error there."""
        return True

    def old_name(self, scene: Scene, entity: Entity, rng: Random) -> str | None:
        return earlier_name(scene, entity, rng)

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        if not (old := self.old_name(scene, entity, rng)):
            return None
        is_called = any(use.arguments is not None for use in entity.uses)
        return Change(
            rest=[*declared_as(entity, old), *mentioned_as(entity, old)],
            uses={use: [replaced(use, use.index, old)] for use in entity.uses},
            eligible=set(filter(self.may_stay, entity.uses)),
            expects=rf"^(?=.*\b{old}\b).*({UNDECLARED})",
            warning="implicit-function-declaration" if is_called else "",
        )


def earlier_name(scene: Scene, entity: Entity, rng: Random) -> str | None:
    symbol = entity.declarations[0].symbol if entity.declarations else None
    # A directive that tests the name is about another library's macro.
    tested = re.compile(rf"(ifn?def|undef|defined)[ (]+{entity.name}\b")
    if symbol and any(tested.search(scene.symbols.codebase.files[at]) for at, _ in entity.mentions):
        return None
    role: str = symbol.role if symbol else "macro"
    is_constant = role == "variable" and re.fullmatch(r"k[A-Z]\w*|[A-Z\d_]+", entity.name)
    owner = symbol.owner if symbol else ""
    role = "constant" if is_constant else role
    return old_name(scene.symbols, entity.name, role, rng, owner, _endings(entity))


def _endings(entity: Entity) -> tuple[str, ...]:
    """An enum may have been a `PolicyKind`, and a struct with no methods a `FileInfo`."""
    for one in entity.declarations:
        if isinstance(record := one.symbol, Record):
            if one.source.text(record.keyword) == "enum":
                return "type", "kind"
            if "(" not in one.source.written(record.body):
                return "info", "data"
    return ()


def declared_as(entity: Entity, name: str) -> list[Edit]:
    return [replaced(one, one.symbol.index, name) for one in entity.declarations]


def mentioned_as(entity: Entity, name: str) -> list[Edit]:
    return [Edit(at, at + len(entity.name), name, path) for path, at in entity.mentions]
