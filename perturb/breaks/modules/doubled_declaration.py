"""Both sides of a merge added the same local, each at its own place.

size_t length = 0;          ->      size_t length = 0;
char *rest;                         char *rest;
                                    size_t length = 0;
"""

from collections.abc import Iterator
from random import Random

from ..local import Bodies, LocalModule, Slip
from ..order import shuffled


class DoubledDeclaration(LocalModule):
    name = "doubled_declaration"
    family = "duplicate"
    expects = "redeclaration|redefinition|conflicting declaration"

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        for variable, one in shuffled(code.declared_by.items(), rng):
            if not (code.is_pure(variable.value) and code.layout.is_on_one_line(one.span)):
                continue
            # Either copy may go, so nothing between them may use it or change its value.
            between, uses = one.following, code.layout.uses_of.get(variable, ())
            if not between or not between.node.declaration or not code.has_own_lines(between.span):
                continue
            is_constant = not any(map(code.cursor.is_name, variable.value))
            is_free = is_constant or code.texts(variable.value) == ["NULL"]
            is_trivial = variable.sort in ("int", "long", "char", "bool", "real", "pointer")
            is_used = any(at in between.span for at in uses)
            if is_free and is_trivial and not (is_used or variable.specifiers):
                line = code.indent(one.node.start) + code.source.written(one.span)
                yield Slip(code.line_after(between.span[-1], line))
