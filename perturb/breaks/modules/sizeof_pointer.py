"""A pointer's size stands for that of its object.

memset(queue, 0, sizeof(*queue));       ->      memset(queue, 0, sizeof(queue));
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class SizeofPointer(LocalModule):
    name = "sizeof_pointer"
    family = "conversion"
    warning = "sizeof-pointer-memaccess"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        pattern = "memset|memcpy|memcmp ( p:OPERAND , EXPRESSION , sizeof ( @* p:OPERAND ) )"
        for site in shuffled(code.find(pattern), rng):
            yield Slip(changes.delete(code.source, site))
