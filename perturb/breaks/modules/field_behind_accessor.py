"""A field became private and got an accessor, and some users still read the field.

if (node->dirty())      ->      if (node->dirty_)
"""

from random import Random

from ....project.entities import Entity, entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function, Symbol, Variable
from ..changes.calls import words
from ..changes.editing import replaced, without_lines
from ..changes.leaving import Change, InterfaceChange
from ..scene import Scene


class FieldBehindAccessor(InterfaceChange):
    name = "field_behind_accessor"
    family = "access"
    languages = ("cpp",)

    def fits(self, found: Declared[Symbol]) -> bool:
        method = found.symbol
        if not isinstance(method, Function) or method.parameter_list or method.access != "public":
            return False
        return len(method.body) == 5 and found.source.text(method.body.start + 1) == "return"

    def change(self, scene: Scene, entity: Entity, rng: Random) -> Change | None:
        meanings, (getter, *overloads) = entities_of(scene.symbols).meanings, entity.functions
        source, method, owner = getter.source, getter.symbol, meanings.owner_of(getter)
        field = owner and meanings.member(owner, source.text(method.body.start + 2))
        if overloads or not (owner and field and isinstance(field.symbol, Variable)):
            return None
        if (
            field.symbol.access != "private"
            or not field.symbol.is_alone
            or any(use.arguments != [] for use in entity.uses)
        ):
            return None
        declaration = range(field.tokens.start, field.tokens.stop + 1)
        gone = without_lines(field, declaration)
        if not gone or field.path != getter.path or "static" in words(source, declaration):
            return None
        # The earlier class would have an empty `private:`, or a method's comment above a field.
        around = source.text(declaration.start - 1), source.text(declaration.stop)
        above = source.code[
            source.tokens[method.head.start - 1].end : source.extent(method.head)[0]
        ]
        if around == (":", "}") or "return" in above.lower():
            return None
        whole = range(method.head.start, method.body.stop)
        friends = {source.text(at + 2) for at in owner.symbol.body if source.text(at) == "friend"}
        insiders = friends | {owner.symbol.name}
        return Change(
            rest=[gone, replaced(getter, whole, source.written(declaration))],
            uses={
                use: [replaced(use, range(use.index, use.index + 3), field.symbol.name)]
                for use in entity.uses
            },
            eligible=[
                use
                for use in entity.uses
                if insiders.isdisjoint(
                    one.symbol.name for one in meanings.classes_around(use.path, use.index)
                )
            ],
            expects="private",
            evidence=[field.evidence],
        )
