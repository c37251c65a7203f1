"""A loop counts with an `int` up to an unsigned bound, whose type the counter should have.

for (size_t i = 0; i < count; i++)      ->      for (int i = 0; i < count; i++)
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip, WrittenType
from ..local.types import type_of
from ..order import shuffled

_SIZES = (WrittenType("size_t"), WrittenType("std :: size_t"))


class SignedIndex(LocalModule):
    name = "signed_index"
    family = "range"
    warning = "sign-compare"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for site in shuffled(code.find("= 0 ; @VARIABLE < OPERAND ;"), rng):
            counter = code.layout.variable_uses[site.start]
            own = type_of(code.source, counter)
            if not (own and own.is_unsigned and counter.is_alone and counter.place == "local"):
                continue
            bound = range(site.stop + 1, code.cursor.operand_end(site.stop + 1))
            if code.texts(bound)[-3:] in (["size", "(", ")"], ["length", "(", ")"]):
                is_same, evidence = own in _SIZES, []
            else:
                is_same, evidence = code.type_of(bound) == own, code.meanings(bound[-1])
            if is_same and not counter.specifiers:
                yield Slip(changes.replace(code.source, counter.type, "int"), evidence=evidence)
