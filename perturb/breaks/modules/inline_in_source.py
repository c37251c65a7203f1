"""A short function was made inline in its source, so the other files find no code for it.

int Table::size() const {      ->      inline int Table::size() const {
"""

from collections.abc import Iterator
from random import Random

from ....project.entities import entities_of
from ..changes.calls import words
from ..changes.definitions import UNDEFINED, exported, linked_users
from ..changes.editing import put_before
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..scene import Scene

_MOST_LINES = 10


class InlineInSource(BreakModule):
    name = "inline_in_source"
    family = "link"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        source = scene.source
        for definition, prototype in exported(scene, rng):
            symbol, declared = definition.symbol, words(prototype.source, prototype.symbol.head)
            if (
                symbol.specifiers
                or source.cursor.looks_like_macro(symbol.head.start)
                or source.written(symbol.body).count("\n") > _MOST_LINES
                or {"virtual", "override", "final"}.intersection(declared)
            ):
                continue
            users = linked_users(scene, entities_of(scene.symbols).of(definition))
            # A call in its own source may still give it code.
            if users and scene.path not in users:
                site = [put_before(definition, symbol.head.start, "inline ")]
                evidence = [prototype.evidence]
                if found := finished(scene, [site], [], UNDEFINED, evidence, at_link=True):
                    yield found
