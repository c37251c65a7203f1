"""A function that the project might have had is called.

list_free(jobs);            ->      list_destroy(jobs);
Status::NotFound(key)       ->      Status::not_found(key)
"""

from collections.abc import Iterator
from random import Random

from ....syntax.symbols import Function
from ... import names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import inventions


class InventedFunction(LocalModule):
    name = "invented_function"
    family = "name"
    expects = "implicit.*declaration|undeclared|not declared|not a member|no member named"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        if code.is_c and not code.warns("implicit-function-declaration"):
            return iter(())
        free = (one for one in code.find("CALL") if code.text(one.start - 1) not in (".", "->"))
        own = (one for one in free if not code.text(one.start).isupper())
        return inventions(code, own, (Function,), names.for_function, rng)
