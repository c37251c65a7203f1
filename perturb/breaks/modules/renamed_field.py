"""A field was renamed, and some users still have its old name.

reply->len = 0;               ->      reply->length = 0;
free(c->connect_timeout);     ->      free(c->timeout);
"""

import re
from random import Random

from ....project.entities import Entity
from ....project.symbols import Declared
from ....syntax.symbols import Symbol, Variable
from ....syntax.words import RESERVED
from ..changes.renaming import Rename
from ..scene import Scene

_QUALIFIED = re.compile(r"[a-z]{3,}_(?P<noun>[a-z]{3,}(_[a-z]+)?)")


class RenamedField(Rename):
    name = "renamed_field"
    family = "member"

    def fits(self, found: Declared[Symbol]) -> bool:
        return isinstance(found.symbol, Variable) and found.symbol.is_in_class

    def old_name(self, scene: Scene, entity: Entity, rng: Random) -> str | None:
        """A field of C always follows its object, so it may have had a name that others have."""
        source, qualified = entity.declarations[0].source, _QUALIFIED.fullmatch(entity.name)
        if qualified and source.language == "c" and rng.random() < 0.5:
            bare, at = qualified["noun"], entity.declarations[0].symbol.index
            around = (one.body for one in source.outline.records if at in one.body)
            taken = {source.text(one) for body in around for one in body} | RESERVED["cpp"]
            if bare not in taken and not scene.symbols.macros(bare):
                return bare
        return super().old_name(scene, entity, rng)
