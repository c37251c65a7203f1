"""A header's prototype was changed, and the definition was not.

size_t Table::Count() const {      ->      size_t Table::Count() {
int put(const char *s) {           ->      int put(char *s) {
int put(int fd, char *s) {         ->      int put(char *s, int fd) {      callers were updated
"""

from collections.abc import Iterator
from itertools import chain
from random import Random

from ....files.edits import Edit
from ....project.entities import entities_of
from ....project.symbols import Declared
from ....syntax.symbols import Function
from ..changes.calls import words
from ..changes.definitions import exported, variants_of
from ..changes.leaving import finished
from ..changes.signatures import earlier_signatures, written_signature
from ..module import Break, BreakModule
from ..order import in_rounds, shuffled
from ..scene import Scene
from .added_parameter import AddedParameter
from .narrowed_parameter import NarrowedParameter
from .reordered_parameters import ReorderedParameters
from .retyped_parameter import RetypedParameter

_MISMATCH = (
    r"conflicting types|no declaration matches|ambiguating|out-of-line definition|differ only"
)
_WITH_CALLERS = (AddedParameter, NarrowedParameter, RetypedParameter, ReorderedParameters)
_WITH_CALLERS_SHARE = 0.5
# The edits to the definition, and the rest of the change.
_Split = tuple[list[Edit], list[Edit]]


class MismatchedDefinition(BreakModule):
    name = "mismatched_definition"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    for definition, prototype in exported(scene, rng):
        is_virtual = {"virtual", "override"} & set(words(prototype.source, prototype.symbol.head))
        is_alike = written_signature(definition) == written_signature(prototype)
        if is_virtual or not is_alike or variants_of(scene, definition):
            continue
        # In C++, a free function with other parameters is an overload.
        must_match = scene.step.language == "c" or prototype.symbol.is_in_class
        split = None
        if must_match and rng.random() < _WITH_CALLERS_SHARE:
            split = _with_callers(scene, definition, rng)
        signatures = () if split else earlier_signatures(scene.symbols, definition)
        if options := [one.edit for one in signatures if must_match or one.changes_result]:
            edit = rng.choice(options)
            split = [edit(definition)], [edit(prototype)]
        if split:
            yield finished(scene, [split[0]], split[1], _MISMATCH, [prototype.evidence])


def _with_callers(scene: Scene, definition: Declared[Function], rng: Random) -> _Split | None:
    """A change to the parameters that reached the prototype and every call."""
    entity = entities_of(scene.symbols).of(definition)
    symbol, code = definition.symbol, definition.source.code
    start, end = definition.source.extent(range(symbol.head.start, symbol.body.stop))
    for module in shuffled(_WITH_CALLERS, rng):
        if entity and entity.uses and (change := module().change(scene, entity, rng)):
            edits = [*change.rest, *chain(*change.uses.values())]
            own = [one for one in edits if one.path == scene.path and start <= one.start < end]
            # Statements that came with a parameter could not be worked out.
            if not any(";" in code[one.start : one.end] for one in own):
                return own, [one for one in edits if one not in own]
    return None
