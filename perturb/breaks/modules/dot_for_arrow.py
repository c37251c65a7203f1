"""A pointer is used as if it were the object, or the reverse.

job->priority               ->      job.priority
totals.cost                 ->      totals->cost
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class DotForArrow(LocalModule):
    name = "dot_for_arrow"
    family = "member"
    expects = "pointer|request for member|invalid type argument"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for site in shuffled(code.find("VARIABLE @.|-> NAME"), rng):
            is_arrow, owner = code.text(site.start) == "->", site.start - 1
            found = None if code.has_twin(owner, 2) else code.type_of(range(owner, site.start))
            # A smart pointer and an iterator have both operators.
            if found and bool(found.depth) == is_arrow and "<" not in found.base:
                edit = changes.replace(code.source, site, "." if is_arrow else "->")
                yield Slip(edit, evidence=code.meanings(owner))
