"""A parameter that the function does not need is no longer marked so.

void on_close(void *data) {     ->      void on_close(void *data) {
    (void)data;
void Skip(int /*count*/) {}     ->      void Skip(int count) {}
"""

import re
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip, interleaved
from ..order import shuffled

_COMMENTED_NAME = re.compile(r"/\* ?(\w+) ?\*/(?=\s*[,)])")


class UnusedParameter(LocalModule):
    name = "unused_parameter"
    family = "unused"
    warning = "unused-parameter"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._unmarked(code, rng), self._named(code, rng))

    def _unmarked(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for one in shuffled(code.statements, rng):
            words = [word for word in code.texts(one.span) if word not in "();"]
            if len(words) != 2 or not (words[0] == "void" or "UNUSED" in words[0]):
                continue
            named = (p for p in code.layout.parameters_of(one.function) if p.name == words[1])
            is_only_use = any(len(code.layout.uses_of.get(p, ())) == 1 for p in named)
            if (
                is_only_use
                and "unused" not in words[1]
                and not code.follows_comment(one.node.start)
            ):
                yield Slip(code.drop(one.span))

    def _named(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for function in shuffled(() if code.is_c else code.functions, rng):
            extent = code.source.extent(function.parameters)
            for found in _COMMENTED_NAME.finditer(code.source.code, *extent):
                follows = code.source.index_at(found.start()) - 1
                is_unnamed = any(
                    one.index is None and one.span[-1] == follows for one in function.parameter_list
                )
                if is_unnamed and "unused" not in found[1] and code.is_new_name(found[1], function):
                    yield Slip(Edit(*found.span(), found[1]))
