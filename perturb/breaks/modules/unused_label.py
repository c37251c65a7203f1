"""A label stays behind after its last `goto` has gone.

free(line);                 ->      cleanup:
return status;                          free(line);
                                        return status;
"""

import re
from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled

_RELEASES = re.compile(r"(?i)free|close|destroy|release|unlock|delete|decref|unref")
_FEWEST_STATEMENTS = 4


class UnusedLabel(LocalModule):
    name = "unused_label"
    family = "unused"
    warning = "unused-label"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        labels = code.find(";|} @NAME : NAME|return|if")
        if not (code.is_c or "goto" in code.layout.places):
            return
        indent = code.indent(labels[0].start) if labels else ""
        ends = (one for one in code.statements if one.block.start == one.function.body.start)
        for last in shuffled((one for one in ends if not one.following), rng):
            children, position = last.block.children, last.position
            while position and _releases(code, children[position - 1].start):
                position -= 1
            at, body = children[position].start, last.function.body
            # An early `return` stands where the `goto` was.
            leaves_early = code.layout.within(range(body.start, at), "return")
            has_label = any(one.start in body for one in labels)  # Its exits would use that one.
            if position < _FEWEST_STATEMENTS or has_label:
                continue
            if not (_releases(code, at) and leaves_early):
                continue
            name = rng.choice(("cleanup", "out", "done"))
            is_plain = code.text(at - 1) != ":" and not code.follows_comment(at)
            if is_plain and code.is_new_name(name, last.function):
                start = code.line_start(at)
                yield Slip(Edit(start, start, f"{indent}{name}:\n"))


def _releases(code: Bodies, at: int) -> bool:
    return code.text(at + 1) == "(" and bool(_RELEASES.search(code.text(at)))
