"""A field or a method that the type might have had: `p->length` for `p->len`, `getName()`.

replace
  - struct S { int len; } one; int k = one.len;
  + struct S { int len; } one; int k = one.length;
"""

from collections.abc import Iterator

from .. import names
from ..changes import Change
from ..module import Module
from ..renaming import renamings
from ..rules import one_of


class InventedField(Module):
    name = "invented_field"

    @one_of
    def replace(self) -> Iterator[Change]:
        layout, members = self.layout, self.layout.find(".|-> @NAME")
        methods = [one for one in members if self.source.text(one.stop) == "("]
        yield from renamings(layout, methods, names.for_method)
        fields = (one for one in members if self.source.text(one.stop) != "(")
        yield from renamings(layout, fields, names.for_variable)
