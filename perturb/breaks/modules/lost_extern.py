"""A header's variable lost `extern`, so each source that reads it defines it.

extern int verbosity;      ->      int verbosity;
"""

from collections.abc import Iterator
from random import Random

from ....project.symbols import Declared
from ....syntax.symbols import Variable
from ..changes.calls import words
from ..changes.definitions import DEFINED_TWICE, shared_headers
from ..changes.editing import removed
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class LostExtern(BreakModule):
    name = "lost_extern"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        for path in () if "-fcommon" in scene.step.flags else shuffled(scene.headers, rng):
            source = scene.symbols.source(path)
            for one in shuffled(source.outline.variables, rng):
                is_extern = words(source, one.specifiers) == ["extern"] and one.sort != "array"
                if not (is_extern and source.may_edit_tokens(one.span)):
                    continue
                defined = [
                    other for other in scene.symbols.find(Variable, one.name) if other.path != path
                ]
                # C++ refuses the second definition already in the source that has it.
                at_link = scene.step.language == "c"
                if len(defined) == 1 and (
                    path in shared_headers(scene) if at_link else defined[0].path == scene.path
                ):
                    site = [removed(Declared(path, source, one), one.specifiers.start)]
                    expects = DEFINED_TWICE if at_link else "redefinition"
                    if found := finished(
                        scene, [site], [], expects, [defined[0].evidence], at_link=at_link
                    ):
                        yield found
