"""A name is used above its definition: a prototype is missing, or declarations are swapped.

delete
  - int g();
  - int f() { return g(); }
  - int g() { return 1; }
  + int f() { return g(); }
  + int g() { return 1; }
replace
  - int k = 1; int j = k;
  + int j = k; int k = 1;
"""

from collections.abc import Iterator
from itertools import pairwise

from ...syntax.symbols import Function
from .. import changes
from ..changes import Change
from ..module import Module
from ..rules import one_of

_MOST_AT_ONCE = 3


class UseBeforeDefinition(Module):
    name = "use_before_definition"
    longest_repair = 6
    unlikely_in_projects = ("replace",)

    @one_of
    def delete(self) -> Iterator[Change]:
        source, run = self.source, list[Function]()
        for one in filter(self._is_needed_prototype, self.layout.outline.functions):
            follows = run and run[-1].head.stop + 1 == one.head.start
            run = [*run, one][-_MOST_AT_ONCE:] if follows else [one]
            for first in dict.fromkeys((one, run[0])):
                span = range(first.head.start, one.head.stop + 1)
                yield changes.drop_lines(source.code, *source.extent(span))

    @one_of
    def replace(self) -> Iterator[Change]:
        """Only declarations on one line are swapped.

        A repair restores one line. If two lines were swapped, the first repair would overwrite the
        only copy of the other line, and the second repair would have to guess it.
        """
        source, layout = self.source, self.layout
        for first, second in pairwise(layout.declared):
            if not any(at in second.span for at in layout.uses_of.get(first, ())):
                continue
            if first.type == second.type:
                a, b = first.span, second.span
            else:
                a, b = (range(one.specifiers.start, one.span.stop) for one in (first, second))
            both = range(a.start, b.stop)
            if a.stop + 1 == b.start and layout.is_on_one_line(both):
                between = source.code[source.extent(a)[1] : source.extent(b)[0]]
                yield changes.replace(source, both, source.written(b) + between + source.written(a))

    def _is_needed_prototype(self, one: Function) -> bool:
        defined = (other.index for other in self.layout.overloads[one.name] if other.body)
        if one.body or not (at := next(defined, 0)):
            return False
        return one.is_in_class or any(call < at for call in self.layout.calls_of(one))
