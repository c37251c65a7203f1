"""A field moved into a struct that its owner holds, and some users look in the old place.

conn->tcp.port = 80;      ->      conn->port = 80;
"""

from random import Random

from ....files.edits import Edit
from ....project.entities import Entity, entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Symbol, Variable
from ..changes.editing import indent_at, line_end, replaced, without_lines
from ..changes.leaving import UNDECLARED, Change, InterfaceChange
from ..scene import Scene


class MovedField(InterfaceChange):
    name = "moved_field"
    family = "member"

    def fits(self, found: Declared[Symbol]) -> bool:
        return (
            isinstance(found.symbol, Variable)
            and found.symbol.is_in_class
            and found.symbol.is_alone
        )

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        """Every use must reach the field through one and the same other field."""
        meanings, field = entities_of(scene.symbols).meanings, entity.declarations[0]
        if any(
            use.source.text(use.index - 1) not in (".", "->")
            or not use.source.cursor.is_name(use.index - 2)
            for use in entity.uses
        ):
            return None
        holder, *others = dict.fromkeys(meanings.of(use.path, use.index - 2) for use in entity.uses)
        if others or isinstance(holder, str) or not holder.symbol.is_in_class:
            return None
        outer, inner = meanings.owner_of(holder), meanings.owner_of(field)
        gone = without_lines(field, declaration := range(field.tokens.start, field.tokens.stop + 1))
        if (
            not (gone and outer and inner)
            or outer == inner
            or len(scene.symbols.members(inner)) < 2
        ):
            return None
        # What a pointer leads to may be missing or shared, unless it is the class's own inside.
        is_held = all(use.source.text(use.index - 1) == "." for use in entity.uses)
        if not is_held and outer.symbol.name != inner.symbol.owner:
            return None
        # The old name takes the mark of a private field from the field that now holds it.
        old = entity.name.rstrip("_") + "_" * holder.symbol.name.endswith("_")
        if meanings.member(outer, old) or rng.random() < 0.3:
            old = f"{holder.symbol.name.rstrip('_')}_{old}"
        is_bare = any(use.source.text(use.index - 3) not in (".", "->") for use in entity.uses)
        if (
            meanings.member(outer, old)
            or (is_bare and old in scene.symbols.words)
            or not (old.islower() or old == entity.name)
        ):
            return None
        code, (start, end) = field.source.code, field.source.extent(declaration)
        name = field.source.tokens[field.symbol.index]
        written = " ".join((code[start : name.start] + old + code[name.end : end]).split())
        last = holder.source.tokens[holder.tokens[-1]].start
        at, indent = line_end(holder.source.code, last), indent_at(holder.source.code, last)
        return Change(
            rest=[gone, Edit(at, at, f"{indent}{written}\n", holder.path)],
            uses={
                use: [replaced(use, range(use.index - 2, use.index + 1), old)]
                for use in entity.uses
            },
            expects=UNDECLARED,
            evidence=[(holder.path, *holder.source.extent(holder.symbol.index))],
        )
