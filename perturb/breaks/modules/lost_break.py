"""A case runs on into the next, in a `switch` where no other does.

case WAITING:               ->      case WAITING:
    name = "waiting";                   name = "waiting";
    break;                          case PRINTING:
case PRINTING:
"""

from collections.abc import Iterator
from random import Random

from ..local import Bodies, LocalModule, Slip
from ..local.bodies import Statement
from ..order import shuffled

_LEAVING = ("break", "return", "continue", "goto", "throw")
_FEWEST_CASES = 3


class LostBreak(LocalModule):
    name = "lost_break"
    family = "flow"
    warning = "implicit-fallthrough"
    stage = "generate"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text = code.text
        for one in shuffled((s for s in code.statements if text(s.node.start) == "break"), rng):
            start, end, following = one.node.start, one.node.end, one.following
            if text(end) not in ("case", "default") or text(start - 1) == ":" or not following:
                continue
            before = one.block.children[one.position - 1]
            # No warning comes for running into a case that does nothing.
            is_felt = (
                text(following.node.start) not in _LEAVING or text(following.node.start + 1) != ";"
            )
            is_bare = not (code.follows_comment(start) or code.follows_comment(end))
            is_reached = before.form == "simple" and text(before.start) not in _LEAVING
            if (
                is_felt
                and text(following.node.start) != "goto"
                and is_bare
                and is_reached
                and _all_leave(code, one)
            ):
                yield Slip(code.drop(one.span))


def _all_leave(code: Bodies, statement: Statement) -> bool:
    ends = [one for one in statement.block.children if code.text(one.end) in ("case", "default")]
    lasts = (one.children[-1] if one.form == "block" and one.children else one for one in ends)
    return len(ends) + 1 >= _FEWEST_CASES and all(code.text(one.start) in _LEAVING for one in lasts)
