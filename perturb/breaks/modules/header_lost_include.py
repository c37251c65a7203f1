"""A header lacks an include that it needs, so it builds only after certain others.

#include <vector>      ->      (nothing)
"""

from collections.abc import Iterator
from random import Random

from ..changes.includes import MISSING, includes_of, without_include
from ..changes.leaving import is_compiled
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class HeaderLostInclude(BreakModule):
    name = "header_lost_include"
    family = "name"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        symbols, includes = scene.symbols, includes_of(scene.symbols, scene.step)
        options = [(path, *one) for path in scene.headers for one in includes.of(path)]
        for path, include, header in shuffled(options, rng):
            if includes.comes_in_time(header, path, include) or not includes.is_little_used(
                path, header
            ):
                continue
            for use in includes.needs(path, header):
                if is_compiled(scene, use):
                    declared = symbols.declarations(use.source.text(use.index), scene.step)
                    yield Break(
                        sites=[[without_include(symbols, path, include)]],
                        expects=MISSING,
                        evidence=[one.evidence for one in declared[:1]],
                    )
                    break
