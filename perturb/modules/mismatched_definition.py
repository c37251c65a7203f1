"""A definition no longer matches its declaration: another type, or a lost `const` or `&`.

delete
  - struct S { int get(int k) const; }; int S::get(int k) const { return k; }
  + struct S { int get(int k) const; }; int S::get(int k) { return k; }
insert
  - struct S { int get(int k) const; }; int S::get(int k) const { return k; }
  + struct S { int get(int k) const; }; static int S::get(int k) const { return k; }
replace
  - struct S { int get(int k) const; }; int S::get(int k) const { return k; }
  + struct S { int get(int k) const; }; long S::get(int k) const { return k; }
"""

from collections.abc import Iterator

from ...syntax.symbols import Function
from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_OTHER_TYPES = {"int": "long", "void": "int", "bool": "int", "double": "float", "size_t": "int"}


class MismatchedDefinition(Module):
    name = "mismatched_definition"

    @one_of
    def delete(self) -> Iterator[Change]:
        for one in self._declared_twice():
            for at in self.layout.within(range(one.parameters.start, one.head.stop), "const", "&"):
                yield changes.delete(self.source, at)

    @one_of
    def insert(self) -> Iterator[Change]:
        """What belongs in the class is repeated outside it, or the reverse."""
        for one in self._declared_twice():
            if one.owner and one.is_in_class:
                yield changes.prepend(self.source, one.index, f"{one.owner}::")
            elif one.owner and one.result:
                yield changes.prepend(self.source, one.head.start, "static ")
                yield changes.prepend(self.source, one.head.start, "virtual ")

    @one_of
    def replace(self) -> Iterator[Change]:
        for one in self._declared_twice():
            for written in (one.result, *(each.type for each in self.layout.parameters_of(one))):
                if written and (other := _OTHER_TYPES.get(self.source.written(written))):
                    yield changes.replace(self.source, written, other)

    def _declared_twice(self) -> Iterator[Function]:
        for same in self.layout.overloads.values():
            if len({bool(one.body) for one in same}) == 2:
                yield from same
