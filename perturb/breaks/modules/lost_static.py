"""A definition lost `static`.

static inline int clamp(int n) {      ->      inline int clamp(int n) {      C emits no code for it
static const char *kName = "log";     ->      const char *kName = "log";     in a header
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ....project.entities import Use
from ....project.symbols import Declared
from ..changes.calls import words
from ..changes.definitions import DEFINED_TWICE, UNDEFINED, shared_headers, with_siblings
from ..changes.editing import removed
from ..changes.leaving import finished, is_compiled
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class LostStatic(BreakModule):
    name = "lost_static"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        yield from filter(None, shuffled([*_inline_functions(scene), *_variables(scene)], rng))


def _inline_functions(scene: Scene) -> Iterator[Break | None]:
    codebase, source = scene.symbols.codebase, scene.source
    is_old_c = any(flag.endswith(("89", "90", "-ansi")) for flag in scene.step.flags)
    if (
        scene.step.language != "c"
        or is_old_c
        or not any(scene.path in one.sources for one in codebase.links)
    ):
        return
    for path in (scene.path, *shared_headers(scene)):
        own = scene.symbols.source(path)
        statics = {
            one.name for one in own.outline.functions if "static" in words(own, one.specifiers)
        }
        for function, sibling in with_siblings(scene, path, "static", "inline"):
            calls = scene.symbols.uses_in(scene.path).get(function.symbol.name, ())
            # One that calls a static function gets a warning first.
            if statics.isdisjoint(words(own, function.symbol.body)) and any(
                is_compiled(scene, Use(scene.path, source, at)) for at in calls
            ):
                site = [removed(function, function.symbol.head.start)]
                yield finished(scene, [site], [], UNDEFINED, [sibling.evidence], at_link=True)


def _variables(scene: Scene) -> Iterator[Break | None]:
    """Constants, of which each source may as well have its own copy."""
    for path in shared_headers(scene):
        source = scene.symbols.source(path)
        constants = [
            Declared(path, source, one)
            for one in source.outline.variables
            if one.place == "global" and one.value and source.may_edit_tokens(one.span)
            if words(source, one.specifiers) == ["static", "const"]
        ]
        for sibling, one in pairwise(constants):
            # C++ keeps a constant to its file anyway, but not a pointer to one.
            if scene.step.language == "c" or source.text(one.symbol.index - 1) == "*":
                site = [removed(one, one.tokens.start)]
                yield finished(scene, [site], [], DEFINED_TWICE, [sibling.evidence], at_link=True)
