"""A function that a header defines lost `inline`, so each source that reads it defines it.

inline int Clamp(int n) {             ->      int Clamp(int n) {
static inline int clamp(int n) {      ->      int clamp(int n) {
"""

from collections.abc import Iterator
from random import Random

from ..changes.definitions import DEFINED_TWICE, needs_prototypes, shared_headers, with_siblings
from ..changes.editing import removed
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class LostInline(BreakModule):
    name = "lost_inline"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        for path in () if needs_prototypes(scene) else shuffled(shared_headers(scene), rng):
            options = [(one, 1) for one in with_siblings(scene, path, "inline")]
            options += ((one, 2) for one in with_siblings(scene, path, "static", "inline"))
            for (function, sibling), count in shuffled(options, rng):
                site = [removed(function, function.symbol.head[:count])]
                if found := finished(
                    scene, [site], [], DEFINED_TWICE, [sibling.evidence], at_link=True
                ):
                    yield found
