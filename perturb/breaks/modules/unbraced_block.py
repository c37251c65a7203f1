"""A statement is added under an `if` or a loop that has no braces.

if (job == NULL) {          ->      if (job == NULL)
    release(queue);                     release(queue);
    return -1;                          return -1;
}
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class UnbracedBlock(LocalModule):
    name = "unbraced_block"
    family = "warning"
    warning = "misleading-indentation"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        text, tokens = code.text, code.source.tokens
        # Only authors who leave braces out make this mistake.
        if not code.find("HEADER_END @NAME|return|break|continue|goto"):
            return
        for one in shuffled(code.statements, rng):
            node = one.node
            if text(node.start) not in ("if", "while") or len(node.children) != 1:
                continue
            block = node.children[0]
            if block.form != "block" or len(block.children) != 2:
                continue
            first, second = block.children
            is_plain = all(s.form == "simple" and not s.declaration for s in block.children)
            marks = (block.start, first.start, second.start, block.end - 1)
            if not is_plain or any(map(code.follows_comment, marks)) or text(first.start).isupper():
                continue
            is_indented = (
                code.indent(first.start) == code.indent(second.start) != code.indent(node.start)
            )
            if is_indented and all(
                code.has_own_lines(range(s.start, s.end)) for s in block.children
            ):
                ends = (block.start, block.end - 1)
                yield Slip(*(Edit(tokens[at - 1].end, tokens[at].end, "") for at in ends))
