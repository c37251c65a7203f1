"""A function that its header offers to other files was made static.

int table_size(const table *t) {      ->      static int table_size(const table *t) {
"""

from collections.abc import Iterator
from random import Random

from ..changes.definitions import exported, is_barely_shared
from ..changes.editing import put_before
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..scene import Scene

_LINKAGE = r"follows non-static|declared .extern. and later|static linkage|can only be specified"


class StaticDefinition(BreakModule):
    name = "static_definition"
    family = "declaration"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        for definition, prototype in exported(scene, rng):
            symbol = definition.symbol
            # A static method's keyword belongs in its class alone.
            is_method = prototype.symbol.is_in_class
            if (
                is_method != (prototype.source.text(prototype.tokens.start) == "static")
                or symbol.specifiers
                or definition.source.cursor.looks_like_macro(symbol.head.start)
            ):
                continue
            is_public = prototype.path.startswith(
                "include/"
            ) or prototype.source.cursor.looks_like_macro(prototype.tokens.start)
            if is_method or (not is_public and is_barely_shared(scene, definition)):
                site = [put_before(definition, symbol.head.start, "static ")]
                if found := finished(scene, [site], [], _LINKAGE, [prototype.evidence]):
                    yield found
