"""A merge drops the line that closes a block. The indentation still shows where it was.

if (job == NULL) {          ->      if (job == NULL) {
    return -1;                          return -1;
}                                   start(job);
start(job);
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class LostBrace(LocalModule):
    name = "lost_brace"
    family = "syntax"
    expects = "expected|jump to|not allowed here|invalid storage class|qualified-id|nested function"
    stage = "generate"  # Its error comes after the function's end, so the whole file is compiled.

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        tokens = code.source.tokens
        for one in shuffled(code.statements, rng):
            node, following = one.node, one.following
            if node.form != "control" or not following or following.node.start != node.end:
                continue
            # In a class, the first error may be any that follows from the class's not ending.
            if one.function.is_in_class:
                continue
            last = node.end - 1
            if code.text(last) != "}" or not code.has_own_lines(range(last, node.end)):
                continue
            is_shown = len(code.indent(last - 1)) > len(code.indent(node.end))
            if is_shown and not code.follows_comment(last):
                yield Slip(Edit(tokens[last - 1].end, tokens[last].end, ""))
