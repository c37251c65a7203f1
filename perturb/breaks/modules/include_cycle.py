"""A header includes one that includes it, and so is read before the types that it needs.

(nothing)      ->      #include "table.h"        in block.h, which table.h includes
"""

from collections.abc import Iterator
from random import Random

from ....project.codebase import Step
from ..changes.includes import MISSING, Includes, includes_of, spelling, with_include
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

# To try one reads the files of another compile.
_MOST_INCLUDERS = 3


class IncludeCycle(BreakModule):
    name = "include_cycle"
    family = "type name"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        symbols, includes = scene.symbols, includes_of(scene.symbols, scene.step)
        order = includes.opened()
        for inner in shuffled((one for one in scene.headers if one in order), rng):
            outline = symbols.source(inner).outline
            if not (outline.records or outline.functions):
                continue  # Nobody would think that it needs an include.
            for step, outer, spelled in _includers(scene, inner, rng):
                # Where `outer` is opened first, its guard ends the cycle and all is in order.
                if outer in order[: order.index(inner)]:
                    continue
                theirs = includes_of(symbols, step)
                if not (
                    _needs_a_type(theirs, outer, inner) and theirs.is_little_used(outer, inner)
                ):
                    continue
                added = with_include(symbols, inner, spelled)
                back = [(outer, one.start, one.end) for one, to in theirs.of(outer) if to == inner]
                if added and (found := finished(scene, [[added]], [], MISSING, back)):
                    yield found


def _needs_a_type(includes: Includes, outer: str, inner: str) -> bool:
    """Not only a macro, which would give errors of syntax all through the file."""
    return any(
        not use.source.cursor.looks_like_macro(use.index) for use in includes.needs(outer, inner)
    )


def _includers(scene: Scene, inner: str, rng: Random) -> Iterator[tuple[Step, str, str]]:
    """A few headers that include `inner`, each with a compile that reads it, and its spelling."""
    symbols, codebase = scene.symbols, scene.symbols.codebase

    def names(path: str, header: str) -> bool:
        return f'{header.rpartition("/")[2]}"' in codebase.files[path]

    headers = sorted(codebase.included.intersection(codebase.own) - {inner})
    for outer in shuffled((one for one in headers if names(one, inner)), rng)[:_MOST_INCLUDERS]:
        steps = [one for one in codebase.reached_by([outer]) if names(one.source, outer)]
        for step in sorted(steps, key=lambda one: len(codebase.files[one.source]))[:1]:
            includes = includes_of(symbols, step)
            naming = [one for one, target in includes.of(step.source) if target == outer]
            if naming and any(target == inner for _, target in includes.of(outer)):
                yield step, outer, spelling(naming[0])
