"""A function ends without returning its result.

    return status;              ->      (nothing)
    return append(out, text);   ->      append(out, text);

A whole `return` goes only if it gives `*this`, or the one local that has the function's type.
"""

from collections.abc import Iterator
from random import Random

from ....files.edits import Edit
from ..local import Bodies, LocalModule, Slip
from ..local.bodies import Statement
from ..local.types import type_of
from ..order import shuffled


class MissingReturn(LocalModule):
    name = "missing_return"
    family = "flow"
    warning = "return-type"
    expects = "return-type|unused"  # The result that is not returned may have no other use.
    stage = "generate"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        lasts = (
            one
            for one in code.statements
            if code.text(one.node.start) == "return" and one.node.end == one.function.body[-1]
            if one.function.name != "main" and code.text(one.node.start - 1) != ":"
        )
        for one in shuffled(lasts, rng):
            value, result = one.span[1:-1], type_of(code.source, one.function)
            if not (value and result) or result.is_void or code.follows_comment(one.node.start):
                continue
            if code.text(value[-1]) == ")":
                is_own = code.text(value.start) != one.function.name
                # Nobody writes `Status::OK();` or `items.size();` for what it does.
                has_effect = code.text(value[-2]) != "(" and code.text(value.start) != result.base
                if (
                    is_own
                    and has_effect
                    and code.layout.is_on_one_line(value)
                    and code.type_of(value) == result
                ):
                    start = code.source.tokens[one.node.start].start
                    yield Slip(Edit(start, code.source.tokens[value.start].start, ""))
            elif one.position and (code.texts(value) == ["*", "this"] or _is_result(code, one)):
                yield Slip(code.drop(one.span))


def _is_result(code: Bodies, statement: Statement) -> bool:
    """Whether it returns the only candidate, which is not merely an error code checked so far."""
    function, value = statement.function, statement.span[1:-1]
    returned = code.layout.variable_uses.get(value.start) if len(value) == 1 else None
    result = type_of(code.source, function)
    own = (
        one for one in code.layout.variable_at.values() if function.index < one.index < value.start
    )
    candidates = [one for one in own if type_of(code.source, one) == result]
    if returned is None or returned.place != "local" or candidates != [returned]:
        return False
    others = (at for at in code.layout.uses_of[returned][:-1] if code.text(at - 1) == "return")
    return not any(others) and returned.scope_end == function.body[-1]
