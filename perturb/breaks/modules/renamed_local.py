"""One side of a merge renamed a local, and a line from the other side still has the old name.

the change:     size_t len = strlen(text);      ->      size_t length = strlen(text);
left behind:    memcpy(copy, text, len);
"""

from collections.abc import Iterator
from random import Random
from typing import ClassVar

from ... import changes, names
from ..local import Bodies, LocalModule, Slip
from ..local.inventing import could_be
from ..module import Family
from ..order import shuffled

_MOST_USES = 12


class RenamedLocal(LocalModule):
    name = "renamed_local"
    family: ClassVar[Family] = "name"
    expects = "undeclared|not declared"

    def may_stay(self, code: Bodies, at: int) -> bool:
        return True

    def slips(self, code: Bodies, rng: Random) -> Iterator[Slip]:
        source = code.source
        for one in shuffled(code.locals, rng):
            uses, function = code.layout.uses_of.get(one, []), code.inside[one.index]
            if not 2 <= len(uses) <= _MOST_USES or not all(at in code.inside for at in uses):
                continue
            # A comment or a macro with the new name would have had to change too.
            start, end = source.extent(range(one.index, one.scope_end + 1))
            mentions = code.symbols.mentions(one.name, code.step.source)
            if sum(start <= at < end for at in mentions) != len(uses) + 1:
                continue
            free = (
                old
                for old in shuffled(names.for_variable(one.name), rng)
                if could_be(code.symbols, one.name, old) and old not in source.keywords
                if code.is_new_name(old, function)
                if not code.symbols.declarations(old, code.step) or code.is_c
            )
            lines = [source.tokens[at].line for at in uses if self.may_stay(code, at)]
            # A merge would have shown a conflict in the line next to the declaration.
            lines = [line for line in lines if line > source.tokens[one.index].line + 1]
            if lines and (old := next(free, None)):
                line = rng.choice(lines)
                edits = {at: changes.replace(source, at, old) for at in (one.index, *uses)}
                left = [edits.pop(at) for at in uses if source.tokens[at].line == line]
                yield Slip(*left, before=list(edits.values()))
