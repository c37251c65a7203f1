"""A name is used above its definition: the prototypes are missing, or two lines are swapped."""

from collections.abc import Iterator

from ...syntax.symbols import Function
from .. import changes
from ..changes import Change, Made
from ..module import Module
from ..rules import one_of

_MOST_AT_ONCE = 3


class UseBeforeDefinition(Module):
    name = "use_before_definition"
    longest_repair = 6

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
    def replace(self) -> Iterator[Made]:
        source, layout = self.source, self.layout
        for one, uses in layout.uses_of.items():
            first = range(one.specifiers.start, layout.cursor.statement_end(one.index))
            second = range(first.stop, layout.cursor.statement_end(first.stop))
            ends = {source.text(at) for at in (first[-1], second.stop - 1)}
            declares = not layout.variable_at.keys().isdisjoint(second)
            if (
                uses[0] in second
                and declares
                and ends == {";"}
                and source.text(first.start - 1) in (";", "{", "}", "")
            ):
                yield [
                    changes.replace(source, first, source.written(second)),
                    changes.replace(source, second, source.written(first)),
                ]

    def _is_needed_prototype(self, one: Function) -> bool:
        defined = (other.index for other in self.layout.overloads[one.name] if other.body)
        if one.body or not (at := next(defined, 0)):
            return False
        return one.is_in_class or any(call < at for call in self.layout.calls_of(one))
