"""A function's body moved from a source to its header, and was not made inline.

inline int Clamp(int n) {      ->      int Clamp(int n) {

The change shows the move, so to move the body back is no fix.
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..changes.calls import words
from ..changes.definitions import DEFINED_TWICE, needs_prototypes, own_functions, shared_headers
from ..changes.editing import line_end, removed
from ..changes.includes import is_own_header
from ..changes.leaving import finished
from ..module import Break, BreakModule
from ..order import shuffled
from ..scene import Scene


class DefinitionInHeader(BreakModule):
    name = "definition_in_header"
    family = "link"

    def breaks(self, scene: Scene, rng: Random) -> Iterator[Break]:
        paths = [path for path in shared_headers(scene) if is_own_header(scene.path, path)]
        marks = ["static", "inline"] if scene.step.language == "c" else ["inline"]
        neighbours = [
            one.symbol
            for one in own_functions(scene)
            if one.symbol.body and not one.symbol.is_in_class
        ]
        functions = [one for path in paths for one in own_functions(scene, path)]
        for function in () if needs_prototypes(scene) else shuffled(functions, rng):
            source, symbol = function.source, function.symbol
            head = symbol.head[len(marks) :]
            above = [one for one in neighbours if one.namespace == symbol.namespace]
            if (
                symbol.owner
                or not (symbol.body and above)
                or words(source, symbol.head[: len(marks)]) != marks
            ):
                continue
            if len(source.where(symbol.name)) > 1 or any(
                one.default for one in symbol.parameter_list
            ):
                continue  # It may have a prototype too.
            at = line_end(scene.source.code, scene.source.extent(above[-1].body)[1] - 1)
            before = [
                Edit(source.extent(head)[1], source.extent(symbol.body)[1], ";", function.path),
                Edit(
                    at, at, f"\n{source.written(range(head.start, symbol.body.stop))}\n", scene.path
                ),
            ]
            site = [removed(function, symbol.head[: len(marks)])]
            if found := finished(scene, [site], before, DEFINED_TWICE, [], at_link=True):
                yield found
