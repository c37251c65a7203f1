"""C++ and C disagree about a function's name, since `extern "C"` was lost.

extern "C" int crc32(const char *s);      ->      int crc32(const char *s);

A header may instead lose the `#ifdef __cplusplus` lines around its declarations.
"""

import re
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....project.symbols import Declared
from ....syntax.symbols import Function
from ..changes.calls import words
from ..changes.definitions import UNDEFINED, own_functions
from ..changes.editing import removed, without_gap
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene

_GUARD = re.compile(
    r'^#\s*if.*__cplusplus.*\n\s*(extern "C"\s*\{|\}).*\n#\s*endif.*\n', re.MULTILINE
)


class LostExternC(BreakModule):
    name = "lost_extern_c"
    family = "link"
    languages = ("cpp",)

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        if "c" not in scene.symbols.codebase.compilers:
            return
        for path in shuffled((scene.path, *scene.headers), rng):
            code = scene.symbols.codebase.files[path]
            if 'extern "C"' not in code:
                continue
            guards = [
                without_gap(code, Edit(*one.span(), "", path)) for one in _GUARD.finditer(code)
            ]
            for function in shuffled(own_functions(scene, path), rng):
                head = function.symbol.head[:2]
                is_marked = words(function.source, head) == ["extern", '"C"']
                site = (
                    [removed(function, head)] if is_marked else guards if len(guards) == 2 else []
                )
                if site and (other := _in_c(scene, function)):
                    if found := finished(scene, [site], [], UNDEFINED, [other], at_link=True):
                        yield found
                    if not is_marked:
                        break


def _in_c(scene: Scene, function: Declared[Function]) -> tuple[str, int, int] | None:
    """Where a C source defines what this one calls, or calls what this one defines."""
    symbols, name = scene.symbols, function.symbol.name
    linked = {
        one for link in symbols.codebase.links if scene.path in link.sources for one in link.sources
    }
    in_c = [
        one
        for one in symbols.files_with(name)
        if one in linked and symbols.codebase.step(one).language == "c"
    ]
    for definition in (one for one in symbols.find(Function, name) if one.symbol.body):
        if definition.path in in_c and name in symbols.uses_in(scene.path):
            return definition.evidence
        for path in in_c if definition.path == scene.path else ():
            for at in symbols.uses_in(path).get(name, ()):
                return path, *symbols.source(path).extent(at)
    return None
