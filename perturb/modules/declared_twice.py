"""A name is declared twice: with its type again, as the one before it, or as a second `main`.

insert
  - int k; k = 1;
  + int k; int k = 1;
replace
  - int k = 0; char c = 0; n = k + c;
  + int k = 0; char k = 0; n = k + c;
"""

from collections.abc import Iterator
from itertools import pairwise

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class DeclaredTwice(Module):
    name = "declared_twice"
    unlikely_in_projects = ("replace",)

    @one_of
    def insert(self) -> Iterator[Change]:
        source = self.source
        for use in self.layout.find(";|{|} @VARIABLE ="):
            meant = self.layout.variable_uses[use.start]
            if meant.place != "global" and meant.span.start == meant.index:
                yield changes.prepend(source, use.start, source.written(meant.type) + " ")

    @one_of
    def replace(self) -> Iterator[Change]:
        source, layout = self.source, self.layout
        for earlier, later in pairwise(layout.uses_of):
            if earlier.scope_end == later.scope_end and earlier.name != later.name:
                yield changes.replace(source, later.index, earlier.name)
        defined = [one for one in layout.outline.functions if one.body and one.result]
        for first, second in pairwise(defined):
            if second.name == "main" and len(first.parameters) == 2:
                yield Change(
                    source.tokens[first.result.start].start,
                    source.tokens[first.index].end,
                    "int main",
                )
            elif first.owner == second.owner and len(first.parameters) == len(second.parameters):
                yield changes.replace(source, second.index, first.name)
