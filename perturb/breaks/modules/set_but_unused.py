"""A local is still assigned, although nothing reads it any more.

{                           ->      {
                                        int rc;
    flush_queue(queue);                 rc = flush_queue(queue);
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ....syntax.symbols import Function
from ... import changes
from ..local import Bodies, LocalModule, Slip
from ..local.leftovers import ignored_results


class SetButUnused(LocalModule):
    name = "set_but_unused"
    family = "unused"
    warning = "unused-but-set-variable"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for one, declaration, name in ignored_results(code, rng):
            # Nobody declares a variable apart from its value if nothing stands between the two.
            earlier = one.block.children[: one.position]
            if one.block.start == one.function.body.start and all(it.declaration for it in earlier):
                continue
            if declared := _declared(code, one.function, f"{declaration};", one.node.start):
                yield Slip(declared, changes.prepend(code.source, one.node.start, f"{name} = "))


def _is_in_lambda(code: Bodies, at: int) -> bool:
    return any(at in one.body for one in code.source.outline.lambdas)


def _declared(code: Bodies, function: Function, declaration: str, use: int) -> Edit | None:
    """Puts it after the declarations that open the function."""
    last, first = function.body.start, function.body.start + 1
    for one in code.statements:
        if one.node.start == last + 1 and one.node.declaration and one.node.end <= use:
            last = one.span[-1]
    ends_line = code.source.code.startswith("\n", code.source.tokens[last].end)
    if _is_in_lambda(code, use) or not ends_line:
        return None
    return code.line_after(last, code.indent(first) + declaration)
