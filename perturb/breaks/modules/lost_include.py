"""A header dropped an include that it did not need, and a source had leaned on it.

#include <errno.h>      ->      (nothing)

The source loses its own include. Before the change, one of its headers had that line.
"""

from collections.abc import Iterator
from random import Random

from ..changes.includes import (
    MISSING,
    Includes,
    includes_of,
    is_own_header,
    spelling,
    with_include,
    without_include,
)
from ..changes.leaving import finished, is_an_error, is_compiled
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class LostInclude(BreakModule):
    name = "lost_include"
    family = "name"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        symbols, includes = scene.symbols, includes_of(scene.symbols, scene.step)
        is_strict = scene.step.language == "cpp" or is_an_error(
            scene.step, "implicit-function-declaration"
        )
        for include, header in shuffled(includes.of(scene.path), rng):
            if includes.comes_in_time(header, scene.path, include) or is_own_header(
                scene.path, header
            ):
                continue
            needs = [
                use
                for use in includes.needs(scene.path, header)
                if is_compiled(scene, use) and (is_strict or use.arguments is None)
            ]
            remaining = [
                one for one in includes.read_without(include)[:-1] if one in symbols.codebase.own
            ]
            if not (needs and remaining):
                continue
            lenders = [
                one
                for _, one in includes.of(scene.path)
                if one in remaining and not _reaches(includes, header, one)
            ]
            # The likeliest is the source's own header, and next the one that includes the most.
            lender = max(
                lenders,
                key=lambda one: (is_own_header(scene.path, one), len(includes.of(one))),
                default=None,
            )
            lent = lender and with_include(symbols, lender, spelling(include))
            name = needs[0].source.text(needs[0].index)
            evidence = [one.evidence for one in symbols.declarations(name, scene.step)[:1]]
            evidence += [
                (path, one.directive.start, one.directive.end)
                for path, one in symbols.macros(name, scene.step)[:1]
            ]
            site = [without_include(symbols, scene.path, include)]
            if found := finished(scene, [site], [lent] if lent else [], MISSING, evidence):
                yield found


def _reaches(includes: Includes, header: str, other: str) -> bool:
    """A header would not have included one that is built upon it."""
    seen, waiting = {header}, [header]
    while waiting:
        if not (path := waiting.pop()).startswith("<"):
            waiting += (fresh := {one for _, one in includes.of(path)} - seen)
            seen |= fresh
    return other in seen
