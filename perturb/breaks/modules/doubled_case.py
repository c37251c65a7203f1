"""Both sides of a merge added the same case.

case WAITING:               ->      case WAITING:
    return "waiting";                   return "waiting";
                                    case WAITING:
                                        return "waiting";
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_MOST_LINES = 6


class DoubledCase(LocalModule):
    name = "doubled_case"
    family = "duplicate"
    expects = "duplicate case"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for one in shuffled(code.statements, rng):
            if code.text(one.node.start) not in ("break", "return"):
                continue
            if code.text(one.node.end) not in ("case", "default"):
                continue
            above = code.cursor.outermost(range(one.block.start + 1, one.node.start))
            label = max((at for at in above if code.text(at) == "case"), default=None)
            if label is None or not code.has_own_lines(span := range(label, one.node.end)):
                continue
            start, end = code.line_start(label), code.source.extent(span)[1]
            copy = code.source.code[start:end]
            if copy.count("\n") < _MOST_LINES and "#" not in copy and "default" not in copy:
                yield Slip(Edit(end, end, f"\n{copy}"))
