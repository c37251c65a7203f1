"""An enum became an enum class, and some users still name its values bare.

case Color::kRed:      ->      case kRed:
"""

from random import Random

from ....project.entities import Entity, Use
from ....project.symbols import Declared
from ....syntax.symbols import Record, Symbol
from ..changes.editing import removed, replaced
from ..changes.leaving import UNDECLARED, Change, InterfaceChange
from ..scene import Scene


class ScopedEnum(InterfaceChange):
    name = "scoped_enum"
    family = "member"
    languages = ("cpp",)

    def fits(self, found: Declared[Symbol]) -> bool:
        one, text = found.symbol, found.source.text
        return (
            isinstance(one, Record)
            and text(one.keyword) == "enum"
            and text(one.keyword + 1) in ("class", "struct")
        )

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        enum = entity.declarations[0]
        qualifiers = [use for use in entity.uses if use.source.text(use.index + 1) == "::"]

        def is_free(use: Use) -> bool:
            """Whether the bare name would mean nothing else."""
            return len(scene.symbols.declarations(use.source.text(use.index + 2))) == 1 and (
                use.source.text(use.index + 2)
                not in {one.name for one in use.source.outline.variables}
            )

        return Change(
            rest=[removed(enum, enum.tokens.start + 1)],
            uses={use: [replaced(use, range(use.index, use.index + 2), "")] for use in qualifiers},
            eligible=list(filter(is_free, qualifiers)),
            expects=UNDECLARED,
        )
