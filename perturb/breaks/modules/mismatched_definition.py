"""A header's prototype was changed, and the definition was not.

size_t Table::Count() const {      ->      size_t Table::Count() {
int put(const char *s) {           ->      int put(char *s) {
int put(int fd, char *s) {         ->      int put(char *s, int fd) {      callers were updated
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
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
_WITH_CALLERS_SHARE, _MORE_FUNCTIONS = 0.5, (0, 1, 2)
# The edits to the definition, and the rest of the change.
_Split = tuple[list[Edit], list[Edit]]


class MismatchedDefinition(BreakModule):
    name = "mismatched_definition"
    family = "declaration"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        return in_rounds(lambda: _breaks(scene, rng))


def _breaks(scene: Scene, rng: Random) -> Iterator[Break | None]:
    pairs = [pair for pair in exported(scene, rng) if _is_plain(*pair)]
    for definition, prototype in pairs:
        is_wider = _must_match(scene, prototype) and rng.random() < _WITH_CALLERS_SHARE
        if variants_of(scene, definition):
            continue
        if is_wider and (split := _with_callers(scene, definition, rng)):
            yield finished(scene, [split[0]], split[1], _MISMATCH, [prototype.evidence])
        elif options := _retypings(scene, definition, prototype):
            key = rng.choice(list(options))
            # A commit often changes one parameter in several functions.
            alike = (pair for pair in pairs if pair[0] != definition and key[0] in _head(pair[0]))
            more = (_retypings(scene, *pair).get(key) for pair in alike)
            chosen = [options[key], *islice(filter(None, more), rng.choice(_MORE_FUNCTIONS))]
            sites, before = [[site] for site, _ in chosen], [edit for _, edit in chosen]
            yield finished(scene, sites, before, _MISMATCH, [prototype.evidence])


def _is_plain(definition: Declared[Function], prototype: Declared[Function]) -> bool:
    is_virtual = {"virtual", "override"} & set(words(prototype.source, prototype.symbol.head))
    return not is_virtual and written_signature(definition) == written_signature(prototype)


def _must_match(scene: Scene, prototype: Declared[Function]) -> bool:
    """In C++, a free function with other parameters is an overload."""
    return scene.step.language == "c" or prototype.symbol.is_in_class


def _head(function: Declared[Function]) -> str:
    return function.source.written(function.symbol.head)


def _retypings(
    scene: Scene, definition: Declared[Function], prototype: Declared[Function]
) -> dict[tuple[str, str], tuple[Edit, Edit]]:
    """The edits to both, by the text up to the end of the parameter or name, and the old type."""
    found = {}
    for one in (
        () if variants_of(scene, definition) else earlier_signatures(scene.symbols, definition)
    ):
        if one.changes_result or _must_match(scene, prototype):
            site = one.edit(definition)
            written = re.split("[,(){]", definition.source.code[site.start : site.end + 80])[0]
            found[written, site.text] = site, one.edit(prototype)
    return found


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
