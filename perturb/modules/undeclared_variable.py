"""A variable of any type has no declaration: `vector<int> v;` or `ll n;` is forgotten.

delete
  - vector<int> w; w.clear();
  + w.clear();
"""

from collections.abc import Iterator

from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of


class UndeclaredVariable(Module):
    name = "undeclared_variable"
    longest_repair = 3

    @one_of
    def delete(self) -> Iterator[Change]:
        source = self.source
        for one in self.layout.uses_of:
            if one.place == "parameter" or source.text(one.specifiers.start - 1) == "(":
                continue
            if len(one.span) == 1 and one.is_alone and source.text(one.span.stop) == ";":
                whole = range(one.specifiers.start, one.span.stop + 1)
                yield changes.drop_lines(source.code, *source.extent(whole))
            elif len(one.span) == 1:
                yield changes.delete_item(source, one.span)
            elif one.is_alone and one.type.stop == one.index and source.text(one.index + 1) == "=":
                yield changes.delete(source, one.type)
