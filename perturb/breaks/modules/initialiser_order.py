"""A constructor initialises its members in another order than the class declares them.

Route::Route() : label_(""), stops_(0) {}   ->      Route::Route() : stops_(0), label_("") {}
"""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

from ....files.edits import Edit
from ....syntax.symbols import Variable
from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class InitialiserOrder(LocalModule):
    name = "initialiser_order"
    family = "warning"
    languages = ("cpp",)
    warning = "reorder"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        source, cursor, pairs = code.source, code.cursor, []
        for function in code.functions:
            rest = range(function.parameters.stop, function.body.start)
            marks = [at for at in cursor.outermost(rest) if code.text(at) in (":", ",")]
            if function.name == function.owner and marks:
                items = [range(at + 1, end) for at, end in pairwise([*marks, rest.stop])]
                pairs += [(function.owner, *pair) for pair in pairwise(items)]
        for owner, first, second in shuffled(pairs, rng):
            edges = (first.start, first.stop, second.start, second.stop)
            if any(map(code.follows_comment, edges)) or not source.may_edit_tokens(
                range(first.start, second.stop)
            ):
                continue
            fields = [
                one
                for item in (first, second)
                for one in code.symbols.find(Variable, code.text(item.start), code.step)
                if one.symbol.owner == owner
            ]
            if len(fields) == 2 and all(map(code.layout.is_on_one_line, (first, second))):
                yield Slip(
                    Edit(*source.extent(first), source.written(second)),
                    Edit(*source.extent(second), source.written(first)),
                    evidence=fields,
                )
