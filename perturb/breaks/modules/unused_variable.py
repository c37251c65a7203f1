"""A local is left over, or holds a result that nothing reads.

    size_t count = 0;           ->      size_t count = 0;
                                        size_t length = buffer->length;
    queue_submit(queue, job);   ->      int result = queue_submit(queue, job);

The leftover is a declaration from another function, so it is in the authors' style. It has
a name that many functions use, or takes its value from this function's own parameters.
"""

from collections import Counter
from collections.abc import Container, Iterator
from random import Random

from ....syntax.symbols import Function, Variable
from ... import changes
from ..local import Bodies, LocalModule, Slip, interleaved
from ..local.leftovers import ignored_results
from ..local.types import type_of
from ..order import shuffled

# In a shorter function, nobody would have had a use for another local.
_FEWEST_TOKENS = 80
# A function further away is about something else.
_FARTHEST_LINES = 80
# A name that so many of a file's functions declare is one of its everyday ones.
_FEWEST_DECLARERS = 3
# Any function may have had one of these.
_EVERYDAY = frozenset(
    "i j k n p r rc ret res err len length size count result status tmp ok".split()  # noqa: SIM905
)


class UnusedVariable(LocalModule):
    name = "unused_variable"
    family = "unused"
    warning = "unused-variable"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        return interleaved(rng, self._borrowed(code, rng), self._results(code, rng))

    def _results(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for statement, declaration, _ in ignored_results(code, rng):
            yield Slip(changes.prepend(code.source, statement.node.start, f"{declaration} = "))

    def _borrowed(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        lent = [one for one in code.declared_by if _is_harmless(code, one)]
        with_value = [one for one in lent if one.value]
        counts = Counter(one.name for one in code.declared_by)
        usual = _EVERYDAY | {name for name in counts if counts[name] >= _FEWEST_DECLARERS}
        anchors = [
            one
            for one in code.declared_by.values()
            if one.block.start == one.function.body.start and code.layout.is_on_one_line(one.span)
            if len(one.function.body) >= _FEWEST_TOKENS
        ]
        for anchor in shuffled(anchors, rng):
            # One with no value stands among others that have none.
            alike = with_value if "=" in code.texts(anchor.span) else lent
            nearest = sorted(alike, key=lambda one: (not one.value, rng.random()))
            fitting = (one for one in nearest if _fits(code, one, anchor.function, usual))
            if one := next(fitting, None):
                copy = code.source.written(code.declared_by[one].span)
                yield Slip(code.line_after(anchor.span[-1], code.indent(anchor.node.start) + copy))


def _is_harmless(code: Bodies, variable: Variable) -> bool:
    """Whether its declaration runs no code that matters."""
    found, span = type_of(code.source, variable), code.declared_by[variable].span
    return bool(
        found
        and (found.is_number or (found.depth and code.text(variable.index + 1) != "["))
        and set(code.texts(variable.specifiers)) <= {"const"}
        and code.layout.is_on_one_line(span)
        and code.is_pure(variable.value)
    )


def _fits(code: Bodies, variable: Variable, function: Function, usual: Container[str]) -> bool:
    """Whether the declaration would compile in another function, and belong there."""
    home = code.inside[variable.index]
    is_beside = (home.owner, home.namespace) == (function.owner, function.namespace)
    lines = code.source.tokens[function.index].line - code.source.tokens[variable.index].line
    is_near = 0 < lines <= _FARTHEST_LINES or variable.name in usual
    if not (is_near and is_beside and code.is_new_name(variable.name, function)):
        return False
    found, known = (
        type_of(code.source, variable),
        code.texts(range(function.head.start, function.body.stop)),
    )
    if not (found and (found.is_number or found.base.split()[-1] in known)):
        return False  # A pointer to something that the function has nothing to do with.
    used = [code.layout.variable_uses.get(one) for one in variable.value]
    ours = {one.name: one for one in code.layout.parameters_of(function)}
    needed = [one for one in used if one and one.place in ("local", "parameter")]
    return bool(needed or variable.name in usual) and all(
        one.name in ours and type_of(code.source, ours[one.name]) == type_of(code.source, one)
        for one in needed
    )
