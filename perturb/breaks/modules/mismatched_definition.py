"""A header's prototype was changed, and the definition was not.

size_t Table::Count() const {      ->      size_t Table::Count() {
int put(const char *s) {           ->      int put(char *s) {
"""

from collections.abc import Iterator
from random import Random

from ..changes.definitions import exported, variants_of
from ..changes.leaving import finished
from ..changes.signatures import earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds
from ..scene import Scene

_MISMATCH = (
    r"conflicting types|no declaration matches|ambiguating|out-of-line definition|differ only"
)


class MismatchedDefinition(BreakModule):
    name = "mismatched_definition"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    for definition, prototype in exported(scene, rng):
        # In C++, a free function with other parameters is an overload.
        must_match = scene.step.language == "c" or prototype.symbol.is_in_class
        options = [
            one
            for one in earlier_signatures(scene.symbols, definition)
            if must_match or one.changes_result
        ]
        is_virtual = {"virtual", "override"} & {
            prototype.source.text(at) for at in prototype.symbol.head
        }
        if (
            options
            and not (is_virtual or variants_of(scene, definition))
            and written_signature(definition) == written_signature(prototype)
        ):
            edit = rng.choice(options).edit
            yield finished(
                scene, [[edit(definition)]], [edit(prototype)], _MISMATCH, [prototype.evidence]
            )
