"""A function moved from its header to a source and kept `inline`, so other files find no code.

int Table::size() const {      ->      inline int Table::size() const {

The change shows the move, so to move the body back is no fix.
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function
from ..changes.calls import words
from ..changes.definitions import UNDEFINED, exported, linked_users, named_in
from ..changes.editing import line_end, put_before, realigned, without_lines
from ..module import Break, BreakModule
from ..scene import Scene

_MOST_LINES = 15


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
                or {"virtual", "override", "final", "..."}.intersection(declared)
            ):
                continue
            users = linked_users(scene, entities_of(scene.symbols).of(definition))
            # A call in its own source may still give it code.
            if users and scene.path not in users and (move := _move(scene, definition, prototype)):
                keyword = put_before(definition, symbol.head.start, "inline ")
                site = realigned(scene.symbols.codebase.files, [keyword])
                yield Break(
                    sites=[site],
                    before=move,
                    brought=site,
                    expects=UNDEFINED,
                    evidence=[prototype.evidence],
                    stage="link",
                )


def _move(
    scene: Scene, definition: Declared[Function], prototype: Declared[Function]
) -> list[Edit]:
    """Puts it back below its class or its prototype. Nothing if the header lacks what it names."""
    header, whole = (
        prototype.source,
        range(definition.symbol.head.start, definition.symbol.body.stop),
    )
    text, lines = definition.source.written(whole), without_lines(definition, whole)
    owner = entities_of(scene.symbols).meanings.owner_of(prototype)
    if not lines or "#" in text or (owner and owner.symbol.is_in_class):
        return []
    if not all(header.where(one.name) for _, one in named_in(scene, definition)):
        return []
    at = line_end(header.code, header.extent((owner or prototype).tokens)[1])
    return [lines, Edit(at, at, f"\ninline {text}\n", prototype.path)]
