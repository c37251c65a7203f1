"""A condition assigns a constant that it should compare with.

if (job->state == WAITING)      ->      if (job->state = WAITING)
"""

from collections.abc import Iterator
from random import Random

from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class AssignmentInCondition(LocalModule):
    name = "assignment_in_condition"
    family = "warning"
    warning = "parentheses"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        pattern = "if|while ( OPERAND @== NUMBER|CHARACTER|CONSTANT|NULL|nullptr )"
        for site in shuffled(code.find(pattern), rng):
            start = code.cursor.operand_start(site.start - 1)
            if start is None or not code.cursor.is_name(site.start - 1):
                continue
            # What is constant cannot be assigned, and gives another error.
            own, root = (code.type_of(range(start, end)) for end in (site.start, start + 1))
            if (
                own
                and root
                and (own.depth or not own.is_const)
                and (own is root or not root.is_const)
            ) and "const" not in code.texts(code.inside[start].suffix):
                yield Slip(changes.replace(code.source, site, "="))
